// Which snapshots stay. The rule counts snapshots and never asks what time it is, so a wrong clock deletes nothing.
import type { Snapshot } from './state.ts';

const LATEST = 10;
const REPLACED = 5;
/** The last snapshot of each of so many hours, days and months that have one. `length` cuts an instant down to each. */
const PERIODS = [
  { length: '2026-12-28T09'.length, count: 24 },
  { length: '2026-12-28'.length, count: 30 },
  { length: '2026-12'.length, count: 6 },
];

/** `all` is newest first, and so is the result. */
export function worthKeeping(all: readonly Snapshot[]): Snapshot[] {
  const snapshots = all.filter(({ kind }) => kind === 'snapshot');
  const replaced = all.filter(({ kind }) => kind === 'replaced');
  const kept = new Set([...snapshots.slice(0, LATEST), ...replaced.slice(0, REPLACED)]);
  for (const { length, count } of PERIODS) {
    const seen = new Set<string>();
    for (const snapshot of snapshots) {
      const period = snapshot.at.slice(0, length);
      if (seen.size < count && !seen.has(period)) kept.add(snapshot);
      seen.add(period);
    }
  }
  // A deleted agent's last snapshot says what it had finished and spent, which a restore of an older one must know.
  for (const slug of new Set([...kept].flatMap(({ agents }) => Object.keys(agents)))) {
    const last = lastWith(snapshots, slug);
    if (last) kept.add(last);
  }
  return all.filter((snapshot) => kept.has(snapshot));
}

export function lastWith(all: readonly Snapshot[], slug: string): Snapshot | undefined {
  return all.find(({ kind, agents }) => kind === 'snapshot' && Object.hasOwn(agents, slug));
}

export function latestOf(all: readonly Snapshot[]): Snapshot | undefined {
  return all.find(({ kind }) => kind === 'snapshot');
}
