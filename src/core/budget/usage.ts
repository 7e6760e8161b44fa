import { type Static, Type } from '@sinclair/typebox';
import { Count } from '../fields.ts';

/** What one model was sent and gave back. `input` excludes the cache counts; `output` excludes `reasoning`. */
export const Usage = Type.Object({
  model: Type.String(),
  input: Count,
  output: Count,
  reasoning: Count,
  cacheWrite: Count,
  cacheRead: Count,
  costUsd: Type.Number({ minimum: 0 }),
  /** Holds a step whose usage could not be read and was estimated. */
  estimated: Type.Optional(Type.Boolean()),
});
export type Usage = Static<typeof Usage>;

export const USAGE_AMOUNTS = ['input', 'output', 'reasoning', 'cacheWrite', 'cacheRead', 'costUsd'] as const;
export type Amounts = Pick<Usage, (typeof USAGE_AMOUNTS)[number]>;

/** What a budget counts of some usage. */
export interface Spend {
  tokens: number;
  usd: number;
}

export function sumUsage(entries: readonly Amounts[]): Amounts {
  const total: Amounts = { input: 0, output: 0, reasoning: 0, cacheWrite: 0, cacheRead: 0, costUsd: 0 };
  // Spelt out, because every budget and report comes through here and a loop over the names is far slower.
  for (const entry of entries) {
    total.input += entry.input;
    total.output += entry.output;
    total.reasoning += entry.reasoning;
    total.cacheWrite += entry.cacheWrite;
    total.cacheRead += entry.cacheRead;
    total.costUsd += entry.costUsd;
  }
  return total;
}

/** What a budget counts. Cache reads count a tenth, which is about how they are priced. */
export function countedTokens(usage: Amounts): number {
  return usage.input + usage.output + usage.reasoning + usage.cacheWrite + Math.round(usage.cacheRead / 10);
}

/** `950`, `12.5k`, `2M` */
export function formatTokens(tokens: number): string {
  if (tokens < 1000) return String(tokens);
  return tokens < 999_950 ? `${Number((tokens / 1000).toFixed(1))}k` : `${Number((tokens / 1e6).toFixed(2))}M`;
}

export function formatUsd(dollars: number): string {
  return `$${dollars.toFixed(2)}`;
}
