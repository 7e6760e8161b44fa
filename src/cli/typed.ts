// Times, weeks and amounts as people type them.
import { Temporal } from 'temporal-polyfill';
import { type AweekError, invalidInput } from '../core/errors.ts';
import { clip } from '../core/text/text.ts';
import { readClock, tidy, weekdayOf } from '../core/text/typed-text.ts';
import { CLOCK, foldClockWords } from '../core/time/clock-words.ts';
import { toIso } from '../core/time/instant.ts';
import { checkWeek, currentWeekKey, formatLocal, parseLocalWallClock, relativeWeek } from '../core/time/time.ts';
import { readLength } from '../core/time/typed-length.ts';
import { readDayOrTime, readTime } from '../core/time/typed-time.ts';

const MAX_PORT = 65_535;

function refusal(text: string, what: string, such: string): AweekError {
  return invalidInput(`"${clip(text, 60)}" is not ${what}.`, `Write something like ${such}.`);
}

/** `500k`, `2M`, `1.5m`, `250,000`; `none` is 0. */
export function parseTokens(text: string): number {
  const typed = tidy(text);
  if (typed === 'none') return 0;
  const [, digits, unit] = /^(\d+(?:\.\d+)?|\d{1,3}(?:[,_]\d{3})+) ?([km]?)$/.exec(typed) ?? [];
  const tokens = Number(`${digits?.replace(/[,_]/g, '')}e${unit === 'm' ? 6 : unit === 'k' ? 3 : 0}`);
  // Without a unit, 2.000 is two to some people and two thousand to others.
  if (Number.isSafeInteger(tokens) && (unit || !typed.includes('.'))) return tokens;
  throw refusal(text, 'a number of tokens', '500k or 2M, or 0 for no limit');
}

/** `5`, `$12.50`; `none` is 0. */
export function parseDollars(text: string): number {
  const typed = tidy(text).replace(/^none$/, '0');
  if (/^\$?\d+(\.\d\d?)?$/.test(typed)) return Number(typed.replace('$', ''));
  throw refusal(text, 'an amount in dollars', '5 or 12.50, or 0 for no limit');
}

export function parseRuns(text: string): number {
  if (/^\d{1,9}$/.test(tidy(text))) return Number(tidy(text));
  throw refusal(text, 'a number of runs', '6 or 50');
}

export function parseHost(typed: string): string {
  const host = typed.trim().replace(/^\[(.*)\]$/, '$1');
  // Node reads an empty address as every address, which an unset shell variable must never come to mean.
  if (host === '') throw invalidInput('--host is empty.', 'Leave it out, or name an address such as 127.0.0.1.');
  return host;
}

export function parsePort(text: string): number {
  const typed = tidy(text);
  if (/^\d+$/.test(typed) && Number(typed) <= MAX_PORT) return Number(typed);
  throw refusal(text, 'a port', `3000, up to ${MAX_PORT}`);
}

/** `90s`, `10m`, `1h30m`, `2 hours`, `1d`, in seconds. */
export function parseSeconds(text: string): number {
  const seconds = readLength(tidy(text));
  if (seconds !== undefined) return seconds;
  throw refusal(text, 'a length of time', '90s, 10m or 1h30m');
}

/** `this`, `next`, `last`, `2026-W52`, or a date in the week. */
export function parseWeek(text: string, timeZone: string, now = Date.now()): string {
  const typed = tidy(text).replace(/ week$/, '');
  const relative = relativeWeek(typed, timeZone, now);
  if (relative) return relative;
  if (/^\d{4}-\d\d-\d\d$/.test(typed))
    return currentWeekKey(
      timeZone,
      parseLocalWallClock(`${parseDayOrTime(text.replace(/ week\s*$/i, ''), timeZone, now)}T12:00`, timeZone),
    );
  if (/^\d{4}-?w\d\d?$/.test(typed)) return checkWeek(typed);
  throw refusal(text, 'a week', 'this, next, last or 2026-W52');
}

/** Whether the words name a week as a whole. A date does not, since it is a time too. */
export function looksLikeWeek(text: string): boolean {
  return /^((this|next|last)( week)?|\d{4}-?w\d+)$/.test(tidy(text));
}

const span = (first: number, last: number): number[] => Array.from({ length: last - first + 1 }, (_, at) => first + at);

/** `mon-fri`, `sat`, as weekdays from 1. */
export function parseDays(text: string): number[] {
  const [first = 0, last = first, ...more] = tidy(text)
    .split(/ ?[-–] ?/)
    .map(weekdayOf);
  if (first > 0 && last >= first && more.length === 0) return span(first, last);
  throw refusal(text, 'a range of days', 'mon-fri or sat-sun');
}

/** `9-18`, `9am-6pm`: the hours from the first up to, but without, the last. */
export function parseHours(text: string): number[] {
  const ends = tidy(text)
    .split(/ ?[-–] ?/)
    .map(foldClockWords);
  const [first = -1, last = -1] = ends.map((end, index) =>
    end === '24' || (index > 0 && end === 'midnight')
      ? 24
      : CLOCK.exec(end)?.[0] === end
        ? readClock(end)?.hour
        : undefined,
  );
  if (first >= 0 && last > first && ends.length === 2) return span(first, last - 1);
  throw refusal(text, 'a range of hours', '9-18 or 9am-6pm');
}

/** `8am` as `08:00`, and `friday 4pm` as `fri 16:00`. Anything else is left for the setting to refuse. */
export function spellTimeSetting(text: string): string {
  const typed = foldClockWords(tidy(text));
  const found = CLOCK.exec(typed)?.[1];
  const clock = found && readClock(found);
  const day = typed.replace(CLOCK, '').trim();
  if (!clock || (day && !weekdayOf(day))) return text;
  return `${day.slice(0, 3)} ${Temporal.PlainTime.from(clock).toString({ smallestUnit: 'minute' })}`.trim();
}

/**
 * `mon 9am`, `Dec 28 2pm`, `17:00`, `in 1h30m`, `now`, `2026-12-28 9:00`, as a UTC instant. A bare day or clock is the
 * next such time, and a day alone means 09:00. `this mon` and `next mon` name the day in this week and in the next.
 */
export function parseTime(text: string, timeZone: string, now = Date.now()): string {
  return toIso(readTime(text, timeZone, now));
}

/** As `parseTime`, but a day alone stays a day, `YYYY-MM-DD`. */
export function parseDayOrTime(text: string, timeZone: string, now = Date.now()): string {
  const read = readDayOrTime(text, timeZone, now);
  return typeof read === 'string' ? read : toIso(read);
}

/** `Mon 2026-12-28 09:00 (Europe/Berlin)`: how a typed time is echoed. */
export function resolved(instant: string, timeZone: string): string {
  return `${formatLocal(instant, timeZone)} (${timeZone})`;
}
