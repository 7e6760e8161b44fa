// A task stays in the file of its own week, but once it is answered, retried or revised later it is that week's work too.
import { kindOf } from '../../core/task/kinds.ts';
import { isDraft, isOpen, isResumable, type Task } from '../../core/task/task.ts';
import { toIso, toMs } from '../../core/time/instant.ts';
import { addWeeks, type Span } from '../../core/time/time.ts';
import type { Files } from '../files.ts';
import { runsDuring } from './runs.ts';
import { findTask, readWeek, tasksOfOpenWeeks } from './tasks.ts';

export interface Carried {
  task: Task;
  /** When its latest run in the later week began. Absent until it has had one. */
  ranAt?: string;
}

/** An open task that the end of its week does not make too late. */
function outlivesItsWeek(task: Task): boolean {
  if (!isOpen(task) || isDraft(task)) return false;
  const isInLine = task.source === 'inbox' || task.ifMissed === 'run' || Boolean(task.runAt && task.queuedAt);
  return task.status !== 'pending' || isResumable(task) || isInLine;
}

/** The tasks of earlier weeks that ran in this one or, while it lasts, are still to run. */
export function carriedInto(files: Files, slug: string, week: Span & { key: string }, now: number): Carried[] {
  if (now < week.start) return [];
  const own = new Set(readWeek(files, slug, week.key).tasks.map(({ id }) => id));
  const runs = runsDuring(files, slug, week).filter((run) => kindOf(run).isOwnersWork && !own.has(run.taskId));
  const ranAt = new Map(runs.map(({ taskId, startedAt }) => [taskId, toIso(Math.max(toMs(startedAt), week.start))]));
  const lastWeek = runs.length > 0 ? readWeek(files, slug, addWeeks(week.key, -1)).tasks : [];
  const ran = [...ranAt.keys()].flatMap(
    (id) => lastWeek.find((task) => task.id === id) ?? findTask(files, id, slug) ?? [],
  );
  const toRun = now < week.end ? tasksOfOpenWeeks(files, slug).filter((task) => !ranAt.has(task.id)) : [];
  return [...ran, ...toRun.filter(outlivesItsWeek)]
    .filter((task) => task.week < week.key && kindOf(task).isOwnersWork)
    .map((task) => ({ task, ranAt: ranAt.get(task.id) }));
}
