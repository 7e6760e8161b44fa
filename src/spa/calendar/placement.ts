import { toMs } from '../../core/time/instant.ts';
import type { CalendarTask } from '../api-types.ts';
import { localTime } from '../time/local.ts';
import { holdOf } from '../ui/holds.ts';

export const HOURS = Array.from({ length: 24 }, (_, hour) => hour);

export interface Placement {
  untimed: CalendarTask[];
  /** For each local date, its tasks in the order of their times. */
  days: Map<string, CalendarTask[]>;
  /** The tasks that start in one local hour. When clocks go back, both passes of the hour share it. */
  at(date: string, hour: number): CalendarTask[];
}

/** A task of an earlier week lies where it ran in this one. */
export const timeOf = ({ runAt, carried }: CalendarTask): string | undefined => (carried ? carried.ranAt : runAt);

const msOf = (task: CalendarTask): number => toMs(timeOf(task) ?? '') || 0;

/** A task whose time lies outside the dates joins the untimed. */
export function place(tasks: readonly CalendarTask[], dates: readonly string[], timeZone: string): Placement {
  const untimed: CalendarTask[] = [];
  const days = new Map(dates.map((date): [string, CalendarTask[]] => [date, []]));
  const cells = new Map<string, CalendarTask[]>();
  for (const task of tasks.toSorted((a, b) => msOf(a) - msOf(b))) {
    const at = timeOf(task);
    const time = at ? localTime(at, timeZone) : undefined;
    const day = time && days.get(time.date);
    (day ?? untimed).push(task);
    if (!day) continue;
    const key = `${time.date} ${time.hour}`;
    cells.set(key, [...(cells.get(key) ?? []), task]);
  }
  return { untimed, days, at: (date, hour) => cells.get(`${date} ${hour}`) ?? [] };
}

const URGENT: readonly CalendarTask['status'][] = ['blocked', 'failed', 'in-progress'];

/** Lowest first: what runs, is held or needs the owner, then any other work, then routines, then what was skipped. */
function rankOf({ status, routineId, waitsFor }: CalendarTask): number {
  if (URGENT.includes(status) || holdOf({ waitsFor })) return 0;
  return status === 'skipped' ? 3 : routineId ? 2 : 1;
}

/** The tasks that a crowded place shows, in their own order. One occurrence stands for a routine that fires often. */
export function mostTelling(tasks: readonly CalendarTask[], room: number): CalendarTask[] {
  const kinds = new Map<string, CalendarTask>();
  for (const task of tasks.toSorted((a, b) => rankOf(a) - rankOf(b))) {
    const kind = task.routineId ?? task.id;
    if (kinds.size < room && !kinds.has(kind)) kinds.set(kind, task);
  }
  return tasks.filter((task) => kinds.get(task.routineId ?? task.id) === task);
}
