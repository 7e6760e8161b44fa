// Whether to believe the clock. One reading cannot tell a wrong clock from a machine that slept, but the next ones can:
// a clock that comes back into a stretch of time that it skipped was ahead.
import { type Static, Type } from '@sinclair/typebox';
import { Instant } from '../fields.ts';
import { DAY, HOUR, MINUTE, toIso, toMs } from '../time/instant.ts';
import { formatDuration, formatLocal } from '../time/time.ts';
import type { State } from './state.ts';

/** A clock that is wrong by less than this only delays work a little. */
export const CLOCK_SLACK = HOUR;
/** No change of zone or weekend's sleep explains a difference of more than this. */
export const FAR = 2 * DAY;
/** After a longer gap between two ticks, what cannot be undone waits for a second reading. */
const LONG_GAP = 28 * DAY;
const SECOND_READING_AFTER = 10 * MINUTE;
/** A jump that the clock has not gone back on after this long was a real sleep. */
const GAP_KEPT_FOR = 14 * DAY;
const MAX_GAPS = 20;

/** From one tick's reading to the next. */
const Jump = Type.Object({ from: Instant, to: Instant });
export type Jump = Static<typeof Jump>;

export const ClockRecord = Type.Object({
  /** The last tick's reading. */
  at: Instant,
  /** Recent stretches of time that no tick saw. */
  gaps: Type.Optional(Type.Array(Jump)),
  /** The last time that the clock went back: because it had been `ahead`, or else to a time that is behind. */
  fault: Type.Optional(Type.Object({ ...Jump.properties, ahead: Type.Boolean() })),
  /** A jump that no later reading has confirmed yet. */
  doubted: Type.Optional(Jump),
});
export type ClockRecord = Static<typeof ClockRecord>;

/** The clock was ahead for `wrongFor`, after its last right reading at `since`. */
export interface ClockReturn {
  since: number;
  wrongFor: number;
}

export interface Reading {
  record: ClockRecord;
  returned?: ClockReturn;
  /** It was behind, and has reached the reading that it went back from. */
  caughtUp?: boolean;
}

const lengthOf = ({ from, to }: Jump): number => toMs(to) - toMs(from);

/** Compares a tick's reading, `now`, with earlier ticks and with the times that are stored. */
export function assessReading(stored: ClockRecord | undefined, state: State, now: number): Reading {
  const hirings = state.agents.map(({ agent }) => toMs(agent.hiredAt));
  const reading = compareWithTicks(stored, hirings.length > 0 ? Math.max(...hirings) : now, now);
  const future = !reading.returned && !isBehind(reading.record, now) && findFutureTime(state, now, true);
  if (!future) return reading;
  // A worker or a command may have met a wrong clock that no tick did. Two ticks that agree outweigh it.
  const fault = { from: future, to: toIso(now), ahead: stored !== undefined };
  const returned = stored && { since: Math.min(now, toMs(stored.at)), wrongFor: 0 };
  return { ...reading, record: { ...reading.record, fault }, returned };
}

/** `knownAt` is a time that has surely passed, for a project that has no record of its gaps. */
function compareWithTicks(stored: ClockRecord | undefined, knownAt: number, now: number): Reading {
  const at = toIso(now);
  const unseen = (to: string): Jump[] => [{ from: toIso(knownAt), to }];
  if (!stored) return { record: { at, gaps: worthKeeping(unseen(at), now) } };
  const last = toMs(stored.at);
  const jump = { from: stored.at, to: at };
  const gaps = stored.gaps ?? [];

  const skipped = (stored.gaps ?? unseen(stored.at)).find(
    ({ from, to }) => toMs(from) - CLOCK_SLACK <= now && now < Math.min(last, toMs(to)) - CLOCK_SLACK,
  );
  if (skipped) {
    const left = [...gaps.filter(({ to }) => toMs(to) <= now), { from: skipped.from, to: at }];
    return {
      record: { at, gaps: worthKeeping(left, now), fault: { ...jump, ahead: true } },
      returned: { since: Math.min(now, toMs(skipped.from)), wrongFor: last - toMs(skipped.to) },
    };
  }
  // For as long as the clock is behind, this is the last reading that was right.
  const from = stored.fault && isBehind(stored, last) ? stored.fault.from : stored.at;
  if (now < last - FAR)
    return { record: { at, gaps, fault: { from, to: at, ahead: false }, doubted: { from, to: at } } };

  // The way back from a clock that was behind is no gap: a second such fault would look like a return into it.
  const gap = { from, to: at };
  const doubted = lengthOf(gap) > LONG_GAP ? gap : doubtedUntil(stored, now) ? stored.doubted : undefined;
  return {
    record: { at, gaps: worthKeeping([...gaps, gap], now), fault: stored.fault, doubted },
    caughtUp: isBehind(stored, last) && !isBehind(stored, now),
  };
}

