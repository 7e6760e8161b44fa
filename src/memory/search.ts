import MiniSearch from 'minisearch';
import { excerptOf, queryTermsOf } from '../core/memory/terms.ts';
import type { Mask } from '../core/secrets/mask.ts';
import { localDate } from '../core/time/time.ts';
import { readConfig } from '../store/config.ts';
import type { Files } from '../store/files.ts';
import type { Issue } from '../store/records/agents.ts';
import { factId } from './facts.ts';
import { indexOptions, openIndex, placeOf } from './search-index.ts';
import { type Passage, passagesIn, type Source, sourcesOf } from './search-sources.ts';

export interface Match {
  kind: Source['kind'];
  agent?: string;
  /** Relative to the project. */
  path: string;
  /** A local date, or for a review its week. */
  date?: string;
  excerpt: string;
  /** Which note, journal entry or passage of the file it is, from 0. */
  position: number;
  /** A fact's id. */
  id?: string;
  superseded?: boolean;
  score: number;
}

interface Hit {
  source: Source;
  position: number;
  score: number;
}

/** What was saved on purpose comes before what was said in passing, and a review only repeats the journal. */
const WEIGHTS = { fact: 1.5, feedback: 1.5, journal: 1, deliverable: 1, review: 0.7 };
const SUPERSEDED_WEIGHT = 0.3;
const EXCERPT = 300;

const isNote = ({ kind }: Source): boolean => kind === 'fact' || kind === 'feedback';

/** A file is cut into passages unmasked, so a passage takes in the neighbour with which it shares a secret. */
function maskedPassage(passages: readonly Passage[], position: number, mask: Mask): string {
  const [before = '', text = '', after = ''] = [-1, 0, 1].map((step) => passages[position + step]?.text);
  const share = (one: string, other: string): boolean => mask(one + other) !== mask(one) + mask(other);
  return mask(`${share(before, text) ? before : ''}${text}${share(text, after) ? after : ''}`);
}

/** The best matches in these agents' memories and the team's, after `offset` of them. A review or a deliverable counts once. */
export function searchMemory(
  files: Files,
  slugs: readonly string[],
  query: string,
  limit: number,
  mask: Mask,
  offset = 0,
): { matches: Match[]; total: number; issues: Issue[] } {
  const terms = queryTermsOf(query);
  const hits: Hit[] = [];
  const issues = new Map<string, Issue>();
  for (const slug of slugs.length > 0 ? slugs : [undefined]) {
    const sources = new Map(sourcesOf(files, slug).map((source) => [source.path, source]));
    const opened = openIndex(files, slug, [...sources.values()], terms);
    for (const issue of opened.issues) issues.set(issue.file, issue);
    for (const { id, score } of terms.length > 0 ? opened.index.search(terms.join(' ')) : []) {
      const { path, position, superseded } = placeOf(id);
      const source = sources.get(path);
      if (source)
        hits.push({ source, position, score: score * (superseded ? SUPERSEDED_WEIGHT : WEIGHTS[source.kind]) });
    }
  }

  const best = new Map<string, Hit>();
  hits.sort((a, b) => b.score - a.score || b.source.changedAt - a.source.changedAt || b.position - a.position);
  for (const hit of hits) {
    const { kind, path } = hit.source;
    const key = kind === 'review' || kind === 'deliverable' ? path : `${hit.position}:${path}`;
    if (!best.has(key)) best.set(key, hit);
  }

  const { timeZone } = readConfig(files);
  const matches = [...best.values()].slice(offset, offset + limit).flatMap(({ source, position, score }): Match[] => {
    const { kind, agent, path, changedAt } = source;
    const passages = passagesIn(files, source);
    const passage = passages[position];
    if (!passage) return [];
    return [
      {
        kind,
        agent,
        path: `.aweek/${path}`,
        date: kind === 'deliverable' ? localDate(Math.floor(changedAt), timeZone) : passage.date,
        excerpt: excerptOf(maskedPassage(passages, position, mask), terms, isNote(source) ? 4 * EXCERPT : EXCERPT),
        position,
        id: kind === 'fact' ? factId(passage.text) : undefined,
        superseded: passage.superseded || undefined,
        score: Number(score.toFixed(3)),
      },
    ];
  });
  return { matches, total: best.size, issues: [...issues.values()] };
}

/** The items that share words with the query, best first, and of equals the later. */
export function rankByRelevance<Item extends { text: string }>(items: readonly Item[], query: string): Item[] {
  const terms = queryTermsOf(query);
  if (terms.length === 0) return [];
  const index = new MiniSearch(indexOptions(terms));
  index.addAll(items.map(({ text }, position) => ({ id: String(position), text })));
  const ranked = index.search(terms.join(' ')).sort((a, b) => b.score - a.score || b.id - a.id);
  return ranked.flatMap(({ id }) => items[id] ?? []);
}
