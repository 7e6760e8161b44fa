// An agent's results that wait for a reviewer. Their tasks have ended, so without this list no tick would read them.
import { Type } from '@sinclair/typebox';
import { FileError, ReadError } from '../../core/errors.ts';
import { Id } from '../../core/fields.ts';
import { hasPendingOpinion } from '../../core/result/reviewer.ts';
import type { Task } from '../../core/task/task.ts';
import type { Files, Transaction } from '../files.ts';
import { agentFolder } from './agents.ts';
import { findTask, readWeek, searchTask, storedWeeks } from './tasks.ts';

const InReviewFile = Type.Object({ ids: Type.Array(Id) });
const pathOf = (slug: string): string => `${agentFolder(slug)}/in-review.json`;

/** A damaged list is made anew from the tasks themselves. */
function readIds(files: Files, slug: string): { ids: string[]; isDamaged?: true } {
  try {
    return files.read(pathOf(slug), InReviewFile) ?? { ids: [] };
  } catch (error) {
    if (!(error instanceof FileError) || error instanceof ReadError) throw error;
    const tasks = storedWeeks(files, slug).flatMap((week) => readWeek(files, slug, week).tasks);
    return { ids: tasks.filter(hasPendingOpinion).map(({ id }) => id), isDamaged: true };
  }
}

export function tasksInReview(files: Files, slug: string): Task[] {
  return readIds(files, slug)
    .ids.flatMap((id) => findTask(files, id, slug) ?? [])
    .filter(hasPendingOpinion);
}

export function listInReview(tx: Transaction, { id, agent }: Task): void {
  tx.write(pathOf(agent), InReviewFile, { ids: [...new Set([...readIds(tx, agent).ids, id])] });
}

/** Takes off the list what no longer waits, whatever ended its wait. */
export function pruneInReview(tx: Transaction, slug: string): void {
  const { ids, isDamaged } = readIds(tx, slug);
  const left = ids.filter((id) => {
    const task = searchTask(tx, id, slug);
    return typeof task === 'string' ? task === 'unknown' : hasPendingOpinion(task);
  });
  if (left.length < ids.length || isDamaged) tx.write(pathOf(slug), InReviewFile, { ids: left });
}
