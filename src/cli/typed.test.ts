import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AweekError } from '../core/errors.ts';
import { formatLocal, WEEKDAYS } from '../core/time/time.ts';
import { parseJsonInput } from './input.ts';
import {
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
])('%j is %s', (typed, local) => expect(formatLocal(parseTime(typed, ZONE, NOW), ZONE)).toBe(local));

test.each([
  '',
  'monday',
  'mon 25:00',
  '13pm',
  'mon 9:60',
  '2027-02-30 09:00',
  '3/4 9am',
  'mon tue 9',
  'mon 9 noon',
  '12pm midnight',
])('%j is no time', (typed) => expect(() => parseTime(typed, ZONE, NOW)).toThrow(AweekError));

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
