import { expect, test } from 'vitest';
import { DAY, HOUR, MINUTE, toIso } from '../time/instant.ts';
import { assessReading, type ClockRecord, isBehind, trustedTime } from './clock.ts';
import type { State } from './state.ts';

const START = Date.parse('2027-03-02T09:00Z');
const YEAR = 365 * DAY;
const state = {
  agents: [{ agent: { hiredAt: toIso(START) }, routines: [], tasks: [] }],
  accounts: [],
} as unknown as State;

/** What each tick makes of its reading, given as the time since the start. */
function verdicts(...readings: number[]): string[] {
  let record: ClockRecord | undefined;
  return readings.map((reading) => {
    const now = START + reading;
    const weighed = assessReading(record, state, now);
    record = weighed.record;
    if (weighed.returned) return 'was ahead';
    if (isBehind(record, now)) return 'behind';
    return weighed.caughtUp ? 'caught up' : trustedTime(record, now) < now ? 'no pruning' : 'right';
  });
}

test.each([
  ['ahead at the very first tick', [YEAR, MINUTE], ['no pruning', 'was ahead']],
  ['ahead by half a day', [0, 12 * HOUR, 20 * MINUTE], ['right', 'right', 'was ahead']],
  ['ahead across midnight', [0, YEAR, YEAR + 20 * HOUR, DAY], ['right', 'no pruning', 'no pruning', 'was ahead']],
  ['corrected in two steps', [0, YEAR, YEAR / 2, HOUR], ['right', 'no pruning', 'was ahead', 'was ahead']],
  ['set back by half an hour', [0, 3 * HOUR, 2.5 * HOUR], ['right', 'right', 'right']],
  ['right after a month asleep', [0, 30 * DAY, 31 * DAY], ['right', 'no pruning', 'right']],
  [
    'in 1970 at two boots',
    [0, 1000 - START, HOUR, 5 * MINUTE - START, 2 * HOUR],
    ['right', 'behind', 'caught up', 'behind', 'caught up'],
  ],
])('a clock that is %s', (_, readings, expected) => expect(verdicts(...readings)).toEqual(expected));
