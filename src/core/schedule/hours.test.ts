import { expect, test } from 'vitest';
import { HOUR, toIso, toMs } from '../time/instant.ts';
import { closedTime, closedUntil } from './hours.ts';

const BERLIN = 'Europe/Berlin';

test.each([
  ['22:00-06:00', '2026-06-01T12:00+02:00', '2026-06-01T22:00+02:00'],
  ['22:00-06:00', '2026-06-01T22:00+02:00', undefined],
  ['22:00-06:00', '2026-06-02T05:59+02:00', undefined],
  ['22:00-06:00', '2026-06-02T06:00+02:00', '2026-06-02T22:00+02:00'],
  ['22:00-06:00', '2026-06-01T05:00+02:00', undefined],
  ['mon-fri 09:00-17:00', '2026-06-05T17:00+02:00', '2026-06-08T09:00+02:00'],
  ['fri 22:00-06:00', '2026-06-06T03:00+02:00', undefined],
  ['fri 22:00-06:00', '2026-06-05T03:00+02:00', '2026-06-05T22:00+02:00'],
  ['sat-mon,wed 00:00-24:00', '2026-06-02T23:59+02:00', '2026-06-03T00:00+02:00'],
  ['sat-mon,wed 00:00-24:00', '2026-06-01T23:59+02:00', undefined],
  // The clocks go forward over the whole of these hours.
  ['02:00-02:30', '2026-03-29T01:00+01:00', '2026-03-30T02:00+02:00'],
  ['always', '2026-06-01T12:00+02:00', undefined],
])('the hours %s at %s are closed until %s', (hours, now, opens) => {
  const until = closedUntil(hours, BERLIN, toMs(now));
  expect(until && toIso(until)).toBe(opens && toIso(toMs(opens)));
});

test.each([
  ['mon-fri 09:00-17:00', '2026-06-05T16:00+02:00', '2026-06-08T10:00+02:00', 64],
  ['22:00-06:00', '2026-10-24T12:00+02:00', '2026-10-25T12:00+01:00', 16],
  ['06:00-22:00', '2026-10-24T12:00+02:00', '2026-10-25T12:00+01:00', 9],
  ['always', '2026-06-01T00:00Z', '2026-06-09T00:00Z', 0],
])('the hours %s from %s to %s are closed for %i h', (hours, start, end, closed) => {
  expect(closedTime(hours, BERLIN, { start: toMs(start), end: toMs(end) }) / HOUR).toBe(closed);
});
