// Every day, hour and week boundary comes from a named zone, never from the host.
import { Temporal } from 'temporal-polyfill';
import { invalidInput } from '../errors.ts';
import { DAY, HOUR, MINUTE, type Moment, momentToMs, SECOND } from './instant.ts';

export interface WallClock {
  year: number;
  month: number;
  day: number;
  hour: number;
  minute: number;
  second?: number;
}

/** From `start` up to, but not including, `end`. */
export interface Span {
  start: number;
  end: number;
}

export const WEEKDAYS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'] as const;

const pad = (value: number, width = 2): string => String(value).padStart(width, '0');

function zoned(at: Moment, timeZone: string): Temporal.ZonedDateTime {
  return Temporal.Instant.fromEpochMilliseconds(momentToMs(at)).toZonedDateTimeISO(timeZone);
}

/** The zone's name in its proper letter case. */
export function checkTimeZone(timeZone: string): string {
  try {
    return new Temporal.ZonedDateTime(0n, timeZone.trim()).timeZoneId;
  } catch {
    throw invalidInput(
      `"${timeZone}" is not a time zone.`,
      'Use an IANA name such as Europe/Berlin or America/New_York.',
    );
  }
}

/** `weekday` runs from 1 (Monday) to 7. */
export function localParts(at: Moment, timeZone: string): Required<WallClock> & { weekday: number } {
  const { year, month, day, hour, minute, second, dayOfWeek } = zoned(at, timeZone);
  return { year, month, day, hour, minute, second, weekday: dayOfWeek };
}

export function localHour(at: Moment, timeZone: string): number {
  return zoned(at, timeZone).hour;
}

/** `YYYY-MM-DD` */
export function localDate(at: Moment, timeZone: string): string {
  return zoned(at, timeZone).toPlainDate().toString();
}

/** `Fri 2026-12-25 09:03` */
export function formatLocal(at: Moment, timeZone: string): string {
  const { year, month, day, hour, minute, weekday } = localParts(at, timeZone);
  return `${WEEKDAYS[weekday - 1]} ${year}-${pad(month)}-${pad(day)} ${pad(hour)}:${pad(minute)}`;
}

/** Calendar days from the local day of `monday` to the local day of `at`. */
export function localDayOffset(at: Moment, monday: Moment, timeZone: string): number {
  return zoned(monday, timeZone).toPlainDate().until(zoned(at, timeZone).toPlainDate()).days;
}

/** A wall clock inside a spring-forward gap means the first instant after it; one that occurs twice, the earlier. */
export function localWallClockToUtc(wallClock: WallClock, timeZone: string): number {
  const asked = Temporal.PlainDateTime.from(wallClock, { overflow: 'reject' });
  const earlier = asked.toZonedDateTime(timeZone, { disambiguation: 'earlier' });
  const resolved = earlier.toPlainDateTime().equals(asked) ? earlier : earlier.getTimeZoneTransition('next');
  return (resolved ?? earlier).epochMilliseconds;
}

const TIME_HINT = 'Write a local time such as 2026-12-28T09:00, or an instant such as 2026-12-28T09:00:00Z.';
const DATE_AND_TIME = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(?<offset>Z|[+-]\d\d(:?\d\d)?)?$/i;

/** Reads `2026-12-28T09:00` in the zone. Text that carries its own offset keeps it. */
export function parseLocalWallClock(text: string, timeZone: string): number {
  const match = DATE_AND_TIME.exec(text.trim());
  if (!match) throw invalidInput(`"${text}" is not a date with a time.`, TIME_HINT);
  try {
    if (match.groups?.offset) return Temporal.Instant.from(match[0]).epochMilliseconds;
    const { year, month, day, hour, minute, second } = Temporal.PlainDateTime.from(match[0]);
    return localWallClockToUtc({ year, month, day, hour, minute, second }, timeZone);
  } catch {
    throw invalidInput(`"${text}" is not on the calendar.`, TIME_HINT);
  }
}

