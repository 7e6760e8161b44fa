import { type Amounts, countedTokens, sumUsage, USAGE_AMOUNTS, type Usage } from '../core/budget/usage.ts';
import type { TurnEvent } from './runner.ts';

/** One entry per model, leaving out a model that spent nothing. */
export function byModel(entries: readonly Usage[]): Usage[] {
  return [...new Set(entries.map(({ model }) => model))]
    .map((model): Usage => {
      const group = entries.filter((entry) => entry.model === model);
      return { model, ...sumUsage(group), ...(group.some((entry) => entry.estimated) && { estimated: true }) };
    })
    .filter((total) => USAGE_AMOUNTS.some((amount) => total[amount] > 0));
}

/** Amounts computed one at a time. */
export function amounts(compute: (amount: keyof Amounts) => number): Amounts {
  return Object.fromEntries(USAGE_AMOUNTS.map((amount) => [amount, compute(amount)])) as Amounts;
}

export function larger(one: Amounts, other = one): Amounts {
  return countedTokens(other) > countedTokens(one) ? other : one;
}

/** No request is empty, so such a step's provider has left out some counts or all of them. */
export const lacksInput = (step: Amounts): boolean => step.input + step.cacheWrite + step.cacheRead === 0;

/** What `whole` has beyond `part`. */
export const beyond = (whole: Amounts, part: Amounts): Amounts =>
  amounts((amount) => Math.max(0, whole[amount] - part[amount]));

/** A count as a CLI gave it, made safe to store. */
export function countOf(value: unknown): number {
  return typeof value === 'number' && value > 0 && Number.isFinite(value) ? Math.round(value) : 0;
}

export interface Meter {
  /** The steps that are over. */
  total(): Usage[];
  /** What the steps in progress would be charged if they were cut short now. */
  inProgress(): Usage[];
}

/** Turns a meter's readings into events, passing over one that is the same as the last. */
export function usageChanges(): (meter: Meter) => TurnEvent[] {
  let last = JSON.stringify({ type: 'usage', total: [] });
  return (meter) => {
    const [total, open] = [meter.total(), meter.inProgress()];
    const event: TurnEvent = { type: 'usage', total, ...(open.length > 0 && { ifCut: byModel([...total, ...open]) }) };
    const before = last;
    last = JSON.stringify(event);
    return last === before ? [] : [event];
  };
}
