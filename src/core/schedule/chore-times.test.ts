import { expect, test } from 'vitest';
import { toIso, toMs } from '../time/instant.ts';
import { lastAndNext } from './chore-times.ts';

test.each([
  ['fri 16:00', 'Europe/Berlin', '2027-03-26T15:00Z', '2027-03-26T15:00', '2027-04-02T14:00'],
  ['fri 16:00', 'Pacific/Auckland', '2027-01-01T02:59Z', '2026-12-25T03:00', '2027-01-01T03:00'],
  ['02:30', 'Europe/Berlin', '2027-03-28T00:00Z', '2027-03-27T01:30', '2027-03-28T01:00'],
  ['sun 02:30', 'Europe/Berlin', '2027-10-31T01:15Z', '2027-10-31T00:30', '2027-11-07T01:30'],
])('%s in %s around %s', (setting, timeZone, now, last, next) => {
  const found = lastAndNext(setting, timeZone, toMs(now));
  expect([found.last, found.next].map((at) => toIso(at).slice(0, 16))).toEqual([last, next]);
});
