import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AweekError } from '../core/errors.ts';
import { formatLocal, WEEKDAYS } from '../core/time/time.ts';
import { parseJsonInput } from './input.ts';
import {
  parseDayOrTime,
  parseDays,
  parseDollars,
  parseHours,
  parsePort,
  parseRuns,
  parseSeconds,
  parseTime,
  parseTokens,
  parseWeek,
} from './typed.ts';

const ZONE = 'Europe/Berlin';
/** A Wednesday noon, four days before the clocks go forward. */
const NOW = Date.parse('2027-03-24T11:00:00Z');
const seeded = { seed: 4, numRuns: 200 };

test.each([
  ['mon 9am', 'Mon 2027-03-29 09:00'],
  ['  Tomorrow,  14:30 ', 'Thu 2027-03-25 14:30'],
  ['ｆｒｉ　９：３０', 'Fri 2027-03-26 09:30'],
  ['9pm on thursday', 'Thu 2027-03-25 21:00'],
  ['wed 9', 'Wed 2027-03-31 09:00'],
  ['this wed 9', 'Wed 2027-03-24 09:00'],
  ['next fri at noon', 'Fri 2027-04-02 12:00'],
  ['fri 12 midnight', 'Fri 2027-03-26 00:00'],
  ['tomorrow at 12 noon', 'Thu 2027-03-25 12:00'],
  ['2027-04-12 12:00 midnight', 'Mon 2027-04-12 00:00'],
  ['2027-04-12 midnight', 'Mon 2027-04-12 00:00'],
  ['12am', 'Thu 2027-03-25 00:00'],
  ['in 90 min', 'Wed 2027-03-24 13:30'],
  ['sun 2:30', 'Sun 2027-03-28 03:00'],
  ['2027-04-01 09:15 pm', 'Thu 2027-04-01 21:15'],
  ['2027-04-01T09:00Z', 'Thu 2027-04-01 11:00'],
  ['Dec 28 2pm', 'Tue 2027-12-28 14:00'],
  ['Tuesday, December 28th, 2027 at 2 P.M.', 'Tue 2027-12-28 14:00'],
  ['2pm on the 28th of dec', 'Tue 2027-12-28 14:00'],
  ['28 dec 9', 'Tue 2027-12-28 09:00'],
  ['dec 5 9', 'Sun 2027-12-05 09:00'],
  ['5 Dec at 9', 'Sun 2027-12-05 09:00'],
  ['march 12 noon', 'Sun 2028-03-12 12:00'],
  ['feb 29', 'Tue 2028-02-29 09:00'],
  ['mar 24 8am', 'Wed 2027-03-24 08:00'],
  ['the 5th', 'Mon 2027-04-05 09:00'],
  ['28/12', 'Tue 2027-12-28 09:00'],
  ['12/28/2027 17:00', 'Tue 2027-12-28 17:00'],
  ['28.12.2027', 'Tue 2027-12-28 09:00'],
  ['4/4', 'Sun 2027-04-04 09:00'],
  ['2027-04-12', 'Mon 2027-04-12 09:00'],
  ['3.04', 'Thu 2027-03-25 03:04'],
  ['17', 'Wed 2027-03-24 17:00'],
  ['5 p.m.', 'Wed 2027-03-24 17:00'],
  ["fri 5 o'clock", 'Fri 2027-03-26 05:00'],
  ['next Monday', 'Mon 2027-03-29 09:00'],
  ['wed', 'Wed 2027-03-31 09:00'],
  ['friday next week', 'Fri 2027-04-02 09:00'],
  ['next week', 'Mon 2027-03-29 09:00'],
  ['the day after tomorrow', 'Fri 2027-03-26 09:00'],
  ['in an hour', 'Wed 2027-03-24 13:00'],
  ['in 1h30m', 'Wed 2027-03-24 13:30'],
  ['in half an hour', 'Wed 2027-03-24 12:30'],
  ['in an hour and a half', 'Wed 2027-03-24 13:30'],
  ['in two and a half hours', 'Wed 2027-03-24 14:30'],
  ['in 1 hour and 5 minutes', 'Wed 2027-03-24 13:05'],
  ['2 hours from now', 'Wed 2027-03-24 14:00'],
  ['in 5d', 'Mon 2027-03-29 13:00'],
  ['in 5 days at noon', 'Mon 2027-03-29 12:00'],
  ['in a month', 'Sat 2027-04-24 09:00'],
  ['tomorrow morning', 'Thu 2027-03-25 09:00'],
  ['this evening at 7', 'Wed 2027-03-24 19:00'],
  ['7 in the morning', 'Thu 2027-03-25 07:00'],
  ['tonight', 'Wed 2027-03-24 22:00'],
  ['midnight tonight', 'Thu 2027-03-25 00:00'],
  ['sat night at 2:30', 'Sun 2027-03-28 03:00'],
])('%j is %s', (typed, local) => expect(formatLocal(parseTime(typed, ZONE, NOW), ZONE)).toBe(local));

test.each([
  '',
  'someday',
  'mon 25:00',
  '13pm',
  'mon 9:60',
  '2027-02-30 09:00',
  '3/4 9am',
  'mon tue 9',
  'mon 9 noon',
  '12pm midnight',
])('%j is no time', (typed) => expect(() => parseTime(typed, ZONE, NOW)).toThrow(AweekError));

