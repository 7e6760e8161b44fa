// The address that a search result leads to, and how the memory tab reads it.
import type { Match } from '../api-types.ts';
import { withSheet } from '../shell/sheet-links.tsx';

/** One item of a list, which a search has found. */
export interface Hit {
  /** Its place in its file, from 0. */
  position: number;
  query: string;
}

/** `agent` is whose page shows it, and `params` the query of the page that a file opens over. */
export function addressOf(match: Match, agent: string, query: string, params: URLSearchParams): string {
  const { kind, path, position } = match;
  if (kind === 'deliverable')
    return `${withSheet(params, { file: path, of: agent })}#${new URLSearchParams({ find: query })}`;
  const name = /([^/]*)\.md$/.exec(path)?.[1] ?? '';
  if (kind === 'review') {
    const week = /^\d{4}-W\d\d$/.test(name) && { week: name };
    return `/agents/${agent}/reviews?${new URLSearchParams({ ...week, find: query })}`;
  }
  const list = match.agent ? name : `team-${name}`;
  const place = { ...(kind === 'journal' && { until: name }), in: list, item: String(position), find: query };
  return `/agents/${agent}/memory?${new URLSearchParams(place)}`;
}

/** The hit that the address names in this list: a journal's day, or a file of notes such as `facts` or `team-facts`. */
export function hitIn(params: URLSearchParams, list: string): Hit | undefined {
  const query = params.get('find');
  return query && params.get('in') === list ? { position: Number(params.get('item')) || 0, query } : undefined;
}

/** How many rows of a list that runs newest first stay unfolded, so that the hit is among them. */
export function roomFor(hit: Hit | undefined, rows: number, usual: number): number {
  return Math.max(usual, hit ? rows - hit.position : 0);
}
