// The time for which the owner is away.
import { type Static, Type } from '@sinclair/typebox';
import { Instant } from '../fields.ts';
import { toMs } from '../time/instant.ts';

/**
 * The record is kept after `until`, as a pause's is, so that a clock which jumps ahead briefly does not end it for
 * good.
 */
export const Away = Type.Object({
  since: Instant,
  until: Instant,
  /** When the owner was told what they had missed. */
  summarisedAt: Type.Optional(Instant),
});
export type Away = Static<typeof Away>;

/** When the owner is back. Undefined unless they are away. */
export const awayUntil = (away: Away | undefined, now: number): number | undefined =>
  away && now < toMs(away.until) ? toMs(away.until) : undefined;

export const isAway = (away: Away | undefined, now: number): boolean => awayUntil(away, now) !== undefined;

/**
 * True until the summary for the owner's return is sent. Until then, missed tasks get no notifications of their own.
 */
export const owesSummary = (away: Away | undefined, now: number): boolean =>
  away !== undefined && !(away.summarisedAt && toMs(away.summarisedAt) <= now);
