// A rule as the owner gives it, checked and put into the form that is stored.
import { AweekError, invalidInput, messageOf } from '../errors.ts';
import { clip, oneLine } from '../text/text.ts';
import { DAY, fromCompact, MINUTE, toIso } from '../time/instant.ts';
import { checkTimeZone } from '../time/time.ts';
import { didYouMean } from '../validate.ts';
import { standardCron } from './cron-fields.ts';
import { ruleFromPhrase } from './phrase.ts';
import { instantOf, instantsAfter, intervalOf, type Rule, wallClockOf } from './recurrence.ts';

export const RULE_KINDS = ['when', 'cron', 'rrule', 'every'] as const;
export type GivenRule = Omit<Rule, 'start'> & { when?: string };

const HINTS = {
  when: 'Write something like "every weekday at 9", "every 30 minutes" or "first monday of the month".',
  cron: 'Write minute, hour, day, month and weekday, such as "0 9 * * 1-5".',
  rrule: 'Write something like "FREQ=WEEKLY;BYDAY=MO,TH;BYHOUR=9".',
  every: 'Write whole minutes or more, such as 30m, 2h or 1d.',
};
const LOOKS_LIKE_CRON = /^@|^([\d*][\d*,/-]* ){2}[\d*?][^ ]* [^ ]+ [^ ]/;
const NICKNAMES = ['@hourly', '@daily', '@midnight', '@weekly', '@monthly', '@yearly', '@annually'];
const TOO_OFTEN = 'a routine runs at most once a minute';

/** Refuses, with the cause, a rule that is malformed, finer than a minute, or has no instant after `now`. */
export function checkRule(given: GivenRule, projectZone: string, now: number): Rule & { when?: string } {
  const kinds = RULE_KINDS.filter((kind) => given[kind] !== undefined);
  const [kind] = kinds;
  if (!kind || kinds.length > 1) {
    const flaw = kind ? `not ${kinds.map((each) => `"${each}"`).join(' and ')} together` : 'and has none';
    throw invalidInput(`A routine needs one of "when", "cron", "rrule" and "every", ${flaw}.`, HINTS.when);
  }
  const text = oneLine((given[kind] ?? '').normalize('NFKC'));
  const ownZone = given.timeZone && checkTimeZone(given.timeZone);
  const form = kind === 'when' && LOOKS_LIKE_CRON.test(text) ? 'cron' : kind;
  try {
    const { cron, rrule, every = '' }: Rule = form === 'when' ? ruleFromPhrase(text) : { [form]: text };
    const rule: Rule = cron
      ? readCron(cron)
      : rrule
        ? readRrule(rrule, ownZone, projectZone, now)
        : readEvery(every, now);
    const timeZone = ownZone ?? rule.timeZone;
    if (instantsAfter(rule, timeZone ?? projectZone, now).next().done) throw new Error(whyNever(rule));
    return { when: kind === 'when' ? text : undefined, ...rule, timeZone };
  } catch (error) {
    const cause = messageOf(error).replace(/^CronPattern: |^Cannot create RRule: |\.$/g, '');
    const hint = error instanceof AweekError ? error.hint : HINTS[form];
    throw invalidInput(`"${clip(text, 100)}" cannot be a routine's schedule: ${cause}.`, hint);
  }
}

function whyNever({ rrule = '' }: Rule): string {
  return /UNTIL|COUNT/.test(rrule)
    ? 'it never fires, since it has no date between now and its end'
    : 'it never fires, since the calendar has no such day';
}

function readCron(text: string): Rule {
  if (NICKNAMES.includes(text.toLowerCase())) return { cron: text.toLowerCase() };
  if (text.startsWith('@')) throw new Error(`it is none of ${NICKNAMES.join(', ')}`);
  const fields = text.split(' ').length;
  if (fields === 6 || fields === 7) throw new Error(`it has ${fields} fields, so it counts seconds, and ${TOO_OFTEN}`);
  if (text.includes(':') || fields !== 5) throw new Error('a cron expression has 5 fields');
  return { cron: standardCron(text.split(' ')) };
}

const TERM = /(\d+(?:\.\d+)?) ?(weeks?|w|days?|d|hours?|hrs?|h|minutes?|mins?|m|seconds?|secs?|s)(?![a-z]) ?/g;

function readEvery(text: string, now: number): Rule {
  const typed = text.toLowerCase();
  if (!typed || typed.replace(TERM, '')) throw new Error('it is not a length of time');
  const terms = [...typed.matchAll(TERM)].map(
    ([, count, unit = '']) => Number(count) * (unit[0] === 's' ? 1000 : intervalOf(`1${unit[0]}`)),
  );
  const length = Math.round(terms.reduce((sum, term) => sum + term));
  if (length < MINUTE) throw new Error(TOO_OFTEN);
  if (length % MINUTE > 0) throw new Error('it is not a whole number of minutes');
  if (length > 366 * DAY) throw new Error('it is longer than the limit of a year');
  const unit = ['d', 'h'].find((each) => length % intervalOf(`1${each}`) === 0) ?? 'm';
  return { every: `${length / intervalOf(`1${unit}`)}${unit}`, start: toIso(now - (now % MINUTE) + length) };
}