test.each([
  ['3/4', 'is ambiguous: it can mean March 4 or April 3'],
  ['3/4/27 9 A.M.', 'is ambiguous: it can mean March 4 or April 3'],
  ['3.4.2028', 'is ambiguous: it can mean March 4 or April 3'],
  ['5 Dec 9', 'is ambiguous: either number can be the hour'],
  ['Feb 30 2pm', 'is not on the calendar'],
  ['2027-02-30 9am', 'is not on the calendar'],
  ['2027-02-30t09:00', 'is not on the calendar'],
  ['13/13', 'is not on the calendar'],
  ['Fri Dec 28', 'names a weekday that 2027-12-28 is not'],
  ['Tomorrow morning at 7pm', 'names a time that is not in the morning'],
  ['today', 'has no time of day, and 09:00 on that day has passed'],
  ...['In a while', 'in 30m1h', 'tomorow 9am', 'not monday', '9am-5pm', '5pm PST', '27/12/28', 'constructor'].map(
    (typed) => [typed, 'is not a day with a time'],
  ),
])('%j %s, and the error quotes just that', (typed, cause) => {
  expect(() => parseTime(typed, ZONE, NOW)).toThrow(expect.objectContaining({ message: `"${typed}" ${cause}.` }));
});

test('a time that comes twice is the earlier, and a day alone can stay a day', () => {
  expect(parseTime('Oct 31 2:30am', ZONE, NOW)).toBe('2027-10-31T00:30:00.000Z');
  expect(['wed', 'Dec 28', 'Dec 28 2pm'].map((typed) => parseDayOrTime(typed, ZONE, NOW))).toEqual([
    '2027-03-24',
    '2027-12-28',
    '2027-12-28T13:00:00.000Z',
  ]);
  expect(() => parseWeek('2027-02-30', ZONE, NOW)).toThrow('"2027-02-30" is not on the calendar');
  expect(['1h30m', '1.5 hours', 'a week', '0s'].map(parseSeconds)).toEqual([5400, 5400, 604_800, 0]);
});

test('a weekday with a clock is the next such time, in any zone', () => {
  const zones = fc.constantFrom(ZONE, 'America/Santiago', 'Australia/Lord_Howe', 'Asia/Kolkata');
  const [nows, hours] = [fc.integer({ min: NOW, max: NOW + 4e10 }), fc.integer({ min: 4, max: 23 })];
  const holds = fc.property(zones, nows, fc.constantFrom(...WEEKDAYS), hours, (zone, now, day, hour) => {
    const at = parseTime(`${day} ${hour % 12 || 12}:05${hour < 12 ? 'am' : 'pm'}`, zone, now);
    expect(formatLocal(at, zone)).toMatch(new RegExp(`^${day} .* 0?${hour}:05$`));
    expect(Date.parse(at)).toBeGreaterThan(now);
    expect(Date.parse(at) - now).toBeLessThanOrEqual(169 * 3_600_000);
  });
  fc.assert(holds, seeded);
});

test('amounts, weeks and ranges', () => {
  expect(['500k', '2M', ' 1.1 m', '250,000', 'None'].map(parseTokens)).toEqual([5e5, 2e6, 1.1e6, 250_000, 0]);
  for (const typed of ['2.000', '1,5M', '-1', '1e6', '0.0001k']) expect(() => parseTokens(typed)).toThrow('tokens');
  expect(['next week', '2027-w5', '2027-01-03'].map((typed) => parseWeek(typed, ZONE, NOW))).toEqual([
    '2027-W13',
    '2027-W05',
    '2026-W53',
  ]);
  expect(['Mon - Wed', 'sunday'].map(parseDays)).toEqual([[1, 2, 3], [7]]);
  expect(['0-2', '11am-1pm', '22-24', '10pm - 12 midnight'].map(parseHours)).toEqual([
    [0, 1],
    [11, 12],
    [22, 23],
    [22, 23],
  ]);
  fc.assert(
    fc.property(fc.nat(1e9), (tokens) => parseTokens(`${tokens / 1000}k`) === tokens),
    seeded,
  );
});

test('a port is any whole number up to 65535, and a count of runs any whole number', () => {
  const holds = fc.property(fc.nat(100_000), fc.constantFrom('', ' '), (number, space) => {
    const typed = `${space}${number}${space}`;
    expect(parseRuns(typed)).toBe(number);
    if (number <= 65_535) expect(parsePort(typed)).toBe(number);
    else expect(() => parsePort(typed)).toThrow('is not a port');
  });
  fc.assert(holds, {
    ...seeded,
    examples: [
      [65_535, ''],
      [65_536, ''],
    ],
  });
});

test('whatever is typed is read, or refused with a hint', () => {
  const piece = fc.constantFrom(
    'mon',
    'next',
    'in',
    '9',
    '24',
    '99999999',
    ':',
    '-',
    ' ',
    '.',
    'pm',
    'k',
    'd',
    'w',
    '2027',
    '{',
    '"',
    '時',
    'dec ',
    '/',
    'night',
  );
  const typing = fc.oneof(
    fc.string(),
    fc.array(piece, { maxLength: 6 }).map((pieces) => pieces.join('')),
  );
  const parsers = [
    parseTime,
    parseWeek,
    parseTokens,
    parseDollars,
    parseSeconds,
    parseDays,
    parseHours,
    parsePort,
    parseRuns,
    parseJsonInput,
  ];
  const holds = fc.property(typing, (typed) => {
    for (const parse of parsers) {
      try {
        expect(parse(typed, ZONE)).not.toBeNaN();
      } catch (error) {
        expect(error).toMatchObject({ code: 'EINVALID_INPUT', hint: expect.stringMatching(/\w/) });
      }
    }
  });
  fc.assert(holds, { ...seeded, numRuns: 500, examples: [['in 99999999d']] });
});
