import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { awakeTimer } from './awake-timer.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('it expires once, counting from its last reset, unless it is cancelled', () => {
  const [expired, cancelled] = [vi.fn(), vi.fn()];
  const timer = awakeTimer(5000, expired);
  awakeTimer(5000, cancelled).cancel();
  vi.advanceTimersByTime(4500);
  timer.reset();
  vi.advanceTimersByTime(4999);
  expect(expired).not.toHaveBeenCalled();
  vi.advanceTimersByTime(60_000);
  expect([expired.mock.calls.length, cancelled.mock.calls.length]).toEqual([1, 0]);
});

test('a night asleep counts as two seconds', () => {
  const expired = vi.fn();
  awakeTimer(60_000, expired);
  const awake = performance.now.bind(performance);
  vi.spyOn(performance, 'now').mockImplementation(() => awake() + 8 * 3600_000);
  vi.advanceTimersByTime(58_000);
  expect(expired).not.toHaveBeenCalled();
  vi.advanceTimersByTime(1000);
  expect(expired).toHaveBeenCalled();
});
