// Home's end of a run's lease. It answers the machine's signs of life, and gives the run up once they have stopped.
import { setTimeout as pause } from 'node:timers/promises';
import type { Stop } from '../../core/outcome/ending.ts';
import { GIVE_UP_AFTER_MS } from '../../core/schedule/machines.ts';
import { SECOND } from '../../core/time/instant.ts';
import { conforms } from '../../core/validate.ts';
import type { Line } from '../line.ts';
import { Pulse } from '../protocol.ts';

/** A machine that has not begun by then has gone since it was last seen. It has no order, so nothing can be running. */
const BEGIN_WITHIN_MS = 12 * SECOND;
/** After this long the run is given up even if the queue says that its job is alive. */
const LONGEST_SILENCE_MS = 2 * GIVE_UP_AFTER_MS;

export class GrantedLease {
  readonly #line: Line;
  #heardAt = performance.now();
  #endsAt: number;
  hasBegun = false;

  /** After `longestSec` it is not renewed, however alive the machine is. */
  constructor(line: Line, longestSec: number) {
    this.#line = line;
    this.#endsAt = performance.now() + longestSec * SECOND;
    void this.#answer();
  }

  /** Call it before the machine is given its order. */
  begin(): void {
    this.hasBegun = true;
    this.#heardAt = performance.now();
  }

  /** The machine has `graceSec` in which to end the run and send its work home. */
  stop(stop: Stop, graceSec: number): void {
    this.#endsAt = Math.min(this.#endsAt, performance.now() + graceSec * SECOND);
    void this.#line.send({ stop });
  }

  /** Resolves once the machine can no longer be working, or at the signal. */
  async untilLost(isJobAlive: () => Promise<boolean>, signal: AbortSignal): Promise<void> {
    const silence = (): number => performance.now() - this.#heardAt;
    while (!signal.aborted) {
      await pause(SECOND, undefined, { signal }).catch(() => {});
      if (!this.hasBegun && silence() > BEGIN_WITHIN_MS) return;
      const isDead = silence() > GIVE_UP_AFTER_MS && !(await isJobAlive().catch(() => false));
      // It may have been heard from while the queue was being asked.
      if (silence() > (isDead ? GIVE_UP_AFTER_MS : LONGEST_SILENCE_MS)) return;
    }
  }

  async #answer(): Promise<void> {
    for await (const pulse of this.#line.received()) {
      if (!conforms(Pulse, pulse) || performance.now() > this.#endsAt) continue;
      this.#heardAt = performance.now();
      await this.#line.send({ beat: pulse.beat });
    }
  }
}
