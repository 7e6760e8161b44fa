// What else is touched when the owner sets a stuck task going again.
import { awaitedIds, type Task } from '../core/task.ts';
import { findAgent, mapAgents } from '../store/agents.ts';
import type { Files, Transaction } from '../store/files.ts';
import { addHandedOn } from '../store/handed-on.ts';
import { findTask, readWeek, storedWeeks } from '../store/tasks.ts';

/** A sender that has gone on without the result gets it in a later run. */
export function oweResultToSender(tx: Transaction, task: Task): void {
  const { origin } = task;
  if (!origin || !findAgent(tx, origin.from)) return;
  const parent = origin.taskId ? findTask(tx, origin.taskId, origin.from) : undefined;
  if (!parent || !awaitedIds(parent).includes(task.id)) addHandedOn(tx, origin.from, task);
}

/** The tasks that were skipped for want of this one, nearest first. They may be stale, so the owner reopens them. */
export function skippedAfter(files: Files, task: Task): Task[] {
  const { results } = mapAgents(files, ({ slug }) =>
    storedWeeks(files, slug).flatMap((week) => (week >= task.week ? readWeek(files, slug, week).tasks : [])),
  );
  const skipped = results.flat().filter(({ status, cause }) => status === 'skipped' && cause === 'dependency');
  const chain = new Set([task]);
  for (const { id } of chain) for (const later of skipped) if (later.after?.includes(id)) chain.add(later);
  return [...chain].slice(1);
}
