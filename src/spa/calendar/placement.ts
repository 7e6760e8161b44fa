import type { TaskView } from '../api-types.ts';
import { localTime } from '../time/local.ts';

export const HOURS = Array.from({ length: 24 }, (_, hour) => hour);

export interface Placement {
  untimed: TaskView[];
  /** For each local date, its tasks in the order of their times. */
  days: Map<string, TaskView[]>;
  /** The tasks that start in one local hour. When clocks go back, both passes of the hour share it. */
  at(date: string, hour: number): TaskView[];
}

/** A task whose time lies outside the dates, as one carried over from another week, joins the untimed. */
export function place(tasks: readonly TaskView[], dates: readonly string[], timeZone: string): Placement {
  const untimed: TaskView[] = [];
  const days = new Map(dates.map((date): [string, TaskView[]] => [date, []]));
  const cells = new Map<string, TaskView[]>();
  for (const task of tasks) {
    const time = task.runAt ? localTime(task.runAt, timeZone) : undefined;
    const day = time && days.get(time.date);
    (day ?? untimed).push(task);
    if (!day) continue;
    const key = `${time.date} ${time.hour}`;
    cells.set(key, [...(cells.get(key) ?? []), task]);
  }
  return { untimed, days, at: (date, hour) => cells.get(`${date} ${hour}`) ?? [] };
}

const URGENT: readonly TaskView['status'][] = ['blocked', 'failed', 'in-progress'];

/** Lowest first: what runs or needs the owner, then any other work, then routines, then what was skipped. */
function rankOf({ status, routineId }: TaskView): number {
  if (URGENT.includes(status)) return 0;
  return status === 'skipped' ? 3 : routineId ? 2 : 1;
}

/** The tasks that a crowded place shows, in their own order. One occurrence stands for a routine that fires often. */
export function mostTelling(tasks: readonly TaskView[], room: number): TaskView[] {
  const kinds = new Map<string, TaskView>();
  for (const task of tasks.toSorted((a, b) => rankOf(a) - rankOf(b))) {
    const kind = task.routineId ?? task.id;
    if (kinds.size < room && !kinds.has(kind)) kinds.set(kind, task);
  }
  return tasks.filter((task) => kinds.get(task.routineId ?? task.id) === task);
}
