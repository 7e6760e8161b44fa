import { upcomingTasks } from '../../core/recurrence/routine.ts';
import type { Task } from '../../core/task/task.ts';
import { weekAt, weekSpan } from '../../core/time/time.ts';
import type { Files } from '../files.ts';
import { readRoutines } from './routines.ts';
import { readWeek } from './tasks.ts';

/** An agent's week from all three sources, with the occurrences of its routines that are still to come. */
export function tasksOfWeek(files: Files, slug: string, week: string, timeZone: string, now: number): Task[] {
  const { tasks } = readWeek(files, slug, week);
  const routines = readRoutines(files, slug);
  if (routines.length === 0) return [...tasks];
  const current = weekAt(now, timeZone);
  const span = current.key === week ? current : weekSpan(week, timeZone);
  const stored = new Set(tasks.map(({ id }) => id));
  return [
    ...tasks,
    ...routines.flatMap((routine) => upcomingTasks(routine, timeZone, span)).filter(({ id }) => !stored.has(id)),
  ];
}
