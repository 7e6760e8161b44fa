// When a result stops waiting for its review, and when a review is no longer worth starting.
import { awaitsReview, NOT_NEEDED, whyNoVerdict } from '../result/reviewer.ts';
import { hasEnded, type Task } from '../task/task.ts';
import type { TaskEvent } from '../task/task-life.ts';
import { HOUR, toMs } from '../time/instant.ts';
import { formatDuration } from '../time/time.ts';
import { explainWait, type Wait } from './explain.ts';
import type { State } from './state.ts';
import { agentWait, taskWait } from './waits.ts';

/** How long a result waits for a review that something holds up. Time in the reviewer's queue alone never ends it. */
export const REVIEW_TIMEOUT = 4 * HOUR;

/** These last until the owner acts or the week ends, so no result waits for them. */
const LASTING: readonly Wait['for'][] = ['resume', 'budget', 'team-budget'];

/** These end at a time that is known, or that the owner has chosen. */
const PLANNED: readonly Wait['for'][] = ['backoff', 'away', 'hours'];

/** For a result whose opinion is pending: why it must do without a verdict, if it must. */
export function whyReviewLapses(
  { opinion, ruling, endedAt = '' }: Task,
  state: State,
  now: number,
): string | undefined {
  if (ruling) return 'The owner decided before the review ended.';
  const review = opinion?.taskId ? state.findTask(opinion.taskId, opinion.reviewer) : 'gone';
  if (review === 'gone') return 'The reviewer was deleted, or its task was removed.';
  if (review !== 'unknown' && hasEnded(review)) return whyNoVerdict(review);

  const overdue = (reason: string): string | undefined =>
    now - toMs(endedAt) < REVIEW_TIMEOUT
      ? undefined
      : `The review was still held up after ${formatDuration(REVIEW_TIMEOUT)}. ${reason}`;
  const reviewer = state.agents.find(({ agent }) => agent.slug === opinion?.reviewer);
  if (review === 'unknown' || !reviewer) return overdue("One of the reviewer's files cannot be used.");
  if (review.status === 'in-progress') return undefined;
  const wait = agentWait(reviewer, review, state, now) ?? taskWait(review, state, now);
  if (!wait || PLANNED.includes(wait.for)) return undefined;
  const { reason } = explainWait(wait, review, state.config.timeZone);
  return LASTING.includes(wait.for) ? reason : overdue(reason);
}

/** Skips a pending review whose result no longer waits for it, before it can spend anything. */
export function skipOfStaleReview(review: Task, state: State): TaskEvent | undefined {
  if (!review.reviews) return undefined;
  const judged = state.findTask(review.reviews.id, review.reviews.agent);
  if (judged === 'unknown' || (judged !== 'gone' && awaitsReview(judged, review))) return undefined;
  const opinion = judged === 'gone' ? undefined : judged.opinion;
  const lapsed = opinion?.taskId === review.id && opinion.verdict === 'unjudged' && opinion.text;
  return { type: 'skip', ...NOT_NEEDED, ...(lapsed && { reason: lapsed }) };
}
