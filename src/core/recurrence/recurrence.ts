// The instants that a rule names.
import { type Static, Type } from '@sinclair/typebox';
import { Text } from '../fields.ts';
import { loadCroner, loadRRule } from '../on-demand.cjs';
import { compact, DAY, fromCompact, HOUR, MINUTE, toDate, toMs } from '../time/instant.ts';
import { localParts, localWallClockToUtc } from '../time/time.ts';

/** Exactly one of `cron`, `rrule` and `every`, as `checkRule` leaves them. */
export const Rule = Type.Object({
  cron: Type.Optional(Text(500, 'Five fields, such as "0 9 * * 1-5"')),
  rrule: Type.Optional(Text(1000, 'Such as "FREQ=MONTHLY;BYDAY=1MO;BYHOUR=9". A DTSTART line may come first')),
  every: Type.Optional(Text(40, 'Elapsed time, such as "30m", "2h" or "1d"')),
  /** What the rule counts from: a wall clock for `rrule`, an instant for `every`. */
  start: Type.Optional(Text(40)),
  timeZone: Type.Optional(Text(64, "Unset, the project's")),
});
export type Rule = Static<typeof Rule>;

/** An RRULE that names nothing for so long has ended. */
const HORIZON = 30 * 366 * DAY;
const UNITS = { w: 7 * DAY, d: DAY, h: HOUR, m: MINUTE };

/** The length of `1h30m`. */
export function intervalOf(every: string): number {
  const terms = [...every.matchAll(/(\d+)([wdhm])/g)];
  return terms.reduce((sum, [, count, unit]) => sum + Number(count) * UNITS[unit as keyof typeof UNITS], 0);
}

/** A local wall clock, as the instant at which UTC's clocks show the same. */
export function wallClockOf(at: number, timeZone: string): number {
  const { year, month, day, hour, minute, second } = localParts(at, timeZone);
  const [mo, d, h, mi, s] = [month, day, hour, minute, second].map((part) => String(part).padStart(2, '0'));
  return toMs(`${String(year).padStart(4, '0')}-${mo}-${d}T${h}:${mi}:${s}Z`);
}

export function instantOf(wallClock: number, timeZone: string): number {
  return localWallClockToUtc(localParts(wallClock, 'UTC'), timeZone);
}

/** Whether the rule names times of day, as opposed to so much time between runs. */
export function namesTimesOfDay({ cron, rrule }: Rule): boolean {
  return cron ? !/^(@hourly|(\S+ )?\S*\*)/.test(cron) : rrule !== undefined;
}

/** Every instant of the rule that is later than `after`, in order and each once. */
export function* instantsAfter(rule: Rule, timeZone: string, after: number): Generator<number, undefined> {
  const { cron, rrule, every = '', start = '' } = rule;
  const instants = cron
    ? cronInstants(cron, timeZone, after)
    : rrule
      ? rruleInstants(rrule, toMs(`${start}Z`), timeZone, after)
      : intervalInstants(intervalOf(every), toMs(start), after);
  // Several wall clocks inside a spring-forward gap mean the same instant.
  let last = after;
  for (const at of instants) {
    if (at <= last) continue;
    last = at;
    yield at;
  }
}

function* cronInstants(pattern: string, timezone: string, after: number): Generator<number> {
  const { Cron } = loadCroner();
  const cron = new Cron(pattern, { timezone, mode: '5-part', fixedTimeRule: 'no-wildcard' });
  for (let at = cron.nextRun(toDate(after)); at; at = cron.nextRun(at)) yield at.getTime();
}

function* intervalInstants(interval: number, start: number, after: number): Generator<number> {
  if (!(interval > 0 && start > 0)) throw new Error('it has no interval, or no start');
  for (let step = Math.max(0, Math.floor((after - start) / interval)); ; step++) yield start + step * interval;
}

/** Expanded as if in UTC, since in a real zone the library drops the day on which the time does not exist. */
function* rruleInstants(rrule: string, start: number, timeZone: string, after: number): Generator<number> {
  const parts = rrule.split(';');
  const until = parts.find((part) => part.startsWith('UNTIL='))?.slice(6);
  const limit = until ? fromCompact(until, '235959') : Number.POSITIVE_INFINITY;
  const end = !until || until.endsWith('Z') ? limit : instantOf(limit, timeZone);
  const { RRuleTemporal } = loadRRule();
  const rule = new RRuleTemporal({
    rruleString: `DTSTART:${compact(start)}Z\nRRULE:${parts.filter((part) => !part.startsWith('UNTIL=')).join(';')}`,
    strict: true,
    maxIterations: 1_000_000,
  });
  let from = Math.max(start, wallClockOf(after, timeZone));
  let found = from;
  for (let width = 8 * DAY; from < found + HORIZON && from < end + DAY; width = Math.min(4 * width, 366 * DAY)) {
    for (const { epochMilliseconds } of rule.between(toDate(from), toDate(from + width), true)) {
      const at = instantOf(epochMilliseconds, timeZone);
      if (at > end) return;
      found = epochMilliseconds;
      yield at;
    }
    from += width;
  }
}
