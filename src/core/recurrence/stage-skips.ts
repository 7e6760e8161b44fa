// When a stage's occurrence gives way without anything having gone wrong.
import { isInReview } from '../result/reviewer.ts';
import type { State } from '../schedule/state.ts';
import type { Task } from '../task/task.ts';
import type { TaskEvent } from '../task/task-life.ts';
import { toMs } from '../time/instant.ts';
import { wasIdle } from './pipeline.ts';

/** A stage shares the cause of an earlier one that had nothing to do, so that an idle round is quiet throughout. */
export function skipOfIdleRound({ round, after = [] }: Task, { findTask }: State): TaskEvent | undefined {
  for (const earlier of round ? after.map((id) => findTask(id)) : []) {
    if (typeof earlier === 'string' || !earlier.cause || !wasIdle(earlier)) continue;
    const why = earlier.cause === 'superseded' ? 'gave way to a later round' : 'had nothing to do';
    return {
      type: 'skip',
      cause: earlier.cause,
      reason: `It follows "${earlier.title}" (${earlier.id}), which ${why}.`,
    };
  }
  return undefined;
}

/**
 * Of two rounds that are both ready for a stage, only the later runs. One that is not ready displaces nothing: a
 * pipeline that is slower than its schedule would never reach its end.
 */
export function overtakes(later: Task, task: Task, state: State): boolean {
  if (later.routineId !== task.routineId || later.extra || !(toMs(later.runAt ?? '') > toMs(task.runAt ?? '')))
    return false;
  return later.status === 'pending' && isReady(later, state) && isReady(task, state);
}

function isReady({ after = [] }: Task, { findTask }: State): boolean {
  return after
    .map((id) => findTask(id))
    .every((earlier) => typeof earlier !== 'string' && earlier.status === 'completed' && !isInReview(earlier));
}