/** The longest recent gaps, oldest first. */
function worthKeeping(gaps: readonly Jump[], now: number): Jump[] {
  const recent = gaps.filter((gap) => lengthOf(gap) > CLOCK_SLACK && toMs(gap.to) > now - GAP_KEPT_FOR);
  const longest = recent.toSorted((a, b) => lengthOf(b) - lengthOf(a)).slice(0, MAX_GAPS);
  return recent.filter((gap) => longest.includes(gap));
}

/** Whether the clock has gone far back, and has yet to reach the reading that it went back from. */
export function isBehind({ fault }: ClockRecord, now: number): boolean {
  return fault !== undefined && !fault.ahead && now < toMs(fault.from) - CLOCK_SLACK;
}

/** When a second reading will confirm the last jump. Undefined once that time has come. */
export function doubtedUntil({ doubted }: ClockRecord, now: number): number | undefined {
  const until = doubted ? toMs(doubted.to) + SECOND_READING_AFTER : now;
  return now < until && until - now <= SECOND_READING_AFTER ? until : undefined;
}

/**
 * The time that retention deletes by. After a long jump it stays at the earlier time until the clock has run for a day.
 */
export function trustedTime({ at, gaps = [] }: ClockRecord, now: number): number {
  const young = [...gaps, { from: at, to: toIso(now) }].filter(
    (gap) => lengthOf(gap) > FAR && toMs(gap.to) > now - DAY,
  );
  return Math.min(now, ...young.map(({ from }) => toMs(from)));
}

/** What was recorded while the clock was behind looks old, so nothing is pruned until it has had its `keptFor`. */
export function mayPrune({ fault }: ClockRecord, now: number, keptFor: number): boolean {
  if (!fault || fault.ahead) return true;
  const since = now - toMs(fault.from);
  return since < -CLOCK_SLACK || since > keptFor;
}

/** The first stored time that is far ahead of `now` and would hold work up. With `orPast`, any time that should have passed. */
export function findFutureTime({ agents, accounts }: State, now: number, orPast: boolean): string | undefined {
  const limit = toIso(now + FAR);
  const isFar = (instant: string | undefined): boolean => instant !== undefined && instant > limit;
  for (const { agent, routines, tasks } of agents) {
    const found =
      routines.find(({ mark }) => isFar(mark.at))?.mark.at ??
      tasks.find(({ notBefore }) => isFar(notBefore))?.notBefore ??
      (orPast ? [agent.toppedUpAt, tasks.find(({ endedAt }) => isFar(endedAt))?.endedAt].find(isFar) : undefined);
    if (found) return found;
  }
  return accounts.map(({ outage }) => outage?.since).find(isFar);
}

/** The record's last fault, for a notification and for the doctor. */
export function describeFault(record: ClockRecord, timeZone: string, now: number): { title: string; message: string } {
  const { from = record.at, to = record.at, ahead } = record.fault ?? {};
  const [before, after] = [formatLocal(from, timeZone), formatLocal(to, timeZone)];
  const by = formatDuration(toMs(from) - toMs(to));
  if (ahead)
    return {
      title: `The clock was ${by} ahead`,
      message: `The clock read ${before}, and went back to ${after}. aweek has corrected the times that it stored meanwhile.`,
    };
  if (isBehind(record, now))
    return {
      title: `The clock has gone back ${by}`,
      message: `The clock went back from ${before} to ${after}. Work waits ten minutes for it to be put right, and then goes by it.`,
    };
  return {
    title: `The clock was ${by} behind`,
    message: `The clock went back from ${before} to ${after}, and is right again. Whatever ran meanwhile keeps the earlier date.`,
  };
}
