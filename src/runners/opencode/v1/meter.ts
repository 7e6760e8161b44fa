// What an OpenCode run has spent. Each step of each session reports its own counts, once its tools have ended.
import type { StepFinishPart } from '@opencode-ai/sdk/v2/types';
import type { Amounts, Usage } from '../../../core/budget/usage.ts';
import { beyond, byModel, lacksInput, larger, type Meter } from '../../tally.ts';
import { amountsOf } from '../amounts.ts';

export class OpenCodeMeter implements Meter {
  #total: Usage[] = [];
  /** The model of each step that the model has begun to answer and that has no counts yet, by session. */
  readonly #open = new Map<string, string>();
  readonly #previous = new Map<string, Amounts>();
  #latest?: Amounts;
  readonly #bySize: (session: string) => Amounts;

  /** `bySize` estimates a session's present step from the length of its conversation. */
  constructor(bySize: (session: string) => Amounts) {
    this.#bySize = bySize;
  }

  open(session: string, model: string): void {
    this.cut(session);
    this.#open.set(session, model);
  }

  close(part: StepFinishPart): void {
    const session = part.sessionID;
    const model = this.#open.get(session);
    const step = amountsOf(part);
    if (model === undefined) return;
    this.#open.delete(session);
    this.#add({ model, ...step });
    if (lacksInput(step)) {
      this.#add({
        model,
        ...beyond(larger(this.#bySize(session), this.#previous.get(session)), step),
        estimated: true,
      });
      return;
    }
    this.#previous.set(session, step);
    this.#latest = step;
  }

  /** Call once the server has gone. */
  estimateOpenSteps(): void {
    for (const session of this.#open.keys()) this.cut(session);
  }

  total(): Usage[] {
    return this.#total;
  }

  inProgress(): Usage[] {
    return [...this.#open].map(([session, model]) => this.#estimateFromLastStep(session, model));
  }

  /** The step in progress, if any, will not finish. */
  cut(session: string): void {
    const model = this.#open.get(session);
    this.#open.delete(session);
    if (model !== undefined) this.#add(this.#estimateFromLastStep(session, model));
  }

  #estimateFromLastStep(session: string, model: string): Usage {
    return { model, ...(this.#previous.get(session) ?? this.#latest ?? this.#bySize(session)), estimated: true };
  }

  #add(step: Usage): void {
    this.#total = byModel([...this.#total, step]);
  }
}
