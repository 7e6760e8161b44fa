// Hours that recur, such as "22:00-06:00" or "mon-fri 09:00-17:00", on the project's wall clock.

import { Temporal } from 'temporal-polyfill';
import { DAY } from '../time/instant.ts';
import { localDate, localWallClockToUtc, type Span } from '../time/time.ts';

const DAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];
/** Bounds the work for a task that is very late. */
const LONGEST_LOOK_BACK = 60 * DAY;

/** From 0 for Monday. A range may run through the weekend, as `fri-mon` does. */
function weekdaysIn(days: string): number[] {
  return days.split(',').flatMap((range) => {
    const [first = 0, last = first] = range.split('-').map((day) => DAYS.indexOf(day));
    return Array.from({ length: ((last - first + 7) % 7) + 1 }, (_, offset) => (first + offset) % 7);
  });
}

/** Each time that the hours are open, from the one that may hold `from` on. One that passes midnight belongs to the day it begins on. */
function* openings(hours: string, timeZone: string, from: number): Generator<Span, never> {
  const [, days = 'mon-sun', ...clocks] = /^(?:(\S+) )?(\d\d):(\d\d)-(\d\d):(\d\d)$/.exec(hours) ?? [];
  const [fromHour = 0, fromMinute = 0, toHour = 24, toMinute = 0] = clocks.map(Number);
  const [opens, closes] = [fromHour * 60 + fromMinute, toHour * 60 + toMinute];
  const weekdays = weekdaysIn(days);
  const at = (date: Temporal.PlainDate, minutes: number): number => {
    const { year, month, day, hour, minute } = date.toPlainDateTime().add({ minutes });
    return localWallClockToUtc({ year, month, day, hour, minute }, timeZone);
  };
  for (
    let date = Temporal.PlainDate.from(localDate(from, timeZone)).subtract({ days: 1 });
    ;
    date = date.add({ days: 1 })
  ) {
    if (weekdays.includes(date.dayOfWeek - 1))
      yield { start: at(date, opens), end: at(date, closes <= opens ? closes + 24 * 60 : closes) };
  }
}

/** A cache, since a decision asks once for each task. An entry is valid from `from` to the opening's end. */
const lastAsked = new Map<string, { from: number; opening: Span }>();

/** The opening that holds `now`, or else the next. */
function openingAt(hours: string, timeZone: string, now: number): Span {
  const key = `${hours} ${timeZone}`;
  const known = lastAsked.get(key);
  if (known && known.from <= now && now < known.opening.end) return known.opening;
  const all = openings(hours, timeZone, now);
  for (;;) {
    const { value } = all.next();
    // A daylight saving change can remove a short opening altogether.
    if (value.end <= now || value.end <= value.start) continue;
    lastAsked.set(key, { from: now, opening: value });
    return value;
  }
}

const isSet = (hours: string | undefined): hours is string => hours !== undefined && hours !== 'always';

/** When they next open. Undefined while they are open, and if there are none. */
export function closedUntil(hours: string | undefined, timeZone: string, now: number): number | undefined {
  const start = isSet(hours) ? openingAt(hours, timeZone, now).start : now;
  return start > now ? start : undefined;
}

export function isWithinHours(hours: string | undefined, timeZone: string, now: number): boolean {
  return hours !== undefined && closedUntil(hours, timeZone, now) === undefined;
}

/** How much of the span they were closed for. */
export function closedTime(hours: string | undefined, timeZone: string, span: Span): number {
  if (!isSet(hours) || span.end <= span.start) return 0;
  const start = Math.max(span.start, span.end - LONGEST_LOOK_BACK);
  let closed = span.end - start;
  for (const opening of openings(hours, timeZone, start)) {
    if (opening.start >= span.end) break;
    closed -= Math.max(0, Math.min(opening.end, span.end) - Math.max(opening.start, start));
  }
  return closed;
}

/** The parts of the span for which they are closed. */
export function closedSpans(hours: string | undefined, timeZone: string, span: Span): Span[] {
  if (!isSet(hours)) return [];
  const closed: Span[] = [];
  let start = span.start;
  for (const opening of openings(hours, timeZone, start)) {
    const end = Math.min(opening.start, span.end);
    if (start < end) closed.push({ start, end });
    start = Math.max(start, opening.end);
    if (start >= span.end) break;
  }
  return closed;
}
