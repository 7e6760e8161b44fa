// One time as people type it. Every word must be understood, which is why no library does this: see docs/times.md.
import { Temporal } from 'temporal-polyfill';
import { invalidInput } from '../errors.ts';
import { clip } from '../text/text.ts';
import { type Clock, readClock, tidy } from '../text/typed-text.ts';
import { CLOCK, foldClockWords } from './clock-words.ts';
import { clockInPart, DAY_PART, type DayPart, USUAL_CLOCK } from './day-parts.ts';
import { SECOND } from './instant.ts';
import { localDate, localWallClockToUtc, parseLocalWallClock } from './time.ts';
import { daysMeant, Unclear } from './typed-day.ts';
import { readLength } from './typed-length.ts';

const HINT = 'Write something like "mon 9am", "Dec 28 2pm", "in 1h30m" or "2026-12-28 09:00".';
const TIMESTAMP = /^\d{4}-\d\d-\d\d[t ]\d\d:\d\d(:\d\d(\.\d+)?)?(z|[+-]\d\d(:?\d\d)?)?$/;
const PART = new RegExp(`(?:^| )(?:(this) |in the |at )?(${DAY_PART})(?= |$)`);

/** A time, or the days that the words can mean, nearest first, if they give no time of day. */
type Meaning = { at: number } | { days: Temporal.PlainDate[] };

interface Reading {
  days: Temporal.PlainDate[];
  clock?: string;
}

/** A number may be the hour or the day of the month, so each is tried as the hour. One at either end is likelier. */
function readWords(words: string, today: Temporal.PlainDate): Reading {
  const days = daysMeant(words, today);
  if (days.length > 0) return { days };
  const clocks = [...words.matchAll(new RegExp(CLOCK, 'g'))].filter(([, clock = '']) => readClock(clock));
  const atEnds = clocks.filter(({ 0: whole, index }) => index === 0 || index + whole.length === words.length);
  for (const matches of [atEnds, clocks]) {
    const [reading, other] = matches
      .map(({ 0: whole, 1: clock, index }) => {
        const rest = words.slice(0, index) + words.slice(index + whole.length);
        return { clock, days: daysMeant(rest.trim(), today) };
      })
      .filter((each) => each.days.length > 0);
    if (other) throw new Unclear('is ambiguous: either number can be the hour', 'Put "at" before the time.');
    if (reading) return reading;
  }
  throw new Unclear('is not a day with a time', HINT);
}

function instantOn({ year, month, day }: Temporal.PlainDate, { hour, minute }: Clock, timeZone: string): number {
  return localWallClockToUtc({ year, month, day, hour, minute }, timeZone);
}

/** The first that is still to come, or else the last. */
function nextOf(days: readonly Temporal.PlainDate[], clock: Clock, timeZone: string, now: number): number {
  const instants = days.map((day) => instantOn(day, clock, timeZone));
  return instants.find((instant) => instant > now) ?? Math.max(...instants);
}

function readTimestamp(typed: string, timeZone: string): number {
  try {
    return parseLocalWallClock(typed.toUpperCase(), timeZone);
  } catch {
    throw new Unclear('is not on the calendar', HINT);
  }
}

function meaningOf(text: string, timeZone: string, now: number): Meaning {
  const typed = foldClockWords(tidy(tidy(text).replaceAll(',', ' '))).replace(/\.$/, '');
  if (typed === '') throw new Unclear('is not a day with a time', HINT);
  if (typed === 'now') return { at: now };
  if (TIMESTAMP.test(typed)) return { at: readTimestamp(typed, timeZone) };
  const [, ahead, fromNow] = /^in (.+)$|^(.+) from now$/.exec(typed) ?? [];
  const seconds = readLength(ahead ?? fromNow ?? '');
  if (seconds !== undefined) return { at: now + seconds * SECOND };

  const spelt = typed.replace(/\btonight\b/, 'this night');
  const [, isToday, part] = PART.exec(spelt) ?? [];
  const words = spelt.replace(PART, isToday ? ' today' : '').trim();
  const { days, clock: time } = readWords(words, Temporal.PlainDate.from(localDate(now, timeZone)));
  if (!part) {
    const clock = time && readClock(time);
    return clock ? { at: nextOf(days, clock, timeZone, now) } : { days };
  }
  const clock = clockInPart(part as DayPart, time);
  if (!clock) throw new Unclear(`names a time that is not in the ${part}`, 'Give the time alone, with am or pm.');
  const later = days.map((day) => day.add({ days: clock.isNextDay ? 1 : 0 }));
  return { at: nextOf(later, clock, timeZone, now) };
}

/** An error quotes the text as it was typed, and nothing that was made of it. */
function quoting<Result>(text: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw error instanceof Unclear ? invalidInput(`"${clip(text, 60)}" ${error.message}.`, error.hint) : error;
  }
}

/** A day alone means 09:00. That is a guess, so it is refused if it has passed. */
export function readTime(text: string, timeZone: string, now: number): number {
  return quoting(text, () => {
    const meaning = meaningOf(text, timeZone, now);
    if ('at' in meaning) return meaning.at;
    const at = nextOf(meaning.days, USUAL_CLOCK, timeZone, now);
    if (at > now) return at;
    throw new Unclear('has no time of day, and 09:00 on that day has passed', 'Add a time, or name a later day.');
  });
}

/** An instant, or the date as `YYYY-MM-DD` if no time of day is given. A weekday alone may be today. */
export function readDayOrTime(text: string, timeZone: string, now: number): number | string {
  const meaning = quoting(text, () => meaningOf(text, timeZone, now));
  return 'at' in meaning
    ? meaning.at
    : localDate(nextOf(meaning.days, { hour: 23, minute: 59 }, timeZone, now), timeZone);
}
