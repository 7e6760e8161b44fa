import { expect, test } from 'vitest';
import type { TimeOff } from '../api-types.ts';
import { allOffOn, describeParts } from './time-off.ts';

const off = (agent: string, from: string, until: string): TimeOff => ({
  kind: 'pause',
  agents: [agent],
  spans: [{ from, until }],
});

test('a day is off only where every agent is, by the wall clock, on the day that clocks go forward too', () => {
  const timeOff = [
    off('writer', '2027-03-27T12:00Z', '2027-03-28T08:00Z'),
    off('scout', '2027-03-28T06:30Z', '2027-03-28T07:00Z'),
    off('scout', '2027-03-28T07:00Z', '2027-03-30T00:00Z'),
  ];
  const words = (date: string, ...agents: string[]) => describeParts(allOffOn(date, timeOff, agents, 'Europe/Berlin'));
  expect(words('2027-03-28', 'writer', 'scout')).toBe('from 08:30 to 10:00');
  expect(words('2027-03-28', 'writer')).toBe('until 10:00');
  expect(words('2027-03-29', 'scout')).toBe('all day');
  expect(words('2027-03-29', 'writer', 'scout')).toBe('');
});
