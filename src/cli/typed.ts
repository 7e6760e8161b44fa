// Times, weeks and amounts as people type them.
import { Temporal } from 'temporal-polyfill';
import { type AweekError, invalidInput } from '../core/errors.ts';
import { clip } from '../core/text/text.ts';
import { DAYS, readClock, tidy } from '../core/text/typed-text.ts';
import { foldClockWords } from '../core/time/clock-words.ts';
import { SECOND, toIso } from '../core/time/instant.ts';
import {
  addWeeks,
  checkWeek,
  currentWeekKey,
  formatLocal,
  localDate,
  localWallClockToUtc,
  parseLocalWallClock,
} from '../core/time/time.ts';

const SECONDS_IN = { s: 1, m: 60, h: 3600, d: 86_400 };
const MAX_PORT = 65_535;
const CLOCK = /(?:^| )(?:at )?(noon|midnight|\d\d?(?:[:.]\d\d)?(?: ?[ap]m)?)(?= |$)/;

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

export function parsePort(text: string): number {
  const typed = tidy(text);
  if (/^\d+$/.test(typed) && Number(typed) <= MAX_PORT) return Number(typed);
  throw refusal(text, 'a port', `3000, up to ${MAX_PORT}`);
}

/** `90s`, `10m`, `2 hours`, `1d`, in seconds. */
export function parseSeconds(text: string): number {
  const [, count, unit = ''] =
    /^(\d{1,6}(?:\.\d+)?) ?(s|secs?|seconds?|m|mins?|minutes?|h|hours?|d|days?)$/.exec(tidy(text)) ?? [];
  if (!count) throw refusal(text, 'a length of time', '90s, 10m or 2h');
  return Math.round(Number(count) * SECONDS_IN[unit[0] as keyof typeof SECONDS_IN]);
}

/** `this`, `next`, `last`, `2026-W52`, or a date in the week. */
export function parseWeek(text: string, timeZone: string, now = Date.now()): string {
  const typed = tidy(text).replace(/ week$/, '');
  const offset = ['last', 'this', 'next'].indexOf(typed);
  if (offset >= 0) return addWeeks(currentWeekKey(timeZone, now), offset - 1);
  if (/^\d{4}-\d\d-\d\d$/.test(typed)) return currentWeekKey(timeZone, parseLocalWallClock(`${typed}T12:00`, timeZone));
  if (/^\d{4}-?w\d\d?$/.test(typed)) return checkWeek(typed);
  throw refusal(text, 'a week', 'this, next, last or 2026-W52');
}

/** Whether the words name a week as a whole. A date does not, since it may be a time that lacks its clock. */
export function looksLikeWeek(text: string): boolean {
  return /^((this|next|last)( week)?|\d{4}-?w\d+)$/.test(tidy(text));
}

const weekdayOf = (name: string): number => (name.length < 3 ? 0 : DAYS.findIndex((day) => day.startsWith(name)) + 1);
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

/** The dates that the words can mean, nearest first. */
function readDay(words: string, today: Temporal.PlainDate): Temporal.PlainDate[] {
  const after = (...offsets: number[]): Temporal.PlainDate[] => offsets.map((days) => today.add({ days }));
  if (words === '') return after(0, 1);
  if (words === 'today') return after(0);
  if (words === 'tomorrow') return after(1);
  const [, which, name] = /^(?:on )?(?:(this|next) )?([a-z]{3,})$/.exec(words) ?? [];
  const weekday = weekdayOf(name ?? '');
  if (weekday === 0) return [];
  const inThisWeek = weekday - today.dayOfWeek;
  return which ? after(inThisWeek + (which === 'next' ? 7 : 0)) : after(inThisWeek, inThisWeek + 7);
}

/**
 * `mon 9am`, `tomorrow 14:30`, `17:00`, `in 2h`, `now`, `2026-12-28 9:00`, as a UTC instant. A bare day or clock is the
 * next such time. `this mon` and `next mon` name the day in this week and in the next.
 */
export function parseTime(text: string, timeZone: string, now = Date.now()): string {
  const typed = foldClockWords(tidy(text).replace(/, ?/g, ' '));
  if (typed === 'now') return toIso(now);
  if (typed.startsWith('in ')) return toIso(now + parseSeconds(typed.slice(3)) * SECOND);
  if (/^\d{4}-\d\d-\d\d[t ]\d\d:\d\d(?! ?[ap]m)/.test(typed))
    return toIso(parseLocalWallClock(typed.toUpperCase(), timeZone));

  const found = CLOCK.exec(typed);
  const clock = found?.[1] && readClock(found[1]);
  const day = typed.replace(CLOCK, '').trim();
  if (clock && /^\d{4}-\d\d-\d\d$/.test(day))
    return toIso(parseLocalWallClock(`${day}T${Temporal.PlainTime.from(clock)}`, timeZone));
  const instants = clock
    ? readDay(day, Temporal.PlainDate.from(localDate(now, timeZone))).map(({ year, month, day }) =>
        localWallClockToUtc({ year, month, day, ...clock }, timeZone),
      )
    : [];
  const at = instants.find((instant) => instant > now) ?? instants.at(-1);
  if (at !== undefined) return toIso(at);
  throw refusal(text, 'a day with a time', '"mon 9am", "tomorrow 14:30", "in 2h" or "2026-12-28 09:00"');
}

/** `Mon 2026-12-28 09:00 (Europe/Berlin)`: how a typed time is echoed. */
export function resolved(instant: string, timeZone: string): string {
  return `${formatLocal(instant, timeZone)} (${timeZone})`;
}
