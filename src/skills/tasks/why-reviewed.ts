// The reviewer's part in why a task stands where it does.
import { describeOpinion, isInReview, lacksVerdict } from '../../core/result/reviewer.ts';
import { type Explanation, explainWait } from '../../core/schedule/explain.ts';
import { REVIEW_TIMEOUT } from '../../core/schedule/reviews.ts';
import { agentHold } from '../../core/schedule/waits.ts';
import { withGrant } from '../../core/task/grants.ts';
import { fixFor, type Task } from '../../core/task/task.ts';
import { prose, quoted } from '../../core/text/quote.ts';
import { formatDuration } from '../../core/time/time.ts';
import type { Foreseen } from './view.ts';

/** For a completed task. `explainOpen` says what an open task waits for. */
export function explainOpinion(
  task: Task,
  decision: Foreseen,
  now: number,
  explainOpen: (review: Task) => Explanation,
): Partial<Explanation> {
  const { opinion } = task;
  if (!opinion) return {};
  const said = describeOpinion(task);
  const review = opinion.taskId ? decision.state.findTask(opinion.taskId, opinion.reviewer) : 'gone';
  if (!isInReview(task))
    return { reason: said, mend: typeof review === 'string' ? undefined : retryOfReview(review, decision, now) };
  const lapse = decision.changed.tasks.find(({ id }) => id === task.id)?.opinion?.text;
  if (lapse) return { reason: prose(said, 'The next heartbeat will pass it on unjudged.', lapse) };
  const { reason, mend } =
    typeof review === 'string' ? { reason: 'Its file cannot be read.', mend: 'aweek doctor' } : explainOpen(review);
  const bound = `If the review is still held up ${formatDuration(REVIEW_TIMEOUT)} after the task ended, you get the result unjudged.`;
  return { reason: prose(said, `That is ${opinion.taskId}.`, reason, bound), mend };
}

/** The commands that get a review's verdict after all. A retry alone lapses again while the reviewer is held. */
export function retryOfReview(review: Task, { state }: Foreseen, now: number): string | undefined {
  const judged = review.reviews && state.findTask(review.reviews.id, review.reviews.agent);
  if (typeof judged !== 'object' || !lacksVerdict(judged, review)) return undefined;
  const reviewer = state.agents.find(({ agent }) => agent.slug === review.agent);
  const hold = reviewer && agentHold(reviewer, state, now);
  const retry = fixFor(review);
  return retry && withGrant(hold && explainWait(hold, review, state.config.timeZone).mend, retry);
}

/** For an open task that its reviewer has sent back. */
export function explainSentBack({ revisions }: Task): string | undefined {
  const { reviewer, text } = revisions?.at(-1) ?? {};
  return reviewer && prose(`${reviewer} sent it back:`, quoted(text));
}
