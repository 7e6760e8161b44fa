// pg-boss hands each run to its machine once, and notices when that machine has died. It never retries one.
import { PgBoss } from 'pg-boss';
import { conforms } from '../core/validate.ts';
import type { Database } from './database.ts';
import { channelOf } from './line.ts';
import { Ticket } from './protocol.ts';

export const QUEUE_BELL = 'queue';

/** A run's own limits end it, so its job's expiry is the longest that pg-boss allows. */
const JOBS = { retryLimit: 0, heartbeatSeconds: 10, expireInSeconds: 86_399, deleteAfterSeconds: 3600 };

export class Queue {
  readonly #database: Database;
  readonly #name: string;
  #boss?: Promise<PgBoss>;

  constructor(database: Database, machine: string) {
    this.#database = database;
    this.#name = machine;
  }

  /** Offering the same job again adds no second one. */
  async offer(id: string, ticket: Ticket): Promise<void> {
    await this.#use((boss) => boss.send(this.#name, ticket, { id }));
    await this.#database.ring(channelOf(this.#name), QUEUE_BELL);
  }

  async take(): Promise<{ id: string; ticket: Ticket } | undefined> {
    const [job] = await this.#use((boss) => boss.fetch(this.#name));
    if (!job) return undefined;
    if (conforms(Ticket, job.data) && job.data.machine === this.#name) return { id: job.id, ticket: job.data };
    await this.remove(job.id);
    return this.take();
  }

  async keepAlive(ids: string[]): Promise<void> {
    if (ids.length > 0) await this.#use((boss) => boss.touch(this.#name, ids));
  }

  /** pg-boss supervises only while some instance is up, so whoever asks has it done first. */
  isAlive(id: string): Promise<boolean> {
    return this.#use(async (boss) => {
      await boss.supervise(this.#name);
      return (await boss.findJobs(this.#name, { id }))[0]?.state === 'active';
    });
  }

  async remove(id: string): Promise<void> {
    await this.#use((boss) => boss.deleteJob(this.#name, id));
  }

  async close(): Promise<void> {
    const boss = this.#boss;
    this.#boss = undefined;
    await boss?.then((started) => started.stop({ graceful: false })).catch(() => {});
  }

  /** After any failure it starts over, since the database may have come back empty. */
  async #use<Result>(work: (boss: PgBoss) => Promise<Result>): Promise<Result> {
    try {
      this.#boss ??= this.#start();
      return await work(await this.#boss);
    } catch (error) {
      await this.close();
      throw error;
    }
  }

  async #start(): Promise<PgBoss> {
    const boss = new PgBoss({
      db: { executeSql: (text, values) => this.#database.executeSql(text, values) },
      schema: 'aweek_queue',
      supervise: false,
      schedule: false,
      registerInstance: false,
      monitorIntervalSeconds: 1,
      openTelemetry: { enabled: false },
    }).on('error', () => {});
    try {
      await boss.start();
      await boss.createQueue(this.#name, JOBS);
      return boss;
    } catch (error) {
      await boss.stop({ graceful: false });
      throw error;
    }
  }
}
