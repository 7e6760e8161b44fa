import { expect, test } from 'vitest';
import { Repeats } from './repeats.ts';

/** The numbers of the first step that is warned and the first that is stopped, or 0. */
function judged(steps: string): number[] {
  const repeats = new Repeats();
  const verdicts = [...steps].map((step) => repeats.add(step));
  return [verdicts.indexOf('warn') + 1, verdicts.indexOf('stop') + 1];
}

test.each([
  ['a', 5, 10],
  ['ab', 6, 11],
  ['aab', 9, 15],
  ['abcd', 12, 20],
  ['abcde', 15, 25],
])('the cycle %s is warned at step %i and stopped at step %i', (cycle, warned, stopped) => {
  expect(judged(cycle.repeat(25))).toEqual([warned, stopped]);
});

test('a model that heeds the warning starts afresh, and one that returns to a call between others is left alone', () => {
  expect(judged('aaaaaaab'.repeat(5))).toEqual([5, 0]);
  expect(judged([...'bcdefghijklmnop'].join('a'))).toEqual([0, 0]);
});
