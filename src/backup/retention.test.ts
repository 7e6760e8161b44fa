import { expect, test } from 'vitest';
import { DAY, HOUR, MINUTE, toIso } from '../core/time/instant.ts';
import { latestOf, worthKeeping } from './retention.ts';
import type { Snapshot } from './state.ts';

const START = Date.parse('2026-01-01T00:00:00Z');

/** Takes a snapshot at each instant, thinning them out as it goes. */
function history(instants: number[], from: Snapshot[] = [], more: Partial<Snapshot> = {}): Snapshot[] {
  let kept = from;
  for (const at of instants) {
    const snapshot: Snapshot = {
      id: `${at}`,
      branch: '',
      tree: '',
      at: toIso(at),
      kind: 'snapshot',
      agents: {},
      ...more,
    };
    kept = worthKeeping([snapshot, ...kept]);
  }
  return kept;
}
const every = (step: number, count: number, start = START) => Array.from({ length: count }, (_, n) => start + n * step);
const daysOf = (snapshots: Snapshot[]) => new Set(snapshots.map(({ at }) => at.slice(0, 10)));

test('a year of snapshots thins out to the latest, a month of days and half a year of months', () => {
  const kept = history(every(6 * HOUR, 4 * 365));
  expect(kept.length).toBeLessThan(70);
  expect([...daysOf(kept)].filter((day) => day >= '2026-12-02')).toHaveLength(30);
  expect(kept.at(-1).at.slice(0, 10)).toBe('2026-07-31');
});

test('a burst of snapshots under a clock that is a year ahead costs one day, and does not stay the latest', () => {
  const before = history(every(DAY, 30));
  const during = history(every(MINUTE, 50, START + 400 * DAY), before);
  expect(before.filter((snapshot) => !during.includes(snapshot))).toEqual([before.at(-1)]);
  expect(latestOf(history([START + 30 * DAY], during)).at).toBe(toIso(START + 30 * DAY));
});

test("a deleted agent's last snapshot stays for as long as an earlier one does", () => {
  const withAgent = history([START, START + DAY, START + DAY + MINUTE], [], { agents: { writer: '' } });
  expect(history(every(MINUTE, 20, START + DAY + 2 * MINUTE), withAgent)).toEqual(
    expect.arrayContaining([withAgent[0], withAgent[2]]),
  );
});
