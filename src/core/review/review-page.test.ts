import { expect, test } from 'vitest';
import { describeFigures } from './review-page.ts';

const NO_TASKS = { planned: 0, completed: 0, verified: 0, unconfirmed: 0, failed: 0, skipped: 0, blocked: 0, open: 0 };

test('a day with only a planning run gives its cost, and no score', () => {
  expect(describeFigures({ ...NO_TASKS, runs: 1, tokens: 110, costUsd: 0 })).toBe(
    'No task was due. 1 run spent 110 tokens ($0.00).',
  );
});
