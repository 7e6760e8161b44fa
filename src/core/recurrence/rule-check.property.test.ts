import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded } from '../../../test/support/properties.ts';
import { DAYS } from '../text/typed-text.ts';
import { DAY, HOUR } from '../time/instant.ts';
import { instantsAfter } from './recurrence.ts';
import { checkRule, type GivenRule } from './rule-check.ts';

const MONDAY = Date.UTC(2027, 0, 4);

/** Its instants in one week, in hours from Monday's midnight. */
function hoursOf(given: GivenRule): number[] {
  const hours: number[] = [];
  for (const at of instantsAfter(checkRule(given, 'UTC', MONDAY - 1), 'UTC', MONDAY - 1)) {
    if (at >= MONDAY + 7 * DAY) break;
    hours.push((at - MONDAY) / HOUR);
  }
  return hours;
}

const around = (first: number, more: number, size: number, step = 1): number[] =>
  Array.from({ length: Math.floor(more / step) + 1 }, (_, at) => (first + at * step) % size);
const each = (days: number[], hours: number[]): number[] =>
  days.flatMap((day) => hours.map((hour) => day * 24 + hour)).sort((a, b) => a - b);

test('a cron range fires on each of its days and hours, by name or number, wrapped around or not', () => {
  const name = fc.constantFrom<(day: number) => string | number>(
    (day) => day + 1,
    (day) => (day + 1) % 7,
    (day) => DAYS[day],
    (day) => DAYS[day].slice(0, 3).toUpperCase(),
  );
  const [days, hours] = [
    fc.tuple(fc.nat(6), fc.nat(6)),
    fc.tuple(fc.nat(23), fc.nat(7), fc.integer({ min: 2, max: 5 })),
  ];
  const holds = fc.property(days, hours, name, ([day, moreDays], [hour, moreHours, step], spell) => {
    const cron = `0 ${hour}-${(hour + moreHours) % 24}/${step} * * ${spell(day)}-${spell((day + moreDays) % 7)}`;
    expect(hoursOf({ cron }), cron).toEqual(each(around(day, moreDays, 7), around(hour, moreHours, 24, step)));
  });
  fc.assert(holds, seeded(80));
});

test('a phrase fires on the days and at the times that it lists, in either order', () => {
  const days = fc.uniqueArray(fc.nat(6), { minLength: 1, maxLength: 4 });
  const hours = fc.uniqueArray(fc.nat(23), { minLength: 1, maxLength: 3 });
  const clock = fc.constantFrom<(hour: number) => string>(
    (hour) => `${hour}:30`,
    (hour) => `${hour % 12 || 12}.30 ${hour < 12 ? 'a.m.' : 'PM'}`,
  );
  const list = new Intl.ListFormat('en');
  const holds = fc.property(days, hours, clock, fc.boolean(), (on, at, spell, isTimeFirst) => {
    const parts = [`every ${list.format(on.map((day) => DAYS[day]))}`, `at ${list.format(at.map(spell))}`];
    const when = (isTimeFirst ? parts.toReversed() : parts).join(' ');
    expect(hoursOf({ when }), when).toEqual(each(on, at).map((hour) => hour + 0.5));
  });
  fc.assert(holds, seeded(40));
});
