// Reads a limited number of an agent's past tasks, skipping damaged files.
import { FileError } from '../core/errors.ts';
import type { Task } from '../core/task/task.ts';
import type { Files } from '../store/files.ts';
import { readWeek, storedWeeks } from '../store/records/tasks.ts';

/** Enough for three changes of a monthly routine. */
export const LOOK_BACK_WEEKS = 12;
/** A routine that runs each minute fills a week with ten thousand. */
const ENOUGH_TASKS = 5000;

export type OnDamage = (error: FileError) => void;

export function unlessDamaged<Item>(read: () => Item[], onDamage: OnDamage): Item[] {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    onDamage(error);
    return [];
  }
}

/** The tasks of the agent's latest stored weeks up to `lastWeek`, oldest first. */
export function recentTasks(files: Files, slug: string, lastWeek: string, onDamage: OnDamage): Task[] {
  const weeks = unlessDamaged(() => storedWeeks(files, slug), onDamage).filter((week) => week <= lastWeek);
  let tasks: Task[] = [];
  for (const week of weeks.slice(-LOOK_BACK_WEEKS).reverse()) {
    tasks = [...unlessDamaged(() => readWeek(files, slug, week).tasks, onDamage), ...tasks];
    if (tasks.length >= ENOUGH_TASKS) break;
  }
  return tasks;
}
