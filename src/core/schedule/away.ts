// The time for which the owner is away.
import { type Static, Type } from '@sinclair/typebox';
import { Instant } from '../fields.ts';
import { toMs } from '../time/instant.ts';

/** The record outlives its end, as a pause's does, so that a clock which was ahead for a tick ends neither for good. */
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

/** Until the summary has gone out, nothing that was missed is announced by itself. */
export const owesSummary = (away: Away | undefined, now: number): boolean =>
  away !== undefined && !(away.summarisedAt && toMs(away.summarisedAt) <= now);
