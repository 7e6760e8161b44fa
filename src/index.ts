export { AweekError } from './core/errors.ts';
export {
  currentWeekKey,
  localDayOffset,
  localHour,
  localParts,
  localWallClockToUtc,
  mondayOfWeek,
  parseLocalWallClock,
} from './core/time.ts';
