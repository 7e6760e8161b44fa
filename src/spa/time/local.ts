// Instants as the project's zone sees them. It uses Intl, since core/time/time.ts would bring in Temporal.
// A date is `YYYY-MM-DD`, and arithmetic on one is done in UTC, where every day is as long as the next.
import { DAY, HOUR, MINUTE, type Moment, momentToMs, toIso, toMs } from '../../core/time/instant.ts';

export interface LocalTime {
  date: string;
  hour: number;
  minute: number;
  /** `09:30` */
  clock: string;
}

const formats = new Map<string, Intl.DateTimeFormat>();

export function localTime(at: Moment, timeZone: string): LocalTime {
  // Swedish writes `2026-12-25 09:30`.
  const format =
    formats.get(timeZone) ?? new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'short' });
  formats.set(timeZone, format);
  const text = format.format(momentToMs(at));
  const clock = text.slice(-5);
  return { date: text.slice(0, 10), hour: Number(clock.slice(0, 2)), minute: Number(clock.slice(3)), clock };
}

const addDays = (date: string, days: number): string => toIso(toMs(date) + days * DAY).slice(0, 10);
const daysSinceMonday = (date: string): number => (new Date(date).getUTCDay() + 6) % 7;

/** The ISO week, such as `2026-W52`, that holds the date. */
export function weekOf(date: string): string {
  const thursday = addDays(date, 3 - daysSinceMonday(date));
  const year = thursday.slice(0, 4);
  const number = Math.floor((toMs(thursday) - toMs(`${year}-01-01`)) / (7 * DAY)) + 1;
  return `${year}-W${String(number).padStart(2, '0')}`;
}

export function mondayOf(week: string): string {
  const alwaysInWeekOne = `${week.slice(0, 4)}-01-04`;
  return addDays(alwaysInWeekOne, (Number(week.slice(6)) - 1) * 7 - daysSinceMonday(alwaysInWeekOne));
}

export function datesOf(week: string): string[] {
  return Array.from({ length: 7 }, (_, day) => addDays(mondayOf(week), day));
}

export function shiftWeek(week: string, weeks: number): string {
  return weekOf(addDays(mondayOf(week), weeks * 7));
}

export function formatDate(date: string, parts: Intl.DateTimeFormatOptions): string {
  return new Date(date).toLocaleDateString('en-US', { ...parts, timeZone: 'UTC' });
}

/** `Dec 21 – 27, 2026` */
export function formatWeek(week: string): string {
  const monday = toMs(mondayOf(week));
  const format = new Intl.DateTimeFormat('en-US', { dateStyle: 'medium', timeZone: 'UTC' });
  return format.formatRange(monday, monday + 6 * DAY);
}

/** `Today`, `Tomorrow`, `Mon, Dec 21`, and the year too when it is not this one. */
export function formatDay(date: string, today: string): string {
  const near = ['Yesterday', 'Today', 'Tomorrow'][(toMs(date) - toMs(today)) / DAY + 1];
  const year = date.slice(0, 4) === today.slice(0, 4) ? undefined : 'numeric';
  return near ?? formatDate(date, { weekday: 'short', month: 'short', day: 'numeric', year });
}

/** `Today 09:30` */
export function formatWhen(at: Moment, now: number, timeZone: string): string {
  const { date, clock } = localTime(at, timeZone);
  return `${formatDay(date, localTime(now, timeZone).date)} ${clock}`;
}

/** `8s`, `2m 05s`, `1h 12m` */
export function formatElapsed(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const two = (value: number): string => String(Math.floor(value) % 60).padStart(2, '0');
  if (ms < MINUTE) return `${seconds}s`;
  return ms < HOUR ? `${Math.floor(ms / MINUTE)}m ${two(seconds)}s` : `${Math.floor(ms / HOUR)}h ${two(seconds / 60)}m`;
}
