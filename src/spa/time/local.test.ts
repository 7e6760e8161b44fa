import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addWeeks, currentWeekKey, formatLocal } from '../../core/time/time.ts';
import { datesOf, localTime, shiftWeek, weekOf } from './local.ts';

test('dates, clocks and weeks agree with those of the scheduler', () => {
  const zones = fc.constantFrom('UTC', 'Europe/Berlin', 'America/Santiago', 'Asia/Kathmandu', 'Pacific/Kiritimati');
  const instants = fc
    .integer({ min: 0, max: 20 * 365 * 24 * 4 })
    .map((quarters) => Date.UTC(2020, 0) + quarters * 900_000);
  const agrees = fc.property(instants, zones, fc.integer({ min: -60, max: 60 }), (at, zone, weeks) => {
    const { date, clock } = localTime(at, zone);
    const week = currentWeekKey(zone, at);
    expect(`${date} ${clock}`).toBe(formatLocal(at, zone).slice(4));
    expect(weekOf(date)).toBe(week);
    expect(datesOf(week)).toContain(date);
    expect(shiftWeek(week, weeks)).toBe(addWeeks(week, weeks));
  });
  fc.assert(agrees, { seed: 1, numRuns: 300 });
});
