// Whether a step may begin. What a step costs is known only afterwards, so each one in flight holds a reservation.
import { type Static, Type } from '@sinclair/typebox';
import { Count } from '../fields.ts';
import type { Stop } from '../outcome/ending.ts';
import type { Spend } from './usage.ts';

/** The steps of one run whose cost is not on record yet. */
export const Flight = Type.Object({
  /** Steps that will end by themselves. */
  moving: Count,
  /** Steps that end only once their subagents have. */
  calling: Count,
  /** The run's largest step so far. It is zero before the first has ended. */
  largest: Type.Object({ tokens: Type.Number(), usd: Type.Number() }),
});
export type Flight = Static<typeof Flight>;

/** What is left of one limit, and the other runs that spend from it. */
export interface Room {
  unit: keyof Spend;
  left: number;
  others?: readonly Flight[];
}

export interface Limit extends Room {
  /** How a run ends once nothing is left. */
  stop: Stop;
}

/** `stop` is set when the run must end. */
export interface Grant {
  granted: number;
  stop?: Stop;
}

/** `stop` means that waiting would not free enough budget. */
export type StepAnswer = 'go' | 'wait' | 'stop';

const FIRST_STEP_TOKENS = 100_000;
const MIN_RESERVED_TOKENS = 50_000;
const WHOLE_CONTEXT_TOKENS = 200_000;
/** A subagent's step, or one that follows a large tool result, can be this many times the largest before it. */
const MAX_GROWTH_FACTOR = 20;
/** Past the usual context, steps grow slowly. */
const GROWTH = 1.25;
/** Dollars a token, until a step has had a price. */
const UNKNOWN_PRICE = 15 / 1e6;

/** What each step of a run holds while it is in flight. */
function reservation({ tokens, usd }: Spend): Spend {
  if (tokens === 0) return { tokens: FIRST_STEP_TOKENS, usd: FIRST_STEP_TOKENS * UNKNOWN_PRICE };
  const reserved = Math.max(
    MIN_RESERVED_TOKENS,
    Math.min(tokens * MAX_GROWTH_FACTOR, WHOLE_CONTEXT_TOKENS),
    tokens * GROWTH,
  );
  return { tokens: reserved, usd: reserved * (usd / tokens || UNKNOWN_PRICE) };
}

/**
 * Whether the run may begin one more step. It may if what is left covers all the steps in flight but one, so the limit is
 * passed by that one and the new one at most.
 */
export function mayStep(own: Flight, { unit, left, others = [] }: Room): StepAnswer {
  if (left <= 0) return 'stop';
  const steps = [own, ...others].flatMap(({ moving, calling, largest }) =>
    Array<Spend>(moving + calling).fill(largest),
  );
  const reserved = steps.map((largest) => reservation(largest)[unit]).sort((a, b) => a - b);
  if (reserved.slice(0, -1).reduce((sum, amount) => sum + amount, 0) <= left) return 'go';
  if (own.calling === 0 || [own, ...others].some(({ moving }) => moving > 0)) return 'wait';
  // Every step left is waiting for a subagent, so none will free its reservation. Count them at their likely size.
  const likely = Math.max(...steps.map((largest) => largest[unit]));
  return (steps.length - 1) * likely <= left ? 'go' : 'stop';
}

/** How many of `wanted` steps may begin under all the limits together, and the limit at which the run must stop. */
export function grantSteps<Each extends Room>(
  own: Flight,
  wanted: number,
  limits: readonly Each[],
): { granted: number; stoppedBy?: Each } {
  for (let granted = 0; granted < wanted; granted++) {
    const answers = limits.map((limit) => mayStep({ ...own, moving: own.moving + granted }, limit));
    if (answers.some((answer) => answer !== 'go')) return { granted, stoppedBy: limits[answers.indexOf('stop')] };
  }
  return { granted: wanted };
}

/** As `grantSteps`, with how the run ends if it must. */
export function grantUnder(own: Flight, wanted: number, limits: readonly Limit[]): Grant {
  const { granted, stoppedBy } = grantSteps(own, wanted, limits);
  const isCrowded = stoppedBy?.stop.for === 'budget' && stoppedBy.left > 0;
  const reason = 'What is left of the budget is taken by steps whose cost is not known yet.';
  return { granted, stop: isCrowded ? { for: 'budget', reason } : stoppedBy?.stop };
}
