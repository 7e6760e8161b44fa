// What else is touched when the owner sets a stuck task going again.
import { AweekError } from '../../core/errors.ts';
import { ifMissedOf, onTimeAt, wasLeftBehind } from '../../core/recurrence/pipeline.ts';
import { workOf } from '../../core/recurrence/routine.ts';
import { awaitedIds, hasEnded, type Task } from '../../core/task/task.ts';
import { advance } from '../../core/task/task-life.ts';
import type { Files, Transaction } from '../../store/files.ts';
import { findAgent } from '../../store/records/agents.ts';
import { addDelegated } from '../../store/records/delegated.ts';
import { findRoutine } from '../../store/records/routines.ts';
import { findTask, saveTasks, skippedAfter } from '../../store/records/tasks.ts';

/** A sender that has gone on without the result gets it in a later run. */
export function oweResultToSender(tx: Transaction, task: Task): void {
  const { origin } = task;
  if (!origin || !findAgent(tx, origin.from)) return;
  const parent = origin.taskId ? findTask(tx, origin.taskId, origin.from) : undefined;
  if (!parent || !awaitedIds(parent).includes(task.id)) addDelegated(tx, origin.from, task);
}

/** The stages of its round that were skipped for want of it wait for it again, as their routines now describe them. */
export function reopenStages(tx: Transaction, task: Task, now: number): void {
  if (!task.routineId) return;
  const stages = skippedAfter(tx, task).flatMap((stage) => {
    const routine = stage.round && stage.runs.length === 0 && findRoutine(tx, stage.routineId ?? '', stage.agent);
    if (!routine) return [];
    const work = { ...workOf(routine), ifMissed: stage.extra ? stage.ifMissed : ifMissedOf(routine) };
    return onTimeAt({ ...advance(stage, { type: 'withdraw-skip' }, now), ...work }, now);
  });
  saveTasks(tx, stages);
}

/** A stage would only be skipped again while one before it stays failed or skipped. */
export function refuseEarlyRetry(files: Files, task: Task): void {
  const earlier = wasLeftBehind(task) ? (task.after ?? []).flatMap((id) => findTask(files, id) ?? []) : [];
  const stuck = earlier.find((each) => hasEnded(each) && each.status !== 'completed');
  if (!stuck) return;
  refuseEarlyRetry(files, stuck);
  throw new AweekError(
    'ETASK_STATE',
    `Its round stopped at "${stuck.title}", which ${stuck.status === 'failed' ? 'failed' : 'was skipped'}.`,
    `Run \`aweek retry ${stuck.id}\`, and the stages after it run too.`,
  );
}
