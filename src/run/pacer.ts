// Keeps count of a run's steps in flight, and holds each new one until the supervisor has room for it.
import type { Flight } from '../core/budget/reservations.ts';
import { countedTokens, type Spend, sumUsage, type Usage } from '../core/budget/usage.ts';
import type { Pace } from '../runners/runner.ts';
import type { Supervisor } from './spec.ts';

/** Polls, because another run can free budget without telling this one. */
const ASK_AGAIN_MS = 200;

export class Pacer implements Pace {
  readonly #supervisor: Pick<Supervisor, 'reserve' | 'signal'>;
  /** For each thread with an open step, whether that step is waiting for subagents. Includes held steps. */
  readonly #open = new Map<string, boolean>();
  #held: (() => void)[] = [];
  #wasRefused = false;
  #spent: Spend = { tokens: 0, usd: 0 };
  #largest: Spend = { tokens: 0, usd: 0 };
  #timer?: NodeJS.Timeout;
  #asking: Promise<void> = Promise.resolve();

  constructor(supervisor: Pick<Supervisor, 'reserve' | 'signal'>) {
    this.#supervisor = supervisor;
  }

  /** Whether the run does nothing but wait for other runs. */
  get isHeld(): boolean {
    return this.#wasRefused && this.#flight().moving === 0;
  }

  open(thread: string): void {
    if (this.#open.get(thread) === false) return;
    this.#open.set(thread, false);
    this.#askIn(0);
  }

  calling(thread: string): void {
    if (this.#open.get(thread) !== false) return;
    this.#open.set(thread, true);
    this.#askIn(0);
  }

  close(thread: string): void {
    if (this.#open.delete(thread)) this.#askIn(0);
  }

  hold(begin: () => void): void {
    this.#held.push(begin);
    this.#askIn(0);
  }

  /** Steps that are revealed together count as one large step, which errs on the safe side. */
  follow(total: readonly Usage[]): void {
    const sum = sumUsage(total);
    const [before, spent] = [this.#spent, { tokens: countedTokens(sum), usd: sum.costUsd }];
    this.#spent = spent;
    this.#largest = {
      tokens: Math.max(this.#largest.tokens, spent.tokens - before.tokens),
      usd: Math.max(this.#largest.usd, spent.usd - before.usd),
    };
  }

  /** Call once a turn's CLI has gone. It gives back all that the turn had reserved. */
  async clear(): Promise<void> {
    clearTimeout(this.#timer);
    this.#open.clear();
    this.#held = [];
    await this.#ask();
  }

  #flight(): Flight {
    const calling = [...this.#open.values()].filter(Boolean).length;
    return { moving: Math.max(0, this.#open.size - calling - this.#held.length), calling, largest: this.#largest };
  }

  #askIn(ms: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void this.#ask(), ms);
  }

  /** Requests are queued, so that each one counts the steps that the previous one released. */
  #ask(): Promise<void> {
    this.#asking = this.#asking.then(async () => {
      const { reserve, signal } = this.#supervisor;
      const wanted = signal.aborted ? 0 : this.#held.length;
      const granted = (await reserve?.(this.#flight(), wanted)) ?? wanted;
      this.#wasRefused = granted < wanted;
      for (const begin of this.#held.splice(0, granted)) begin();
      if (this.#held.length > 0 && !signal.aborted) this.#askIn(ASK_AGAIN_MS);
    });
    return this.#asking;
  }
}
