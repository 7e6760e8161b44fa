// A machine's end of one run: its calls to home, and the lease without which it may not work.
import { setMaxListeners } from 'node:events';
import { AweekError, messageOf } from '../../core/errors.ts';
import type { Stop } from '../../core/outcome/ending.ts';
import { LEASE_MS } from '../../core/schedule/machines.ts';
import { SECOND } from '../../core/time/instant.ts';
import { conforms } from '../../core/validate.ts';
import type { Database } from '../database.ts';
import { Line } from '../line.ts';
import { type Answers, type Call, type Piece, Pulse, Reply, type Ticket } from '../protocol.ts';

const BEAT_EVERY_MS = 2 * SECOND;

/** By both clocks, since one stands still while the machine sleeps and the other can be set back. */
type Moment = [wall: number, steady: number];
const moment = (): Moment => [Date.now(), performance.now()];
const since = ([wall, steady]: Moment): number => Math.max(Date.now() - wall, performance.now() - steady);

type AnswerTo<Sent extends Call> = Sent['call'] extends keyof Answers ? Answers[Sent['call']] : unknown;

export class Home {
  /** Takes the pieces that home sends before its next answer. */
  onPiece: (piece: Piece) => void = () => {};
  readonly #stopper = new AbortController();
  readonly #closer = new AbortController();
  readonly #work: Line;
  readonly #lease: Line;
  readonly #beats: Moment[] = [];
  readonly #waiting = new Map<number, { resolve(answer: unknown): void; reject(error: Error): void }>();
  readonly #timer = setInterval(() => void this.#beat(), BEAT_EVERY_MS);
  readonly #machine: string;
  /** When the last sign of life that home has answered was sent. Home heard it no earlier. */
  #renewedAt = moment();
  #asked = 0;
  #trouble?: Error;

  constructor(database: Database, ticket: Ticket) {
    const closed = this.#closer.signal;
    setMaxListeners(0, closed);
    this.#machine = ticket.machine;
    this.#work = new Line(database, ticket, { side: 'machine', name: 'work', closed });
    this.#lease = new Line(database, ticket, { side: 'machine', name: 'lease', closed });
    void this.#takeReplies();
    void this.#takePulses();
  }

  /** Its reason is a `Stop`. */
  get signal(): AbortSignal {
    return this.#stopper.signal;
  }

  /** Aborted once nothing more can be sent. */
  get lost(): AbortSignal {
    return this.#closer.signal;
  }

  /** Looks at the clock itself, since a process that has been frozen may handle its input before its timers. */
  get isLost(): boolean {
    if (since(this.#renewedAt) > LEASE_MS) this.close();
    return this.#closer.signal.aborted;
  }

  /** A sign of life goes first, so that a crash of the database which loses any of the work's messages ends the lease. */
  async begin(): Promise<unknown> {
    await this.#beat();
    return this.ask({ call: 'begin' });
  }

  stop(stop: Stop): void {
    this.#stopper.abort(stop);
  }

  async tell(request: Call): Promise<void> {
    if (!this.isLost) await this.#work.send({ request });
  }

  /** Rejects if home refuses, or the lease is lost first. */
  ask<const Sent extends Call>(request: Sent): Promise<AnswerTo<Sent>> {
    return new Promise<unknown>((resolve, reject) => {
      if (this.isLost) return reject(lost());
      this.#waiting.set(++this.#asked, { resolve, reject });
      void this.#work.send({ id: this.#asked, request });
    }) as Promise<AnswerTo<Sent>>;
  }

  /** Stops the run if it has not ended, and sends nothing more. */
  close(): void {
    clearInterval(this.#timer);
    this.stop({ for: 'machine', reason: `${this.#machine} lost touch with the project.` });
    this.#closer.abort();
    for (const { reject } of this.#waiting.values()) reject(lost());
    this.#waiting.clear();
  }

  async #beat(): Promise<void> {
    if (!this.isLost) await this.#lease.send({ beat: this.#beats.push(moment()) - 1 });
  }

  async #takePulses(): Promise<void> {
    for await (const pulse of this.#lease.received()) {
      if (!conforms(Pulse, pulse) || this.isLost) continue;
      if (pulse.stop) this.stop(pulse.stop);
      this.#renewedAt = this.#beats[pulse.beat ?? -1] ?? this.#renewedAt;
    }
  }

  async #takeReplies(): Promise<void> {
    for await (const reply of this.#work.received()) {
      if (!conforms(Reply, reply) || this.isLost) continue;
      const { piece, id = 0, answer, error, stop } = reply;
      if (stop) this.stop(stop);
      try {
        if (piece && !this.#trouble) this.onPiece(piece);
      } catch (cause) {
        this.#trouble = new AweekError('ETRANSFER', messageOf(cause), '');
      }
      const trouble = error === undefined ? this.#trouble : new AweekError('EHOME', error, '');
      if (trouble) this.#waiting.get(id)?.reject(trouble);
      else this.#waiting.get(id)?.resolve(answer);
      this.#waiting.delete(id);
    }
  }
}

const lost = (): Error => new AweekError('ELEASE', 'The project can no longer be reached.', '');
