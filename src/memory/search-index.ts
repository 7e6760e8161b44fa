// An agent's search index is a cache: a line that names its files and passages, then one line for each term.
// A search loads only its own terms' lines, and reads the files that have changed since, so it is never out of date.
import MiniSearch, { type AsPlainObject, type Options } from 'minisearch';
import { FileError } from '../core/errors.ts';
import { matchesAsPrefix, termsOf } from '../core/memory/terms.ts';
import { MEBIBYTE, readBytes } from '../files/text-file.ts';
import type { Files } from '../store/files.ts';
import type { Project } from '../store/project.ts';
import { agentFolder, findAgent, type Issue } from '../store/records/agents.ts';
import { passagesIn, type Source, sourcesOf } from './search-sources.ts';

/** Change it with the way in which text is cut up. */
const VERSION = 1;
const MAX_INDEX = 256 * MEBIBYTE;
/** Less unindexed text than this is read too quickly to be worth a new index. */
const WORTH_INDEXING = 128 * 1024;
const COST_OF_OPENING = 1024;

type Head = Omit<AsPlainObject, 'index'> & { version: number; bytes: number; stamps: Record<string, string> };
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
    tokenize: termsOf,
    processTerm: (term) => matches(term) && term,
    searchOptions: { tokenize: (terms) => terms.split(' '), processTerm: (term) => term, prefix: matchesAsPrefix },
  };
}

function linesFor(body: Buffer, term: string): string[] {
  const start = `\n["${term}${matchesAsPrefix(term) ? '' : '"'}`;
  const lines: string[] = [];
  for (let at = body.indexOf(start); at >= 0; at = body.indexOf(start, at + 1))
    lines.push(body.toString('utf8', at + 1, body.indexOf('\n', at + 1)));
  return lines;
}

/** What the cache holds of the files that are unchanged. A damaged one holds nothing. */
function loadCached(
  files: Files,
  slug: string,
  sources: readonly Source[],
  wanted?: readonly string[],
): { index: Index; fresh: Set<string> } | undefined {
  try {
    const bytes = readBytes(files.path(indexPath(slug)), MAX_INDEX);
    if (!bytes) return undefined;
    const body = bytes.subarray(bytes.indexOf('\n'));
    const head = JSON.parse(bytes.toString('utf8', 0, bytes.length - body.length)) as Head;
    if (head.version !== VERSION || head.bytes !== body.length) return undefined;
    const fresh = new Set(sources.filter((each) => head.stamps[each.path] === stampOf(each)).map(({ path }) => path));
    const stale = new Set(
      Object.keys(head.documentIds).filter((shortId) => !fresh.has(placeOf(head.documentIds[shortId]).path)),
    );
    const current = <Value>(byId: Record<string, Value>): Record<string, Value> =>
      stale.size > 0 ? Object.fromEntries(Object.entries(byId).filter(([shortId]) => !stale.has(shortId))) : byId;
    const lines = wanted ? wanted.flatMap((term) => linesFor(body, term)) : body.toString().split('\n');
    const terms = lines.filter(Boolean).map((line): AsPlainObject['index'][number] => {
      const [term, postings] = JSON.parse(line);
      return [term, { 0: current(postings) }];
    });
    const kept = {
      ...head,
      documentCount: head.documentCount - stale.size,
      documentIds: current(head.documentIds),
      fieldLength: current(head.fieldLength),
      index: terms,
    };
    return { index: MiniSearch.loadJS(kept, indexOptions(wanted)), fresh };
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
): { index: Index; issues: Issue[] } {
  const cached = slug ? loadCached(files, slug, sources, wanted) : undefined;
  const index = cached?.index ?? new MiniSearch(indexOptions(wanted));
  const issues: Issue[] = [];
  for (const source of sources.filter(({ path }) => !cached?.fresh.has(path))) {
    try {
      passagesIn(files, source).forEach(({ text, superseded }, position) => {
        index.add({ id: `${position}${superseded ? '-' : '+'}${source.path}`, text });
      });
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      issues.push({ file: error.file, message: error.message, agent: source.agent });
    }
  }
  return { index, issues };
}

/** Stores the index anew once enough has changed. Facts and feedback change too often to count. */
export function refreshSearchIndex(project: Project, slug: string): void {
  const sources = sourcesOf(project, slug);
  const fresh = loadCached(project, slug, sources, [])?.fresh;
  const unindexed = sources.filter(({ kind, path }) => kind !== 'fact' && kind !== 'feedback' && !fresh?.has(path));
  if (unindexed.reduce((sum, { size }) => sum + size + COST_OF_OPENING, 0) < WORTH_INDEXING) return;

  const { index, issues } = openIndex(project, slug, sources);
  const { index: terms, ...rest } = index.toJSON();
  const used = terms.filter(([, fields]) => Object.keys(fields[0] ?? {}).length > 0);
  const body = `\n${used.map(([term, fields]) => `${JSON.stringify([term, fields[0]])}\n`).join('')}`;
  const read = sources.filter(({ path }) => !issues.some(({ file }) => file === project.path(path)));
  const stamps = Object.fromEntries(read.map((source) => [source.path, stampOf(source)]));
  const head: Head = { ...rest, version: VERSION, bytes: Buffer.byteLength(body), stamps };
  project.transact((tx) => findAgent(tx, slug) && tx.writeText(indexPath(slug), JSON.stringify(head) + body));
}
