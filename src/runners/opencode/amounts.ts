// Token counts, which both versions of OpenCode give in one shape.
import type { Amounts } from '../../core/budget/usage.ts';
import type { TurnRequest } from '../runner.ts';
import { amounts, countOf } from '../tally.ts';

const CHARACTERS_PER_TOKEN = 4;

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

export function charactersSent({ prompt, banner, identity }: TurnRequest): number {
  return prompt.length + banner.length + (identity?.systemPrompt.length ?? 0);
}

/** A first step has no step before it, so its estimate comes from the length of what was sent. */
export function firstStepEstimate(characters: number): Amounts {
  return { ...amounts(() => 0), input: Math.ceil(characters / CHARACTERS_PER_TOKEN) };
}
