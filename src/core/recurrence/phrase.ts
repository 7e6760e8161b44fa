// Everyday phrases as rules. Each step takes the words that it understands; a word that is left over is refused.

import { type Clock, DAYS, MONTHS, monthOf, NUMBERS, readClock, tidy } from '../text/typed-text.ts';
import { findContradiction, foldClockWords } from '../time/clock-words.ts';
import { clockInPart, DAY_PART, type DayPart, USUAL_CLOCK } from '../time/day-parts.ts';
import { readLength } from '../time/typed-length.ts';
import type { Rule } from './recurrence.ts';

const ORDINALS = ['first', 'second', 'third', 'fourth', 'fifth'];
const SYNONYMS: Record<string, string> = {
  each: 'every',
  other: '2',
  everyday: 'every day',
  hourly: 'every hour',
  daily: 'every day',
  nightly: 'every night',
  weekly: 'every week',
  fortnightly: 'every 2 weeks',
  fortnight: '2 weeks',
  monthly: 'every month',
  quarterly: 'every 3 months',
  yearly: 'every year',
  annually: 'every year',
  workday: 'weekday',
  workdays: 'weekday',
  ...Object.fromEntries(NUMBERS.map((word, index) => [word, String(index + 1)])),
};
const FREQUENCIES = { day: 'DAILY', week: 'WEEKLY', month: 'MONTHLY', year: 'YEARLY' };
type Period = keyof typeof FREQUENCIES;

const DAY = '(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:days?)?';
const DAY_SET = `(?:${DAY}(?: ?(?:-|to|through) ?${DAY})?|weekdays?|weekends?)`;
const MONTH = `(?:${MONTHS.flatMap((name) => [name, name.slice(0, 3)]).join('|')})`;
const NTH = `(?:${ORDINALS.join('|')}|last|\\d\\d?(?:st|nd|rd|th))`;
const CLOCK = '(?:noon|midnight|\\d\\d?(?:[:.]\\d\\d)?(?: ?[ap]m)?)';
const PLAIN_CLOCK = '(?:noon|midnight|\\d\\d?(?:[:.]\\d\\d(?: ?[ap]m)?| ?[ap]m))';
const DATE = '(\\d{4}-\\d\\d-\\d\\d)';

const MIXED_LENGTH =
  /(?<=\bevery )(?:half (?:an )?hour|\d{1,6} ?(?:h|hrs?|hours?) ?(?:and )?\d{1,6} ?(?:m|mins?|minutes?))\b/;

const synonymOf = (word: string): string => (Object.hasOwn(SYNONYMS, word) ? (SYNONYMS[word] ?? word) : word);

/** The owner's own spelling of words that have been through the steps above, for an error to quote. */
function asTyped(phrase: string, words: string): string {
  const typed = phrase.split(' ');
  const made = typed.map((word) =>
    foldClockWords(
      tidy(word)
        .replace(/[,.]$/, '')
        .replace(/[a-z]+/g, synonymOf),
    ),
  );
  const wanted = words.split(' ');
  const first = made.findIndex((each) => each.split(' ').includes(wanted[0] ?? ''));
  if (first < 0) return phrase;
  const length = wanted.findIndex((word, at) => at > 0 && made[first + at] !== word);
  return typed.slice(first, first + (length < 0 ? wanted.length : length)).join(' ');
}

/** Takes every match out of the phrase, and returns each one's groups. */
type Take = (pattern: string) => string[][];

/** Throws an Error that names the cause. */
export function ruleFromPhrase(phrase: string): Pick<Rule, 'cron' | 'rrule' | 'every'> {
  let rest = tidy(phrase.replace(/[,&]/g, ' and ').replace(/[–—]/g, '-'))
    .replace(/\.$/, '')
    .replace(/[a-z]+/g, synonymOf)
    .replaceAll('and and', 'and')
    .replace(MIXED_LENGTH, (length) => `${(readLength(length) ?? 0) / 60} minutes`)
    .replace(new RegExp(`(?<=^|\\bevery (?:\\d+ )?)(${DAY_PART})s?(?= |$)`), (word, part: string, at: number) =>
      at > 0 ? `day ${part}` : word === part ? word : `every day ${part}`,
    );
  rest = foldClockWords(rest);
  const contradiction = findContradiction(rest);
  if (contradiction)
    throw new Error(`"${asTyped(phrase, contradiction)}" is not one time of day. Put "and" between two times`);
  const take: Take = (pattern) => {
    const matcher = new RegExp(`(?<=^| )${pattern}(?= |$)`, 'g');
    const found = [...rest.matchAll(matcher)].map((match) => match.slice(1));
    rest = rest.replace(matcher, '|');
    return found;
  };
  const [[count, unit] = []] = take(
    `every (\\d+(?:\\.\\d+)?)? ?(seconds?(?! (?:${DAY}|day|week))|secs?|s|minutes?|mins?|m|hours?|hrs?|h)`,
  ).filter(onlyOne);
  const rule = unit ? withinTheDay(Number(count ?? 1), unit, take) : onCertainDays(take);
  take('(?:every|on|the|of|in|and)');
  const unknown = rest.split('|').find((words) => words.trim());
  if (unknown) throw new Error(`"${asTyped(phrase, unknown.trim())}" is not understood here`);
  if (!rule) throw new Error('it does not say how often');
  return rule;
}

