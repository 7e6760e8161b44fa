import type { TaskView } from '../api-types.ts';
import { localTime } from '../time/local.ts';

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

/** The tasks that a crowded place shows, in their own order. Those that run or need the owner get its room first. */
export function mostTelling(tasks: readonly TaskView[], room: number): TaskView[] {
  const urgency = (task: TaskView): number => Number(URGENT.includes(task.status));
  const chosen = new Set(tasks.toSorted((a, b) => urgency(b) - urgency(a)).slice(0, room));
  return tasks.filter((task) => chosen.has(task));
}
