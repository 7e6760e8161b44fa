// Token counts, which both versions of OpenCode give in one shape.
import type { Amounts } from '../../core/budget/usage.ts';
import { countOf } from '../tally.ts';

export interface Spent {
  cost?: number;
  tokens?: { input?: number; output?: number; reasoning?: number; cache?: { read?: number; write?: number } };
}

export function amountsOf({ tokens = {}, cost = 0 }: Spent): Amounts {
  return {
    input: countOf(tokens.input),
    output: countOf(tokens.output),
    reasoning: countOf(tokens.reasoning),
    cacheWrite: countOf(tokens.cache?.write),
    cacheRead: countOf(tokens.cache?.read),
    costUsd: Math.max(0, cost),
  };
}
