// Stores the beginning and the end of a result's review. The owner is told of the result only at its end.

import { AweekError } from '../../core/errors.ts';
import type { Judgement } from '../../core/outcome/run.ts';
import { awaitsReview, unjudged, whyNoVerdict, withJudgement } from '../../core/result/reviewer.ts';
import { type Evidence, newReviewTask } from '../../core/result/reviewer-task.ts';
import { resultStateOf } from '../../core/result/state.ts';
import { kindOf } from '../../core/task/kinds.ts';
import { hasEnded, type Task } from '../../core/task/task.ts';
import { weekAt } from '../../core/time/time.ts';
import type { Environment } from '../../files/environment.ts';
import { newTaskId } from '../../files/ids.ts';
import { statsOf } from '../../files/walk.ts';
import { announceResult } from '../../notify/results.ts';
import { readConfig } from '../../store/config.ts';
import type { Files, Transaction } from '../../store/files.ts';
import { deliverablesDir, findAgent, readAgent } from '../../store/records/agents.ts';
import { listInReview } from '../../store/records/in-review.ts';
import { lastRunOf } from '../../store/records/runs.ts';
import { saveTasks, searchTask } from '../../store/records/tasks.ts';
import { saveIfRoom } from '../../store/records/week-room.ts';

/** For a task that has just completed: queues its review if it has a reviewer, and gives the task as it is then stored. */
export function beginReview(tx: Transaction, task: Task, evidence: Evidence, now: number): Task {
  const reviewer = kindOf(task).isOwnersWork ? (task.reviewer ?? readAgent(tx, task.agent).reviewer) : undefined;
  if (!reviewer) return task;
  const queued = queueReview(tx, task, reviewer, evidence, now);
  const opinion: Task['opinion'] =
    typeof queued === 'string'
      ? { reviewer, verdict: 'unjudged', text: queued }
      : { reviewer, verdict: 'pending', taskId: queued.id };
  saveTasks(tx, [{ ...task, opinion }]);
  return { ...task, opinion };
}

/** Gives the reason if there can be no review. The reviewer's trouble must not cost the author its outcome. */
function queueReview(tx: Transaction, task: Task, reviewer: string, evidence: Evidence, now: number): Task | string {
  if (reviewer === task.agent) return 'An agent cannot review its own work.';
  try {
    if (!findAgent(tx, reviewer)) return `There is no agent "${reviewer}" any more.`;
    const place = { id: newTaskId(), agent: reviewer, week: weekAt(now, readConfig(tx).timeZone).key };
    const folder = deliverablesDir(tx, task.agent, task.id);
    const review = newReviewTask(place, task, { ...evidence, deliverablesDir: statsOf(folder) && folder }, now);
    listInReview(tx, task);
    saveIfRoom(tx, [review]);
    return review;
  } catch (error) {
    if (error instanceof AweekError) return `The review could not be queued. ${error.message}`;
    throw error;
  }
}

/** The result that waits for this review. `unknown` while its file cannot be read. */
export function resultAwaiting(files: Files, review: Task): Task | 'unknown' | undefined {
  const judged = review.reviews ? searchTask(files, review.reviews.id, review.reviews.agent) : 'gone';
  if (typeof judged === 'string') return judged === 'unknown' ? judged : undefined;
  return awaitsReview(judged, review) ? judged : undefined;
}

/** Call it whenever a task may have ended. It changes nothing unless that is a review for which a result still waits. */
export function endReview(tx: Transaction, env: Environment, review: Task, now: number, judgement?: Judgement): void {
  if (!hasEnded(review)) return;
  conclude(tx, env, review, now, (judged) =>
    judgement && review.status === 'completed'
      ? withJudgement(judged, review, judgement, now)
      : unjudged(judged, whyNoVerdict(review)),
  );
}

/** Passes the result on without the verdict of a review that will not end by itself. */
export function abandonReview(tx: Transaction, env: Environment, review: Task, reason: string, now: number): void {
  conclude(tx, env, review, now, (judged) => unjudged(judged, reason));
}

function conclude(tx: Transaction, env: Environment, review: Task, now: number, change: (judged: Task) => Task): void {
  const judged = resultAwaiting(tx, review);
  if (typeof judged !== 'object') return;
  const task = change(judged);
  saveTasks(tx, [task]);
  announceReviewed(tx, env, task, now);
}

/** Tells the owner of a completed task, unless its result is in review or they have decided on it already. */
export function announceReviewed(tx: Transaction, env: Environment, task: Task, now: number): void {
  if (resultStateOf(task) !== 'ready') return;
  try {
    const run = lastRunOf(tx, task);
    if (run) announceResult(tx, env, task, run, now);
  } catch (error) {
    // With a damaged file the notification is lost, but the result must still leave review.
    if (!(error instanceof AweekError)) throw error;
  }
}
