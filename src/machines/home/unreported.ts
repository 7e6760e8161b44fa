// What to charge for the steps that a machine was allowed, if it is cut off before it has said what they cost.
import type { Flight } from '../../core/budget/reservations.ts';
import { countedTokens, sumUsage, type Usage } from '../../core/budget/usage.ts';
import type { RunEvent } from '../../run/spec.ts';

type UsageEvent = Extract<RunEvent, { type: 'usage' }>;

const CHARACTERS_A_TOKEN = 4;

export class Unreported {
  #last: UsageEvent = { type: 'usage', total: [] };
  #flight: Flight = { moving: 0, calling: 0, largest: { tokens: 0, usd: 0 } };
  readonly #promptTokens: number;

  /** No step is smaller than the prompt. */
  constructor(prompt: string) {
    this.#promptTokens = Math.ceil(prompt.length / CHARACTERS_A_TOKEN);
  }

  follow(usage: UsageEvent): void {
    this.#last = usage;
  }

  allow(flight: Flight, granted: number): void {
    this.#flight = { ...flight, moving: flight.moving + granted };
  }

  /** Undefined if the machine's own last figures are no lower. */
  estimate(model: string | undefined): UsageEvent | undefined {
    const { total, ifCut = total } = this.#last;
    const { moving, largest } = this.#flight;
    const guess: Usage = {
      ...sumUsage([]),
      model: total[0]?.model ?? model ?? 'unknown',
      input: Math.ceil(moving * Math.max(largest.tokens, this.#promptTokens)),
      costUsd: Math.max(0, moving * largest.usd),
      estimated: true,
    };
    const [first, ...others] = total;
    const withGuess = first ? [{ ...guess, ...sumUsage([first, guess]) }, ...others] : [guess];
    const isHigher = countedTokens(sumUsage(withGuess)) > countedTokens(sumUsage(ifCut));
    return isHigher ? { type: 'usage', total, ifCut: withGuess } : undefined;
  }
}
