import { type Amounts, sumUsage, USAGE_AMOUNTS, type Usage } from '../core/usage.ts';
import type { RunEvent } from './runner.ts';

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

/** A count as a CLI gave it, made safe to store. */
export function countOf(value: unknown): number {
  return typeof value === 'number' && value > 0 && Number.isFinite(value) ? Math.round(value) : 0;
}

/** Turns a meter's totals into events, passing over a total that is the same as the last. */
export function usageChanges(): (total: Usage[]) => RunEvent[] {
  let last = '[]';
  return (total) => {
    const before = last;
    last = JSON.stringify(total);
    return last === before ? [] : [{ type: 'usage', total }];
  };
}
