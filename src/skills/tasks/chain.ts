// The tasks that one was delegated through, and those that it delegated in turn.
import type { Explanation } from '../../core/schedule/explain.ts';
import { awaitedIds, fixFor, type Task } from '../../core/task/task.ts';
import { inQuotes, prose } from '../../core/text/quote.ts';
import type { Files } from '../../store/files.ts';
import { findTask } from '../../store/records/tasks.ts';
import { type TaskView, viewTask } from './view.ts';

export type Delegated = TaskView & {
  /** What it has delegated itself. Absent if nothing. */
  delegated?: Delegated[];
};

const childrenOf = (files: Files, task: Task): Task[] =>
  (task.children ?? []).flatMap(({ id, agent }) => findTask(files, id, agent) ?? []);

/** First to last. */
export function ancestorsOf(files: Files, task: Task): Task[] {
  const parent = task.origin?.taskId && findTask(files, task.origin.taskId, task.origin.from);
  return parent ? [...ancestorsOf(files, parent), parent] : [];
}

export function delegatedBy(files: Files, task: Task): Delegated[] {
  return childrenOf(files, task).map((child) => {
    const delegated = delegatedBy(files, child);
    return { ...viewTask(child), delegated: delegated.length > 0 ? delegated : undefined };
  });
}

/** The blocked tasks that this one waits for, however far down its chain they are. */
export function blockedBelow(files: Files, task: Task): Task[] {
  const awaited = task.status === 'waiting' ? awaitedIds(task) : [];
  return childrenOf(files, task)
    .filter(({ id }) => awaited.includes(id))
    .flatMap((child) => (child.status === 'blocked' ? child : blockedBelow(files, child)));
}

/** A call to approve is not offered here, where it is not shown. */
export function explainBlockedBelow(why: Explanation, [first]: readonly Task[]): Explanation {
  if (!first) return why;
  return {
    reason: prose(why.reason, `That waits for you, at ${inQuotes(first.title)} of ${first.agent}.`, first.reason),
    mend: first.cause === 'question' ? fixFor(first) : `aweek why ${first.id}`,
  };
}
