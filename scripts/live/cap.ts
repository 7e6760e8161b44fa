// How the suite stays under the cap that it states. aweek's team limit does the stopping, but it can be passed by two
// steps and is renewed on Monday, so the suite allows for both.
import { formatTokens } from '../../src/core/budget/usage.ts';
import { invalidInput } from '../../src/core/errors.ts';
import { weekAt } from '../../src/core/time/time.ts';

export const DEFAULT_CAP = 1_000_000;
/** The most that one request is taken to cost. aweek reserves the same for a run's first step. */
export const LARGEST_STEP = 100_000;
/** So that one task which goes astray leaves something for the others. */
export const TASK_LIMIT = 200_000;

const MARGIN = 2 * LARGEST_STEP;

export function teamLimitUnder(cap: number): number {
  if (cap > MARGIN) return cap - MARGIN;
  throw invalidInput(
    `A cap must be more than ${formatTokens(MARGIN)} tokens, which are kept for the requests in flight when it is reached.`,
    'Give a higher --cap. To spend less, choose tasks with --only.',
  );
}

/** One of two zones that are twelve hours apart has at least twelve hours of its week left. */
export function zoneFarFromMonday(now: number): string {
  return weekAt(now, 'UTC').end > weekAt(now, 'Etc/GMT+12').end ? 'UTC' : 'Etc/GMT+12';
}
