import { AweekError } from '../../core/errors.ts';
import { lacksVerdict } from '../../core/result/reviewer.ts';
import type { Task } from '../../core/task/task.ts';
import type { Transaction } from '../../store/files.ts';
import { listInReview } from '../../store/records/in-review.ts';
import { readTask, saveTasks } from '../../store/records/tasks.ts';

/** For a task that the owner has reopened. If it is a review, the result that it left unjudged waits for it again. */
export function reviewAgain(tx: Transaction, { id, agent: reviewer, reviews }: Task): void {
  if (!reviews) return;
  const judged = readTask(tx, reviews.id, reviews.agent);
  if (!lacksVerdict(judged, { id }))
    throw new AweekError(
      'ETASK_STATE',
      `The result that ${id} was to judge no longer needs that review.`,
      `See \`aweek why ${judged.id}\`.`,
    );
  saveTasks(tx, [{ ...judged, opinion: { reviewer, verdict: 'pending', taskId: id } }]);
  listInReview(tx, judged);
}
