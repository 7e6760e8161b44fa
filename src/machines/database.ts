// The connection to PostgreSQL. The database holds nothing that lasts, so whatever it lacks is made again.
import { EventEmitter } from 'node:events';
import { Socket } from 'node:net';
import pg from 'pg';
import { AweekError, codeOf, messageOf } from '../core/errors.ts';
import { SECOND } from '../core/time/instant.ts';

export const MAX_MESSAGE_BYTES = 16 * 1024 * 1024;
const CONNECT_TIMEOUT_MS = 5 * SECOND;
/** A sleep or a cut cable leaves a socket half open, and only a deadline shows it. */
const QUERY_TIMEOUT_MS = 8 * SECOND;
const CHECK_LISTENER_MS = 2 * SECOND;

// Messages are unlogged, which keeps code and transcripts out of the write-ahead log and so out of replicas and archives.
const TABLES = `
  SELECT pg_advisory_xact_lock(hashtext('aweek'));
  CREATE SCHEMA IF NOT EXISTS aweek;
  CREATE TABLE IF NOT EXISTS aweek.machines (
    name text PRIMARY KEY, instance text NOT NULL, seen_at timestamptz NOT NULL, facts jsonb NOT NULL
  );
  CREATE UNLOGGED TABLE IF NOT EXISTS aweek.messages (
    mailbox text, number integer, sent_at timestamptz NOT NULL DEFAULT now(),
    body text NOT NULL CHECK (octet_length(body) <= ${MAX_MESSAGE_BYTES}), PRIMARY KEY (mailbox, number)
  )`;
const NO_SUCH_TABLE = /^(42P01|3F000)$/;
/** A wrong login, no such database, or too few rights. */
const REFUSED = /^(28...|3D000|42501)$/;

/** Whether the server has answered, and waiting will not help. */
export const isRefusal = (error: unknown): boolean => REFUSED.test(codeOf(error) ?? '');

export function explainFailure(error: unknown): AweekError {
  if (error instanceof AweekError) return error;
  const cause = (messageOf(error) || codeOf(error))?.replace(/\.?$/, '.');
  return isRefusal(error)
    ? new AweekError(
        'EDATABASE',
        `The database refuses aweek: ${cause}`,
        'Fix the role or the address, and run `aweek machines connect`.',
      )
    : new AweekError(
        'EDATABASE',
        `The database cannot be reached: ${cause}`,
        'Check the server, the network and the address.',
      );
}

export class Database {
  readonly #pool: pg.Pool;
  readonly #sockets = new Set<Socket>();
  readonly #bells = new EventEmitter().setMaxListeners(0);
  #listener?: pg.PoolClient;
  #timer?: NodeJS.Timeout;
  #isClosed = false;

  constructor(url: string) {
    this.#pool = new pg.Pool({
      connectionString: url,
      application_name: 'aweek',
      max: 3,
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      query_timeout: QUERY_TIMEOUT_MS,
      stream: () => {
        const socket = new Socket().once('close', () => this.#sockets.delete(socket));
        this.#sockets.add(socket);
        return socket;
      },
    });
    // A connection that breaks is dropped, and whoever needs it next learns why.
    this.#pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
  }

  /** As pg-boss calls it. */
  executeSql(text: string, values?: unknown[]): Promise<{ rows: unknown[] }> {
    return this.#pool.query(text, values);
  }

  async query<Row extends pg.QueryResultRow>(text: string, values: unknown[] = []): Promise<Row[]> {
    try {
      return (await this.#pool.query<Row>(text, values)).rows;
    } catch (error) {
      if (!NO_SUCH_TABLE.test(codeOf(error) ?? '')) throw error;
      await this.#pool.query(TABLES);
      return (await this.#pool.query<Row>(text, values)).rows;
    }
  }

  /** From now on, each NOTIFY on the channel wakes `nextRing` for the bell that its payload names. It never rejects. */
  async listen(channel: string): Promise<void> {
    try {
      this.#listener ??= (await this.#pool.connect()).on('notification', ({ payload = '' }) =>
        this.#bells.emit(`bell ${payload}`),
      );
      await this.#listener.query(`LISTEN ${pg.escapeIdentifier(channel)}`);
    } catch {
      this.#listener?.release(true);
      this.#listener = undefined;
    }
    if (!this.#isClosed) this.#timer = setTimeout(() => void this.listen(channel), CHECK_LISTENER_MS);
  }

  ring(channel: string, bell: string): Promise<unknown> {
    return this.query('SELECT pg_notify($1, $2)', [channel, bell]);
  }

  /** Call it before the query that it is to repeat, so that no ring is missed. One may still be lost, so it waits `ms` at most. */
  nextRing(bell: string, ms: number, signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const done = (): void => {
        clearTimeout(timer);
        signal.removeEventListener('abort', done);
        this.#bells.off(`bell ${bell}`, done);
        resolve();
      };
      const timer = setTimeout(done, ms);
      signal.addEventListener('abort', done);
      this.#bells.on(`bell ${bell}`, done);
    });
  }

  /** It waits for no server, and leaves nothing that would keep the process alive. */
  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    this.#listener?.release(true);
    this.#listener = undefined;
    this.#pool.end().catch(() => {});
    for (const socket of this.#sockets) socket.unref();
  }
}