function onlyOne(_: unknown, index: number): true {
  if (index > 0) throw new Error('it says the same thing in two ways');
  return true;
}

function clockOf(text = ''): Clock {
  const clock = readClock(text);
  if (!clock) throw new Error(`${text} is not a time of day`);
  return clock;
}

/** From 0 for Monday. */
function daysOf(words = ''): number[] {
  if (words.startsWith('week')) return words.startsWith('weekday') ? [0, 1, 2, 3, 4] : [5, 6];
  const named = words.match(new RegExp(DAY, 'g')) ?? [];
  const [first = 0, last = first] = named.map((name) => DAYS.findIndex((day) => day.startsWith(name.slice(0, 3))));
  return Array.from({ length: ((last - first + 7) % 7) + 1 }, (_, offset) => (first + offset) % 7);
}

const takeDays = (take: Take): number[] => take(`(${DAY_SET})`).flatMap(([words]) => daysOf(words));
const dayCode = (day: number): string => DAYS[day]?.slice(0, 2).toUpperCase() ?? '';
const nthOf = (word: string): number =>
  word === 'last' ? -1 : Number.parseInt(word, 10) || ORDINALS.indexOf(word) + 1;
const distinct = <Item>(items: Item[]): Item[] => [...new Set(items)];

/** `every 30 minutes`, `every hour on weekdays from 9 to 17` */
function withinTheDay(count: number, unit: string, take: Take): Rule {
  const [window] = take(`(?:from|between) (${CLOCK}) (?:to|and|until) (${CLOCK})`).filter(onlyOne);
  const days = takeDays(take);
  if (!window && days.length === 0) return { every: `${count}${unit[0]}` };
  const [from, to] = (window ?? ['0', '0']).map(clockOf) as [Clock, Clock];
  const end = to.hour || 24;
  if (from.minute || to.minute || from.hour >= end)
    throw new Error('its hours must be whole and in order, such as "from 9 to 17" or "from 9am to 5pm"');
  const weekdays = distinct(days.map((day) => (day + 1) % 7)).join(',') || '*';
  const hours = window ? `${from.hour}-${end - 1}` : '*';
  if (unit[0] === 'h' && Number.isInteger(count)) return { cron: `0 ${hours}/${count} * * ${weekdays}` };
  if (unit[0] === 'm' && Number.isInteger(count) && 60 % count === 0)
    return { cron: `*/${count} ${hours} * * ${weekdays}` };
  throw new Error('on certain days or hours, the step must be whole hours, or minutes that divide an hour');
}

/** `at 7 in the evening`, `morning and evening` */
function clocksIn(parts: readonly DayPart[], times: readonly string[]): (Clock & { isNextDay?: boolean })[] {
  const [part] = parts;
  if (!part) return times.length > 0 ? times.map(clockOf) : [USUAL_CLOCK];
  if (times.length === 0) return parts.flatMap((each) => clockInPart(each) ?? []);
  if (parts.length > 1) throw new Error('it has times in two parts of the day. Give the times alone, with am or pm');
  return times.map((time) => {
    const clock = clockInPart(part, time);
    if (!clock) throw new Error(`it names a time that is not in the ${part}`);
    return clock;
  });
}

function takeTimes(take: Take): { BYHOUR: number[]; BYMINUTE: number[]; isNextDay: boolean } {
  const parts = take(`(?:in the |at )?(${DAY_PART})s?`).flat() as DayPart[];
  const typed = [...take(`at (${CLOCK}(?: and (?:at )?${CLOCK})*)`), ...take(`(${PLAIN_CLOCK})`)];
  const clocks = clocksIn(
    parts,
    typed.flatMap(([list = '']) => list.split(/ and (?:at )?/)),
  );
  const [BYHOUR, BYMINUTE] = [distinct(clocks.map(({ hour }) => hour)), distinct(clocks.map(({ minute }) => minute))];
  if (BYHOUR.length * BYMINUTE.length !== distinct(clocks.map(({ hour, minute }) => hour * 60 + minute)).length)
    throw new Error('its times must share their minutes, as 9:30 and 17:30 do. Add a routine for each');
  return { BYHOUR, BYMINUTE, isNextDay: clocks.some(({ isNextDay }) => isNextDay) };
}

