// A week's file must stay readable while its tasks run and gather their outcomes, so new work stops well short of the limit.
import { AweekError, FileError } from '../../core/errors.ts';
import { hasEnded, type Task, type WeekFile } from '../../core/task/task.ts';
import { packWeek } from '../../core/task/week-file.ts';
import { MEBIBYTE, statFile } from '../../files/text-file.ts';
import type { Files, Transaction } from '../files.ts';
import { sizeLimitOf } from '../limits.ts';
import { byFile, readWeek, saveTasks, tasksOfOpenWeeks, weekPath, withTasks } from './tasks.ts';

const MAX_PLANNED = 48 * MEBIBYTE;
/** What an ordinary outcome adds to a task. */
const OUTCOME_BYTES = 1000;
/** What a run may need in order to end. */
const RUN_BYTES = MEBIBYTE;

const sizeOf = (week: WeekFile): number => Buffer.byteLength(JSON.stringify(packWeek(week), null, 2));
const sizeWhenDone = (week: WeekFile): number =>
  sizeOf(week) + OUTCOME_BYTES * week.tasks.filter((task) => !hasEnded(task)).length;

/** Saves new or edited work. A change that makes a full week no larger is let through. */
export function saveIfRoom(tx: Transaction, tasks: readonly Task[]): void {
  for (const { slug, week, group } of byFile(tasks)) {
    const stored = readWeek(tx, slug, week);
    const size = sizeWhenDone(withTasks(stored, group));
    if (size <= MAX_PLANNED || size <= sizeWhenDone(stored)) continue;
    throw new AweekError(
      'EWEEK_FULL',
      `This would take the tasks of ${slug} in ${week} to ${Math.ceil(size / MEBIBYTE)} MiB, and a week holds ${MAX_PLANNED / MEBIBYTE} MiB. Nothing was written.`,
      'Put long text in a file and name that in the prompt, use another week, or remove some tasks.',
    );
  }
  saveTasks(tx, tasks);
}

/** The agent's tasks to decide on. A week with no room for more outcomes holds this agent, and so fails no tick. */
export function tasksWithRoom(files: Files, slug: string, currentWeek: string): Task[] {
  const tasks = tasksOfOpenWeeks(files, slug, currentWeek);
  for (const week of new Set(tasks.map((task) => task.week))) {
    const [file, limit] = [files.path(weekPath(slug, week)), sizeLimitOf(weekPath(slug, week))];
    const fits = (size = 0): boolean => size + RUN_BYTES <= limit;
    // A file in which each occurrence still has its own prompt shrinks when it is next written.
    if (fits(statFile(file)?.size) || fits(sizeOf(readWeek(files, slug, week)))) continue;
    throw new FileError(
      file,
      `is too near its limit of ${limit / MEBIBYTE} MiB to record another run. Remove some tasks with \`aweek plan remove\`, or its drafts with \`aweek plan reject ${slug}\`.`,
    );
  }
  return tasks;
}
