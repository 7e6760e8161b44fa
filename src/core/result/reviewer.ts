// What a reviewer's verdict does to the result that it judged.
import type { Judgement } from '../outcome/run.ts';
import type { Standing } from '../outcome/standing.ts';
import type { Verdict } from '../outcome/verdict.ts';
import type { Task } from '../task/task.ts';
import { advance } from '../task/task-life.ts';
import { prose, quoted } from '../text/quote.ts';
import { OPINIONS, resultStateOf } from './state.ts';

/** How often a reviewer may send one result back. The owner's own revision starts the count again. */
const MAX_ROUNDS = 2;

export const NO_VERDICT = 'It ended without calling submit_review, so there is no verdict.';

const REMINDER = `You ended without a verdict, so your review counts for nothing yet. Call \`submit_review\` now, with the verdict "approve" or "revise" and your notes. A call that is written out as text does nothing.`;

/** Ends a review whose result has been accepted, discarded, revised or removed meanwhile. */
export const NOT_NEEDED = {
  cause: 'cancelled',
  reason: 'The result that it was to judge no longer waits for it.',
} as const;

export const isInReview = (task: Task): boolean => resultStateOf(task) === 'in-review';

/** Also true once the owner has decided first, until that is noted in its opinion. */
export const hasPendingOpinion = (task: Task): boolean => task.opinion?.verdict === 'pending';

/** Whether the result still waits for this very review. */
export function awaitsReview(judged: Task, review: Pick<Task, 'id'>): boolean {
  return isInReview(judged) && judged.opinion?.taskId === review.id;
}

/** Whether a retry of the review could still give the result a verdict. */
export function lacksVerdict({ ruling, opinion }: Task, review: Pick<Task, 'id'>): boolean {
  return !ruling && opinion?.taskId === review.id && (opinion.verdict === 'pending' || opinion.verdict === 'unjudged');
}

/** How often the reviewer may still send the result back. A branch that a later task has taken over cannot be revised. */
export function roundsLeft({ revisions = [], change }: Task): number {
  const spent = revisions.length - 1 - revisions.findLastIndex(({ reviewer }) => !reviewer);
  return change?.continuedBy ? 0 : Math.max(0, MAX_ROUNDS - spent);
}

/** The judged task once the verdict is in: with its opinion, or reopened with the reviewer's words. */
export function withJudgement(judged: Task, review: Task, { verdict, notes }: Judgement, now: number): Task {
  const { agent: reviewer, id: taskId } = review;
  if (verdict === 'revise' && roundsLeft(judged) > 0)
    return advance(judged, { type: 'revise', text: notes ?? '', reviewer }, now);
  return {
    ...judged,
    opinion: { reviewer, verdict: verdict === 'approve' ? 'approved' : 'rejected', text: notes, taskId },
  };
}

/** The result as it goes to the owner without a verdict. An agent's words in `reason` are quoted already. */
export function unjudged(judged: Task, reason: string): Task {
  return { ...judged, opinion: judged.opinion && { ...judged.opinion, verdict: 'unjudged', text: reason } };
}

/** Why a review that has ended left no verdict. */
export function whyNoVerdict({ status, reason }: Task): string {
  if (status === 'completed') return prose('The review ended, but no verdict was stored.', reason);
  return prose(status === 'failed' ? 'The review failed.' : 'The review was skipped.', reason);
}

/**
 * What becomes of a review task, given what would become of any other. A verdict that is handed in counts however the
 * run then ended. A review never waits for the owner, who would not see the result meanwhile.
 */
export function verdictOfReview(
  verdict: Verdict,
  { cancelled, question }: Standing,
  { hasJudgement, isAwaited }: { hasJudgement: boolean; isAwaited: boolean },
): Verdict {
  if (cancelled) return { next: 'skipped', cause: 'cancelled', reason: 'The owner cancelled it.' };
  if (hasJudgement) return { next: 'completed', verified: false };
  if (!isAwaited) return { next: 'skipped', ...NOT_NEEDED };
  if (verdict.next === 'blocked')
    return { ...verdict, next: 'failed', cause: question === undefined ? verdict.cause : 'reported' };
  const hasForgotten = verdict.next === 'failed' && verdict.reason === NO_VERDICT;
  return hasForgotten ? { ...verdict, next: 'retry', note: REMINDER, backOff: false } : verdict;
}

/** What the reviewer made of a result, for the owner. Undefined if it has no verdict and waits for none. */
export function describeOpinion(task: Task): string | undefined {
  if (!task.opinion) return undefined;
  const { reviewer, verdict, text } = task.opinion;
  if (verdict === 'pending') return isInReview(task) ? `Its result waits for the review of ${reviewer}.` : undefined;
  return prose(`${reviewer} ${OPINIONS[verdict]}`, verdict === 'unjudged' ? text : quoted(text));
}
