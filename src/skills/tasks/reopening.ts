// What else is touched when the owner sets a stuck task going again.
import { awaitedIds, type Task } from '../../core/task/task.ts';
import type { Transaction } from '../../store/files.ts';
import { findAgent } from '../../store/records/agents.ts';
import { addDelegated } from '../../store/records/delegated.ts';
import { findTask } from '../../store/records/tasks.ts';

/** A sender that has gone on without the result gets it in a later run. */
export function oweResultToSender(tx: Transaction, task: Task): void {
  const { origin } = task;
  if (!origin || !findAgent(tx, origin.from)) return;
  const parent = origin.taskId ? findTask(tx, origin.taskId, origin.from) : undefined;
  if (!parent || !awaitedIds(parent).includes(task.id)) addDelegated(tx, origin.from, task);
}
