import { expect, test } from 'vitest';
import { cadenceFor, longestGapSec, secondsOf } from './cadence.ts';

test.each([
  [30, 60, 60],
  [420, 360, 360],
  [600, 600, 600],
  [2700, 1800, 1800],
  [5400, 3600, 7200],
  [86_400, 86_400, 172_800],
])('an interval of %i s ticks every %i s, and at worst %i s apart', (asked, usual, longest) => {
  expect([secondsOf(cadenceFor(asked)), longestGapSec(cadenceFor(asked))]).toEqual([usual, longest]);
});
