// What an OpenCode 2 run has spent. Each session has running totals, which leave out its subagents but include earlier
// turns and the requests that shorten a conversation. They arrive by two routes, in either order, so the highest counts.
import type { Amounts, Usage } from '../../../core/budget/usage.ts';
import { amounts, beyond, byModel, lacksInput, larger, type Meter } from '../../tally.ts';
import { amountsOf, type Spent } from '../amounts.ts';

interface SessionTally {
  id: string;
  model: string;
  /** Its totals as far as they have been charged. */
  charged: Amounts;
  /** Its totals as far as the events have told them. */
  told: Amounts;
  /** Whether the model has begun a step that has no counts yet. */
  open: boolean;
  lastStep?: Amounts;
}

export class SessionsMeter implements Meter {
  #total: Usage[] = [];
  readonly #sessions = new Map<string, SessionTally>();
  #latestStep?: Amounts;
  readonly #bySize: (session: string) => Amounts;

  /** `bySize` estimates a session's present step from the length of its conversation. */
  constructor(bySize: (session: string) => Amounts) {
    this.#bySize = bySize;
  }

  /** A session is about to call the model. What it had spent before its first call belongs to earlier turns. */
  beforeRequest(id: string, model: string, totals: Spent): void {
    const known = this.#sessions.get(id);
    if (known) this.#chargeUpTo(known, amountsOf(totals));
    const earlier = amountsOf(totals);
    this.#sessions.set(id, Object.assign(known ?? { id, charged: earlier, told: earlier, open: false }, { model }));
  }

  /** Whether the session's requests have come through `beforeRequest`. */
  knows(id: string): boolean {
    return this.#sessions.has(id);
  }

  isAnswering(id: string): boolean {
    return this.#sessions.get(id)?.open === true;
  }

  stepBegan(id: string): void {
    const session = this.#sessions.get(id);
    if (session) session.open = true;
  }

  /** A step with no count of its input was cut short or, if it has a `finish`, its provider sends none. */
  stepEnded(id: string, { finish, ...spent }: Spent & { finish?: string }): void {
    const [session, step] = [this.#sessions.get(id), amountsOf(spent)];
    if (!session) return;
    if (lacksInput(step))
      this.#estimate(session, finish ? beyond(larger(this.#bySize(id), session.lastStep), step) : undefined);
    else [session.open, session.lastStep, this.#latestStep] = [false, step, step];
    session.told = amounts((amount) => session.told[amount] + step[amount]);
    this.#chargeUpTo(session, session.told);
  }

  totalsChanged(id: string, totals: Spent): void {
    const session = this.#sessions.get(id);
    if (!session) return;
    session.told = amountsOf(totals);
    this.#chargeUpTo(session, session.told);
  }

  /** Call once the server has gone. */
  estimateOpenSteps(): void {
    for (const session of this.#sessions.values()) this.#estimate(session);
  }

  total(): Usage[] {
    return this.#total;
  }

  inProgress(): Usage[] {
    return [...this.#sessions.values()]
      .filter(({ open }) => open)
      .map((session) => this.#estimateFromLastStep(session));
  }

  #chargeUpTo(session: SessionTally, totals: Amounts): void {
    const growth = beyond(totals, session.charged);
    session.charged = amounts((amount) => session.charged[amount] + growth[amount]);
    this.#total = byModel([...this.#total, { model: session.model, ...growth }]);
  }

  #estimate(session: SessionTally, step?: Amounts): void {
    if (session.open) this.#total = byModel([...this.#total, { ...this.#estimateFromLastStep(session), ...step }]);
    session.open = false;
  }

  #estimateFromLastStep({ id, model, lastStep }: SessionTally): Usage {
    return { model, ...(lastStep ?? this.#latestStep ?? this.#bySize(id)), estimated: true };
  }
}
