import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DAY, MINUTE, toIso, toMs } from '../time/instant.ts';
import { budgetWeek, type WeekMark } from './week.ts';

test('however the zone changes, each week has one budget, and no budget ends early', () => {
  const zones = ['Pacific/Kiritimati', 'Australia/Sydney', 'Europe/Berlin', 'America/New_York', 'Pacific/Pago_Pago'];
  const move = fc.record({ hours: fc.nat(30), timeZone: fc.constantFrom(...zones) });
  const holds = fc.property(fc.array(move, { minLength: 30, maxLength: 60 }), (moves) => {
    let now = toMs('2027-03-20T00:00:00Z');
    let mark: WeekMark | undefined;
    for (const { hours, timeZone } of moves) {
      now += hours * 60 * MINUTE;
      const { key, start, end } = budgetWeek(mark, timeZone, now);
      expect([start <= now, now < end, end - start < 9 * DAY]).toEqual([true, true, true]);
      if (mark && toIso(start) !== mark.start) expect([key > mark.key, start >= toMs(mark.end)]).toEqual([true, true]);
      mark = { key, timeZone, start: toIso(start), end: toIso(end) };
    }
  });
  fc.assert(holds, { seed: 1, numRuns: 30 });
});

test('a week that was marked under a clock that was ahead is ignored', () => {
  const mark = { key: '2028-W10', timeZone: 'UTC', start: '2028-03-06T00:00:00Z', end: '2028-03-13T00:00:00Z' };
  expect(budgetWeek(mark, 'UTC', toMs('2027-03-10T00:00:00Z')).key).toBe('2027-W10');
});