/** `first monday`, `last weekday`, `the 1st and 15th`, `march 3` */
function takePlaceInMonth(take: Take): Record<'BYMONTH' | 'BYMONTHDAY' | 'BYDAY' | 'BYSETPOS', (string | number)[]> {
  const nths = take(`(${NTH}(?: and (?:the )?${NTH})*) (${DAY}|weekday)`).filter(onlyOne);
  const [[which = '', day = ''] = []] = nths;
  const places = which ? which.split(/ and (?:the )?/).map(nthOf) : [];
  const dates = [
    ...take(`(${MONTH}) (\\d\\d?)(?:st|nd|rd|th)?`),
    ...take(`(\\d\\d?) (${MONTH})`).map((groups) => groups.toReversed()),
  ].filter(onlyOne);
  const monthDays = [...dates.map(([, number]) => number), ...take(`(${NTH})(?: day)?`).flat()];
  if (day && monthDays.length > 0) throw new Error('it names both a weekday and a date');
  const codes = day ? daysOf(day).map(dayCode) : [];
  return {
    BYMONTH: [...dates, ...take(`(${MONTH})`)].map(([name = '']) => monthOf(name)),
    BYMONTHDAY: monthDays.map((word = '') => nthOf(word)),
    BYDAY: day === 'weekday' ? codes : places.map((place) => `${place}${codes}`),
    BYSETPOS: day === 'weekday' ? places : [],
  };
}

/** `every weekday at 9`, `every other friday until 2027-06-30`, `first monday of the month` */
function onCertainDays(take: Take): Rule | undefined {
  const [[UNTIL] = []] = take(`until ${DATE}`).filter(onlyOne);
  const [[start] = []] = take(`(?:starting(?: on)?|from) ${DATE}`).filter(onlyOne);
  const [[COUNT] = []] = take('(?:for )?(\\d+) times').filter(onlyOne);
  const { isNextDay, ...times } = takeTimes(take);
  const [[stated, named] = []] = [
    ...take('every (?:(\\d+) )?(day|week|month|year)s?'),
    ...take('(?:of|in) (?:the|a) ()(month)'),
    ...take(`every (\\d+)(?= ${DAY_SET}(?: |$))`).map(([weeks = '']) => [weeks, 'week']),
  ].filter(onlyOne);
  const place = takePlaceInMonth(take);
  const days = takeDays(take).map(dayCode);
  const inMonth = place.BYMONTHDAY.length + place.BYDAY.length > 0;
  const implied = inMonth ? (place.BYMONTH.length > 0 ? 'year' : 'month') : days.length > 0 ? 'week' : undefined;
  const period = (named as Period | undefined) ?? implied;
  if (!period) return undefined;
  if (isNextDay && (inMonth || days.length > 0))
    throw new Error('after midnight it is the next day. Name the day on which it runs, as in "tuesday at 2am"');
  if (place.BYDAY.length > 0 && !named && place.BYMONTH.length === 0)
    throw new Error('it can mean two things. Say "of the month", or "every other" for every two weeks');
  if (inMonth && (period === 'day' || period === 'week' || days.length > 0))
    throw new Error('it mixes days of the week with days of the month');
  if (place.BYSETPOS.length > 0 && times.BYHOUR.length * times.BYMINUTE.length > 1)
    throw new Error('the nth weekday takes one time of day. Add a routine for each');
  if (days.length > 0 && (period === 'month' || period === 'year'))
    throw new Error('it does not say which. Say "first", "second" or "last" before the day');

  const parts = {
    FREQ: FREQUENCIES[period === 'year' && place.BYSETPOS.length > 0 ? 'month' : period],
    INTERVAL: stated,
    ...place,
    BYDAY: distinct([...place.BYDAY, ...days]),
    ...times,
    COUNT,
    UNTIL: UNTIL?.replaceAll('-', ''),
  };
  const given = Object.entries(parts).filter(([, value]) => value?.length);
  const rrule = given.map(([name, value]) => `${name}=${value}`).join(';');
  return { rrule: start ? `DTSTART:${start.replaceAll('-', '')}T000000 RRULE:${rrule}` : rrule };
}
