// Days as people type them.
import { Temporal } from 'temporal-polyfill';
import { MONTHS, monthOf, weekdayOf } from '../text/typed-text.ts';
import { inDigits } from './typed-length.ts';

/** Words that were understood and still name no one time. The message goes on from a quotation of what was typed. */
export class Unclear extends Error {
  readonly hint: string;

  constructor(cause: string, hint: string) {
    super(cause);
    this.hint = hint;
  }
}

interface Named {
  year?: number;
  month?: number;
  day: number;
}

const OFFSETS: Record<string, number[]> = {
  '': [0, 1],
  today: [0],
  tomorrow: [1],
  'day after tomorrow': [2],
  'the day after tomorrow': [2],
};
const MONTH_FIRST = /^(?<month>[a-z]+)\.? (?:the )?(?<day>\d\d?)(?:st|nd|rd|th)?(?: (?<year>20\d\d))?$/;
const DAY_FIRST = /^(?:the )?(?<day>\d\d?)(?:st|nd|rd|th|\.)? (?:of )?(?<month>[a-z]+)\.?(?: (?<year>20\d\d))?$/;
const IN_DIGITS = /^(\d\d?)(?:\/|[.-](?=\d\d?[.-]))(\d\d?)(?:[/.-](\d\d|\d{4}))?$/;
/** February 29 can be this many years away. */
const LONGEST_WAIT_YEARS = 8;

const monthName = (month: number): string => (MONTHS[month - 1] ?? '').replace(/^./, (first) => first.toUpperCase());

/** `28/12` and `12/28` can each be read in one way only. */
function readDigits(words: string): Named | undefined {
  const [, first, second, year] = IN_DIGITS.exec(words) ?? [];
  const [one, other] = [Number(first), Number(second)];
  if (one !== other && monthName(one) && monthName(other))
    throw new Unclear(
      `is ambiguous: it can mean ${monthName(one)} ${other} or ${monthName(other)} ${one}`,
      `Name the month, as in "${monthName(one).slice(0, 3)} ${other}" or "${monthName(other).slice(0, 3)} ${one}".`,
    );
  // Any of three short numbers may be the year.
  if (!first || year?.length === 2) return undefined;
  return { year: year ? Number(year) : undefined, month: Math.min(one, other), day: Math.max(one, other) };
}

function readDate(words: string): Named | undefined {
  const iso = /^(\d{4})-(\d\d?)-(\d\d?)$/.exec(words.replaceAll('/', '-'));
  if (iso) return { year: Number(iso[1]), month: Number(iso[2]), day: Number(iso[3]) };
  const nth = /^(?:the )?(\d\d?)(?:st|nd|rd|th)$/.exec(words);
  if (nth) return { day: Number(nth[1]) };
  const { year, month = '', day } = (MONTH_FIRST.exec(words) ?? DAY_FIRST.exec(words))?.groups ?? {};
  if (!monthOf(month)) return readDigits(words);
  return { year: year ? Number(year) : undefined, month: monthOf(month), day: Number(day) };
}

/** A date that leaves out its year or its month is the first such from today on. */
function onCalendar({ year, month, day }: Named, today: Temporal.PlainDate): Temporal.PlainDate {
  const from = new Temporal.PlainDate(year ?? today.year, 1, 1);
  for (let months = 0; months < 12 * (year === undefined ? LONGEST_WAIT_YEARS + 1 : 1); months++) {
    const first = from.add({ months });
    if ((month ?? first.month) !== first.month || day < 1 || day > first.daysInMonth) continue;
    const date = first.with({ day });
    if (year !== undefined || Temporal.PlainDate.compare(date, today) >= 0) return date;
  }
  throw new Unclear('is not on the calendar', 'Check the day and the month.');
}

/** `dec 28`, `mon 28 december 2026`, `the 5th`, `2026-12-28` */
function dateMeant(words: string, today: Temporal.PlainDate): Temporal.PlainDate | undefined {
  const [first = '', ...rest] = words.split(' ');
  const weekday = weekdayOf(first);
  const named = readDate(weekday ? rest.join(' ') : words);
  const date = named && onCalendar(named, today);
  if (!date || !weekday || date.dayOfWeek === weekday) return date;
  throw new Unclear(`names a weekday that ${date} is not`, 'Correct the weekday or the date, or add the year.');
}

/** The dates that tidied words can mean, nearest first. None if they name no day. */
export function daysMeant(typed: string, today: Temporal.PlainDate): Temporal.PlainDate[] {
  const words = typed.replace(/^on /, '');
  const after = (...offsets: number[]): Temporal.PlainDate[] => offsets.map((days) => today.add({ days }));
  if (Object.hasOwn(OFFSETS, words)) return after(...(OFFSETS[words] ?? []));

  const [, count, unit] = /^in (\d{1,3}) (day|week|month)s?$/.exec(inDigits(words)) ?? [];
  if (unit) return [today.add({ [`${unit}s`]: Number(count) })];

  const [, before, name = '', later] = /^(?:(this|next) )?([a-z]+)(?: (this|next) week)?$/.exec(words) ?? [];
  const weekday = words === 'next week' ? 1 : weekdayOf(name);
  if (weekday && !(before && later)) {
    const [which, inThisWeek] = [before ?? later, weekday - today.dayOfWeek];
    return which ? after(inThisWeek + (which === 'next' ? 7 : 0)) : after(inThisWeek, inThisWeek + 7);
  }
  const date = dateMeant(words, today);
  return date ? [date] : [];
}
