// What an OpenCode run has spent. Each step of each session reports its own counts, once its tools have ended.
import type { StepFinishPart } from '@opencode-ai/sdk/v2/types';
import { type Amounts, countedTokens, type Usage } from '../../../core/budget/usage.ts';
import { byModel, type Meter } from '../../tally.ts';
import { amountsOf, firstStepEstimate } from '../amounts.ts';

export class OpenCodeMeter implements Meter {
  #total: Usage[] = [];
  /** The model of each step that the model has begun to answer and that has no counts yet, by session. */
  readonly #open = new Map<string, string>();
  readonly #previous = new Map<string, Amounts>();
  #latest: Amounts;

  constructor(charactersSent: number) {
    this.#latest = firstStepEstimate(charactersSent);
  }

  open(session: string, model: string): void {
    this.#estimate(session);
    this.#open.set(session, model);
  }

  close(part: StepFinishPart): void {
    const session = part.sessionID;
    const model = this.#open.get(session);
    const step = amountsOf(part);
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
