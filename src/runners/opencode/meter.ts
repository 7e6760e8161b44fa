// What an OpenCode run has spent. Each step of each session reports its own counts, once its tools have ended.
import { type Amounts, countedTokens, type Usage } from '../../core/usage.ts';
import { amounts, byModel, countOf, type Meter } from '../tally.ts';
import type { StepFinishPart } from './protocol.ts';

const CHARACTERS_PER_TOKEN = 4;

export class OpenCodeMeter implements Meter {
  #total: Usage[] = [];
  /** The model of each step that the model has begun to answer and that has no counts yet, by session. */
  readonly #open = new Map<string, string>();
  readonly #previous = new Map<string, Amounts>();
  #latest: Amounts;

  /** A first step has no step before it, so its estimate comes from the length of what was sent. */
  constructor(charactersSent: number) {
    this.#latest = { ...amounts(() => 0), input: Math.ceil(charactersSent / CHARACTERS_PER_TOKEN) };
  }

  open(session: string, model: string): void {
    this.#estimate(session);
    this.#open.set(session, model);
  }

  close({ sessionID: session, tokens = {}, cost = 0 }: StepFinishPart): void {
    const model = this.#open.get(session);
    const step: Amounts = {
      input: countOf(tokens.input),
      output: countOf(tokens.output),
      reasoning: countOf(tokens.reasoning),
      cacheWrite: countOf(tokens.cache?.write),
      cacheRead: countOf(tokens.cache?.read),
      costUsd: Math.max(0, cost),
    };
    if (model === undefined || countedTokens(step) === 0) {
      this.#estimate(session);
      return;
    }
    this.#open.delete(session);
    this.#previous.set(session, step);
    this.#latest = step;
    this.#add({ model, ...step });
  }

  /** Call once the server has gone. */
  estimateOpenSteps(): void {
    for (const session of this.#open.keys()) this.#estimate(session);
  }

  total(): Usage[] {
    return this.#total;
  }

  inProgress(): Usage[] {
    return [...this.#open].map(([session, model]) => this.#likeBefore(session, model));
  }

  #estimate(session: string): void {
    const model = this.#open.get(session);
    this.#open.delete(session);
    if (model !== undefined) this.#add(this.#likeBefore(session, model));
  }

  #likeBefore(session: string, model: string): Usage {
    return { model, ...(this.#previous.get(session) ?? this.#latest), estimated: true };
  }

  #add(step: Usage): void {
    this.#total = byModel([...this.#total, step]);
  }
}
