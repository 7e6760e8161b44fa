import type { Run } from './run.ts';

/** What a list of runs can be narrowed to. An unconfirmed run is also a completed one. */
export const RUN_FILTERS = [
  'running',
  'completed',
  'unconfirmed',
  'failed',
  'blocked',
  'waiting',
  'interrupted',
  'skipped',
] as const;
export type RunFilter = (typeof RUN_FILTERS)[number];

export function hasOutcome({ outcome, unconfirmed }: Run, filter: RunFilter): boolean {
  return filter === 'unconfirmed' ? unconfirmed === true : filter === (outcome ?? 'running');
}
