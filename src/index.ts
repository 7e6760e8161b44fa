import type { Moment } from './core/time/instant.ts';
import { currentWeekKey as weekKeyAt } from './core/time/time.ts';

export { AweekError } from './core/errors.ts';
export {
  localDayOffset,
  localHour,
  localParts,
  localWallClockToUtc,
  mondayOfWeek,
  parseLocalWallClock,
} from './core/time/time.ts';
export { type CallOptions, createAweek, type Operations, type ResultOf } from './skills/registry.ts';
export type { RunView } from './skills/runs/view.ts';
export type { TaskView } from './skills/tasks/view.ts';

/** The ISO week, such as `2026-W52`, that holds `now` in the zone. */
export function currentWeekKey(timeZone: string, now: Moment = Date.now()): string {
  return weekKeyAt(timeZone, now);
}