function weekKey(date: Temporal.PlainDate | Temporal.ZonedDateTime): string {
  return `${pad(date.yearOfWeek ?? date.year, 4)}-W${pad(date.weekOfYear ?? 1)}`;
}

/** The ISO week, such as `2026-W52`, that holds `now` in the zone. Keys sort as text. */
export function currentWeekKey(timeZone: string, now: Moment): string {
  return weekKey(zoned(now, timeZone));
}

function mondayDate(week: string): Temporal.PlainDate {
  const [, year, number] = /^(\d{4})-W(\d\d)$/.exec(week) ?? [];
  if (!year) throw invalidInput(`"${week}" is not a week.`, 'Write an ISO week such as 2026-W52.');
  const alwaysInWeekOne = new Temporal.PlainDate(Number(year), 1, 4);
  const monday = alwaysInWeekOne.add({ days: (Number(number) - 1) * 7 - (alwaysInWeekOne.dayOfWeek - 1) });
  if (weekKey(monday) === week) return monday;
  const last = weekKey(new Temporal.PlainDate(Number(year), 12, 28));
  throw invalidInput(`There is no week ${week}.`, `The weeks of ${year} run from ${year}-W01 to ${last}.`);
}

/** The week's key as it is stored; `2026-w5` becomes `2026-W05`. */
export function checkWeek(week: string): string {
  const tidy = week.trim().replace(/-?w(\d\d?)$/i, (_, number: string) => `-W${number.padStart(2, '0')}`);
  return weekKey(mondayDate(tidy));
}

/** The week that `last`, `this` or `next` stands for. Undefined for any other word. */
export function relativeWeek(word: string, timeZone: string, now: number): string | undefined {
  const place = ['last', 'this', 'next'].indexOf(word);
  return place < 0 ? undefined : addWeeks(currentWeekKey(timeZone, now), place - 1);
}

export function addWeeks(week: string, weeks: number): string {
  return weekKey(mondayDate(week).add({ weeks }));
}

/** The instant at which the week begins in the zone. */
export function mondayOfWeek(week: string, timeZone: string): number {
  return mondayDate(week).toZonedDateTime(timeZone).epochMilliseconds;
}

export function weekSpan(week: string, timeZone: string): Span {
  return { start: mondayOfWeek(week, timeZone), end: mondayOfWeek(addWeeks(week, 1), timeZone) };
}

export function daySpan(at: Moment, timeZone: string): Span {
  const start = zoned(at, timeZone).startOfDay();
  return { start: start.epochMilliseconds, end: start.add({ days: 1 }).startOfDay().epochMilliseconds };
}

let lastWeek: (Span & { key: string; timeZone: string }) | undefined;

/** The week that holds `now`. The last answer is kept, since a tick asks once for every agent. */
export function weekAt(now: number, timeZone: string): Span & { key: string } {
  if (lastWeek?.timeZone !== timeZone || now < lastWeek.start || now >= lastWeek.end) {
    const key = currentWeekKey(timeZone, now);
    lastWeek = { key, timeZone, ...weekSpan(key, timeZone) };
  }
  return lastWeek;
}

const UNITS = [
  { name: 's', size: SECOND, next: MINUTE, below: 90 * SECOND },
  { name: 'min', size: MINUTE, next: HOUR, below: 90 * MINUTE },
  { name: 'h', size: HOUR, next: DAY, below: 2 * DAY },
];

/** `45 s`, `12 min`, `3 h`, `2 days`. A length that someone chose, such as a limit of `150 s`, is not rounded. */
export function formatDuration(ms: number): string {
  const { name, size } = UNITS.find(
    ({ size, next, below }) => ms < below || (ms % size === 0 && ms % next !== 0 && ms < 10 * next),
  ) ?? { name: 'days', size: DAY };
  return `${Math.round(ms / size)} ${name}`;
}
