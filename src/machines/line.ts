// Messages between home and a machine: each once and in order, whatever becomes of a connection in between.

import { setTimeout as pause } from 'node:timers/promises';
import { AweekError } from '../core/errors.ts';
import { SECOND } from '../core/time/instant.ts';
import { parseObject } from '../process/output.ts';
import { type Database, MAX_MESSAGE_BYTES } from './database.ts';
import type { Ticket } from './protocol.ts';

const RETRY_MS = 250;
const BATCH = 5;

const SEND = `WITH sent AS (INSERT INTO aweek.messages (mailbox, number, body) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING)
  SELECT pg_notify($4, $1)`;
/** The last message that was taken stays, to show that the database has lost none. */
const RECEIVE = `WITH taken AS (DELETE FROM aweek.messages WHERE mailbox = $1 AND number < $2)
  SELECT number, CASE WHEN number > $2 THEN body ELSE '' END AS body FROM aweek.messages
  WHERE mailbox = $1 AND number >= $2 ORDER BY number LIMIT ${BATCH}`;
const CLEAR = `DELETE FROM aweek.messages WHERE split_part(mailbox, '/', 1) NOT IN (
  SELECT split_part(mailbox, '/', 1) FROM aweek.messages
  WHERE sent_at > now() - interval '1 hour' AND split_part(mailbox, '/', 1) <> $1)`;

type Side = 'home' | 'machine';

export const channelOf = (machine: string): string => `aweek-${machine}`.slice(0, 63);

/** A run has two, so that its signs of life never queue behind its work. */
export class Line {
  readonly #database: Database;
  readonly #closed: AbortSignal;
  readonly #theirChannel: string;
  readonly #ours: string;
  readonly #theirs: string;
  #sent = 0;
  #sending: Promise<void> = Promise.resolve();

  constructor(database: Database, ticket: Ticket, at: { side: Side; name: 'work' | 'lease'; closed: AbortSignal }) {
    const isHome = at.side === 'home';
    this.#database = database;
    this.#closed = at.closed;
    this.#theirChannel = isHome ? channelOf(ticket.machine) : ticket.line;
    this.#ours = `${ticket.line}/${at.name}/${at.side}`;
    this.#theirs = `${ticket.line}/${at.name}/${isHome ? 'machine' : 'home'}`;
  }

  /** Resolves once the database has the message, or the line is closed. */
  send(message: object): Promise<void> {
    const body = JSON.stringify(message);
    if (Buffer.byteLength(body) > MAX_MESSAGE_BYTES)
      throw new AweekError('ETOO_LARGE', 'A message between the machines is over the limit of 16 MiB.', '');
    const values = [this.#theirs, ++this.#sent, body, this.#theirChannel];
    this.#sending = this.#sending.then(async () => {
      while (!this.#closed.aborted && !(await this.#database.query(SEND, values).catch(() => undefined)))
        await pause(RETRY_MS);
    });
    return this.#sending;
  }

  /**
   * Ends when the line is closed. A message that is no JSON object comes as `undefined`. A database that crashes loses its
   * messages, and nothing comes after that, so the run's lease runs out.
   */
  async *received(): AsyncGenerator<unknown> {
    for (let last = 0; !this.#closed.aborted; ) {
      const rung = this.#database.nextRing(this.#ours, SECOND, this.#closed);
      const rows = await this.#database
        .query<{ number: number; body: string }>(RECEIVE, [this.#ours, last])
        .catch(() => []);
      const first = Math.max(1, last);
      const unbroken = rows.filter(({ number }, at) => number === first + at);
      for (const { number, body } of unbroken) {
        if (number <= last || this.#closed.aborted) continue;
        last = number;
        yield parseObject(body);
      }
      if (unbroken.length < BATCH) await rung;
    }
  }
}

/** Removes what is left of one run's messages, and those of any run that has been silent for an hour. */
export async function clearMessages(database: Database, { line }: Ticket): Promise<void> {
  await database.query(CLEAR, [line]);
}
