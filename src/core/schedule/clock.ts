// Whether to believe the clock. One reading cannot tell a wrong clock from a machine that slept, but the next ones can:
// a clock that comes back into a stretch of time that it skipped was ahead.
import { type Static, Type } from '@sinclair/typebox';
import { Instant } from '../fields.ts';
import { DAY, HOUR, MINUTE, toIso, toMs } from '../time/instant.ts';

/** A clock that is wrong by less than this only delays work a little. */
export const CLOCK_SLACK = HOUR;
/** No change of zone or weekend's sleep explains a difference of more than this. */
export const FAR = 2 * DAY;
/** After a longer gap between two ticks, what cannot be undone waits for a second reading. */
const LONG_GAP = 28 * DAY;
const SECOND_READING_AFTER = 10 * MINUTE;
/** A jump that has held for so long was a sleep. */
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
  /** Until then, chores and overdue work wait in case the clock is corrected. */
  doubtedUntil: Type.Optional(Instant),
});
export type ClockRecord = Static<typeof ClockRecord>;

export type ClockFinding =
  /** It was ahead. What is dated after `now` never happened then, and `since` is the last right reading. */
  | { is: 'back'; since: number }
  /** It has gone far back into time that has been lived, or has skipped a month or more. */
  | { is: 'behind' | 'far-on'; until: number }
  /** It was behind, and has passed the reading that it went back from. */
  | { is: 'caught-up' };

const lengthOf = ({ from, to }: Jump): number => toMs(to) - toMs(from);

/** The record after a tick at `now`, and what that reading shows, if anything. */
export function readClockAt(before: ClockRecord, now: number): { record: ClockRecord; finding?: ClockFinding } {
  const last = toMs(before.at);
  const at = toIso(now);
  const jump = { from: before.at, to: at };
  const gaps = before.gaps ?? [];
  const doubt = now + SECOND_READING_AFTER;
  const next = (change: Partial<ClockRecord>): ClockRecord => ({ ...before, at, doubtedUntil: undefined, ...change });

  const skipped = gaps.find(({ from, to }) => toMs(from) - CLOCK_SLACK <= now && now < toMs(to) - CLOCK_SLACK);
  if (skipped && now < last) {
    const record = next({ gaps: gaps.filter(({ to }) => toMs(to) <= now), fault: { ...jump, ahead: true } });
    return { record, finding: { is: 'back', since: Math.min(now, toMs(skipped.from)) } };
  }
  if (now < last - FAR) {
    const from = isBehind(before, last) ? (before.fault?.from ?? before.at) : before.at;
    const record = next({ fault: { from, to: at, ahead: false }, doubtedUntil: toIso(doubt) });
    return { record, finding: { is: 'behind', until: doubt } };
  }

  // The way back from a clock that was behind is no gap: a second such fault would look like a return into it.
  const caughtUp = before.fault && isBehind(before, last) && !isBehind(before, now) ? before.fault : undefined;
  const gap = { from: caughtUp?.from ?? before.at, to: at };
  if (lengthOf(gap) <= CLOCK_SLACK) {
    const doubtedUntil = isDoubted(before, now) ? before.doubtedUntil : undefined;
    const recent = before.gaps?.filter(({ to }) => toMs(to) > now - GAP_KEPT_FOR);
    return { record: next({ gaps: recent, doubtedUntil }), finding: caughtUp && { is: 'caught-up' } };
  }
  const longest = gaps.toSorted((a, b) => lengthOf(b) - lengthOf(a)).slice(0, MAX_GAPS - 1);
  const kept = [...gaps.filter((each) => longest.includes(each)), gap];
  if (lengthOf(gap) <= LONG_GAP) return { record: next({ gaps: kept }), finding: caughtUp && { is: 'caught-up' } };
  return { record: next({ gaps: kept, doubtedUntil: toIso(doubt) }), finding: { is: 'far-on', until: doubt } };
}

/** Whether the clock has gone far back, and has yet to reach the reading that it went back from. */
export function isBehind({ fault }: ClockRecord, now: number): boolean {
  return fault !== undefined && !fault.ahead && now < toMs(fault.from) - CLOCK_SLACK;
}

export function isDoubted({ doubtedUntil }: ClockRecord, now: number): boolean {
  const left = doubtedUntil ? toMs(doubtedUntil) - now : 0;
  return left > 0 && left <= SECOND_READING_AFTER;
}

/** The time to delete by. It stays where it was before a far jump until the clock has run on for a day. */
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
