// An agent's search index is a cache: a line that names its files and their passages, then MiniSearch's own JSON.
// A search reads the files that have changed since, so it is never out of date.
import MiniSearch, { type Options } from 'minisearch';
import { FileError } from '../core/errors.ts';
import { matchesAsPrefix, termsOf } from '../core/memory/terms.ts';
import { readBytes } from '../files/text-file.ts';
import type { Files } from '../store/files.ts';
import { sizeLimitOf } from '../store/limits.ts';
import type { Project } from '../store/project.ts';
import { agentFolder, findAgent, type Issue } from '../store/records/agents.ts';
import { passagesIn, type Source, sourcesOf } from './search-sources.ts';

/** Change it with the way in which text is cut up or the file is laid out. */
const VERSION = 2;
/** Less unindexed text than this is read too quickly to be worth a new index. */
const WORTH_INDEXING = 128 * 1024;
const COST_OF_OPENING = 1024;

/** By path: the state in which a file was indexed, and the ids of its passages. */
type Contents = Map<string, { stamp: string; ids: string[] }>;
export type Index = MiniSearch<{ id: string; text: string }>;

const indexPath = (slug: string): string => `${agentFolder(slug)}/cache/search.index`;
const stampOf = ({ size, changedAt }: Source): string => `${size}:${changedAt}`;

/** A passage's id is its place in its file, then whether it is live (`+`) or superseded (`-`), then the file. */
export function placeOf(id: string): { position: number; superseded: boolean; path: string } {
  const mark = id.search(/[+-]/);
  return { position: Number(id.slice(0, mark)), superseded: id[mark] === '-', path: id.slice(mark + 1) };
}

/** With `wanted`, only the terms that it matches are indexed, which is all that its search needs. */
export function indexOptions(wanted?: readonly string[]): Options<{ id: string; text: string }> {
  const matches = (term: string): boolean =>
    !wanted || wanted.some((each) => (matchesAsPrefix(each) ? term.startsWith(each) : term === each));
  return {
    fields: ['text'],
    autoVacuum: false,
    tokenize: termsOf,
    processTerm: (term) => matches(term) && term,
    searchOptions: { tokenize: (terms) => terms.split(' '), processTerm: (term) => term, prefix: matchesAsPrefix },
  };
}

/** Undefined if the cache is missing, cut short or of another version. */
function readCache(files: Files, slug: string): { contents: Contents; json: Buffer } | undefined {
  try {
    const bytes = readBytes(files.path(indexPath(slug)), sizeLimitOf(indexPath(slug)));
    if (!bytes) return undefined;
    const end = bytes.indexOf('\n');
    const head = JSON.parse(bytes.toString('utf8', 0, end));
    const json = bytes.subarray(end + 1);
    return head.version === VERSION && head.bytes === json.length
      ? { contents: new Map(head.contents), json }
      : undefined;
  } catch {
    return undefined;
  }
}

/** What the cache holds of the files that are unchanged. A damaged one holds nothing. */
function loadCached(
  files: Files,
  slug: string,
  sources: readonly Source[],
  wanted?: readonly string[],
): { index: Index; contents: Contents } | undefined {
  const cache = readCache(files, slug);
  if (!cache) return undefined;
  const { contents, json } = cache;
  const stamps = new Map(sources.map((source) => [source.path, stampOf(source)]));
  try {
    const index: Index = MiniSearch.loadJSON(json.toString(), indexOptions(wanted));
    for (const [path, { stamp, ids }] of contents) {
      if (stamps.get(path) === stamp) continue;
      index.discardAll(ids);
      contents.delete(path);
    }
    // Discarded passages skew the scores until they are vacuumed. In a single batch, that is done before it returns.
    if (index.dirtCount > 0) index.vacuum({ batchSize: Number.POSITIVE_INFINITY }).catch(() => {});
    return { index, contents };
  } catch {
    return undefined;
  }
}

/** An index of the sources as they are now. A file that cannot be read is reported and left out. */
export function openIndex(
  files: Files,
  slug: string | undefined,
  sources: readonly Source[],
  wanted?: readonly string[],
): { index: Index; contents: Contents; issues: Issue[] } {
  const cached = slug ? loadCached(files, slug, sources, wanted) : undefined;
  const index = cached?.index ?? new MiniSearch(indexOptions(wanted));
  const contents: Contents = cached?.contents ?? new Map();
  const issues: Issue[] = [];
  for (const source of sources.filter(({ path }) => !contents.has(path))) {
    try {
      const passages = passagesIn(files, source).map(({ text, superseded }, position) => ({
        id: `${position}${superseded ? '-' : '+'}${source.path}`,
        text,
      }));
      index.addAll(passages);
      contents.set(source.path, { stamp: stampOf(source), ids: passages.map(({ id }) => id) });
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      issues.push({ file: error.file, message: error.message, agent: source.agent });
    }
  }
  return { index, contents, issues };
}

/** Stores the index anew once enough has changed. Facts and feedback change too often to count. */
export function refreshSearchIndex(project: Project, slug: string): void {
  const sources = sourcesOf(project, slug);
  const indexed = readCache(project, slug)?.contents;
  const unindexed = sources
    .filter(({ kind }) => kind !== 'fact' && kind !== 'feedback')
    .filter((source) => indexed?.get(source.path)?.stamp !== stampOf(source));
  if (unindexed.reduce((sum, { size }) => sum + size + COST_OF_OPENING, 0) < WORTH_INDEXING) return;

  const { index, contents } = openIndex(project, slug, sources);
  const json = JSON.stringify(index);
  const head = JSON.stringify({ version: VERSION, bytes: Buffer.byteLength(json), contents: [...contents] });
  project.transact((tx) => findAgent(tx, slug) && tx.writeText(indexPath(slug), `${head}\n${json}`));
}