type PartCheck = [test: (value: string) => boolean, expected: string];

const between = (low: number, high: number, list = true): PartCheck => [
  (value) =>
    (list ? value.split(',') : [value]).every(
      (each) => /^[+-]?\d+$/.test(each) && +each >= low && +each <= high && (low >= 0 || +each !== 0),
    ),
  `from ${low} to ${high}${low < 0 ? ', and not 0' : ''}`,
];
const matching = (pattern: RegExp, expected: string): PartCheck => [(value) => pattern.test(value), expected];

/** The library passes over a part that it does not know and a number that is out of range. */
const PARTS: Record<string, PartCheck> = {
  FREQ: matching(/^(DAI|WEEK|MONTH|YEAR)LY$/, `DAILY, WEEKLY, MONTHLY or YEARLY. For less, use "every": ${TOO_OFTEN}`),
  INTERVAL: between(1, 1000, false),
  COUNT: between(1, 5000, false),
  UNTIL: [(value) => fromCompact(value) > 0, 'a date such as 20270630 or 20270630T170000Z'],
  BYMONTH: between(1, 12),
  BYWEEKNO: between(-53, 53),
  BYYEARDAY: between(-366, 366),
  BYMONTHDAY: between(-31, 31),
  BYDAY: matching(/^((^|,)([+-]?[1-9]\d?)?(MO|TU|WE|TH|FR|SA|SU))+$/, 'days such as MO,FR or 1MO or -1FR'),
  BYHOUR: between(0, 23),
  BYMINUTE: between(0, 59),
  BYSECOND: matching(/^00?$/, `0, since ${TOO_OFTEN}`),
  BYSETPOS: between(-366, 366),
  WKST: matching(/^(MO|TU|WE|TH|FR|SA|SU)$/, 'a day such as MO'),
};

function checkParts(parts: string[]): void {
  const seen = new Set<string>();
  for (const part of parts) {
    const [name = '', value = ''] = part.split(/=(.*)/);
    const check = PARTS[name];
    if (!check) throw new Error(`${clip(name, 30)} is not a known part.${didYouMean(name, Object.keys(PARTS))}`);
    if (seen.has(name)) throw new Error(`it has ${name} twice`);
    if (!check[0](value)) throw new Error(`${name} is ${clip(value, 30) || 'empty'}, and must be ${check[1]}`);
    seen.add(name);
  }
  if (!seen.has('FREQ')) throw new Error('it has no FREQ');
  if (seen.has('COUNT') && seen.has('UNTIL')) throw new Error('it has both COUNT and UNTIL');
}

const DTSTART = /DTSTART(?:;VALUE=[\w-]+)?(?:;TZID="?([^:"]+)"?)?[:=](\w*)/i;
const wallText = (wallClock: number): string => toIso(wallClock).slice(0, 16);

function readRrule(text: string, ownZone: string | undefined, projectZone: string, now: number): Rule {
  const [, tzid, dtstart] = DTSTART.exec(text) ?? [];
  const parts = text.replace(DTSTART, '').toUpperCase().replace('RRULE:', '').replaceAll(' ', '').split(';');
  const rrule = parts.filter(Boolean).join(';');
  checkParts(parts.filter(Boolean));
  if (dtstart === undefined) return { rrule, start: wallText(firstMatch(rrule, ownZone ?? projectZone, now)) };

  const start = fromCompact(dtstart.toUpperCase(), '090000');
  if (!start) throw new Error('DTSTART must be a date such as 20261228 or 20261228T090000');
  const written = tzid ? checkTimeZone(tzid) : /Z$/i.test(dtstart) ? 'UTC' : undefined;
  const local = written && ownZone && written !== ownZone ? wallClockOf(instantOf(start, written), ownZone) : start;
  return { rrule, start: wallText(local), timeZone: written };
}

/** A rule without a DTSTART counts its INTERVAL and COUNT from its first match, which is at 09:00 unless it says. */
function firstMatch(rrule: string, timeZone: string, now: number): number {
  const clock = wallClockOf(now, timeZone);
  const today = clock - (clock % DAY);
  const plain = rrule.split(';').filter((part) => !/^(INTERVAL|COUNT|UNTIL)=/.test(part));
  if (!rrule.includes('BYHOUR')) plain.push('BYHOUR=9');
  return instantsAfter({ rrule: plain.join(';'), start: wallText(today) }, 'UTC', clock).next().value ?? today;
}
