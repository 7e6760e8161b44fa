import { expect, test } from 'vitest';
import { spellHours } from './typed-hours.ts';

test.each([
  ['22:00-06:00', '22:00-06:00'],
  [' 10PM to 6 am ', '22:00-06:00'],
  ['22–7', '22:00-07:00'],
  ['9-17', '09:00-17:00'],
  ['Weekdays 9am - 5:30pm', 'mon-fri 09:00-17:30'],
  ['Monday-Friday 8.30-12', 'mon-fri 08:30-12:00'],
  ['sat, sun 0-24', 'sat,sun 00:00-24:00'],
  ['midnight until noon', '00:00-12:00'],
  ['12:00-04:00', '12:00-04:00'],
  ['Always', 'always'],
])('%s is %s', (typed, spelt) => expect(spellHours(typed)).toBe(spelt));

test.each(['night', '9', '25-3', '9-9', '9:70-12', 'moon 9-17', '13pm-2am'])('%s is no range of hours', (typed) =>
  expect(() => spellHours(typed)).toThrow(`"${typed}" is not a range of hours.`),
);

test.each(['9-5', '1-5pm', '10-6'])('%s is ambiguous', (typed) =>
  expect(() => spellHours(typed)).toThrow('which half of the day'),
);
