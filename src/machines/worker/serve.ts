// `aweek work`: says that this machine is there, takes its runs from the queue, and carries them out.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { AweekError, codeOf } from '../../core/errors.ts';
import { RUNNER_NAMES } from '../../core/fields.ts';
import type { Ending } from '../../core/outcome/ending.ts';
import { clip } from '../../core/text/text.ts';
import { HOUR, SECOND } from '../../core/time/instant.ts';
import type { Environment } from '../../files/environment.ts';
import { randomSuffix } from '../../files/ids.ts';
import { readTextFile } from '../../files/text-file.ts';
import { findOnPath } from '../../process/path.ts';
import { checkSandbox } from '../../process/sandbox/check.ts';
import { inheritedEnv } from '../../run/inherited-env.ts';
import { loadRunner } from '../../runners/index.ts';
import { putFile } from '../../service/steps.ts';
import { tryLock } from '../../store/locks.ts';
import { Database, explainFailure, isRefusal } from '../database.ts';
import { requireDatabaseUrl } from '../database-url.ts';
import { channelOf } from '../line.ts';
import { announce, type Facts, VERSION } from '../presence.ts';
import type { Ticket } from '../protocol.ts';
import { QUEUE_BELL, Queue } from '../queue.ts';
import { carryOut } from './carry-out.ts';
import { readMachineEnv } from './env-files.ts';
import { Home } from './home.ts';
import type { Settings } from './spec.ts';

const ANNOUNCE_EVERY_MS = 2 * SECOND;

export type Report =
  | { type: 'connected' }
  | { type: 'disconnected'; reason: string }
  | { type: 'began'; taskId: string }
  | { type: 'ended'; taskId: string; ending: Ending['kind']; wasCutOff: boolean };

interface Running {
  ticket: Ticket;
  home: Home;
  done: Promise<void>;
}

/** Refuses what would keep the machine from taking any run. */
export async function checkMachine({ maxAccess, env, folder }: Settings): Promise<void> {
  requireDatabaseUrl(env);
  readMachineEnv(folder);
  const trouble = maxAccess === 'shell' ? undefined : await checkSandbox(env);
  if (trouble)
    throw new AweekError(
      'ENO_SANDBOX',
      `With --max-access ${maxAccess}, every command must run in the sandbox. ${trouble.problem}`,
      trouble.fix,
    );
}

export class Worker {
  readonly #settings: Settings;
  readonly #report: (report: Report) => void;
  readonly #database: Database;
  readonly #queue: Queue;
  /** By the id of its job. */
  readonly #running = new Map<string, Running>();
  readonly #instance: string;
  #clis: Facts['clis'];
  #lookedAt = Number.NEGATIVE_INFINITY;
  #wake = new AbortController();

  /** Until the signal. It then ends its runs, which go on when it is back. */
  static async serve(settings: Settings, signal: AbortSignal, report: (report: Report) => void): Promise<void> {
    await checkMachine(settings);
    mkdirSync(settings.folder, { recursive: true, mode: 0o700 });
    const lock = tryLock(join(settings.folder, 'work.lock'));
    if (!lock)
      throw new AweekError(
        'ENAME_TAKEN',
        `A worker named ${settings.name} is already running here.`,
        'Stop it first. To take more runs at once, use --slots.',
      );
    const worker = new Worker(settings, report);
    try {
      await worker.#takeRuns(signal);
    } finally {
      await worker.#leave();
      lock.release();
    }
  }

  private constructor(settings: Settings, report: (report: Report) => void) {
    const file = join(settings.folder, 'id');
    this.#settings = settings;
    this.#report = report;
    this.#database = new Database(requireDatabaseUrl(settings.env));
    this.#queue = new Queue(this.#database, settings.name);
    this.#instance = readTextFile(file) || randomSuffix();
    putFile('id', file, this.#instance);
  }

  async #takeRuns(signal: AbortSignal): Promise<void> {
    signal.addEventListener('abort', () => this.#wake.abort());
    await this.#database.listen(channelOf(this.#settings.name));
    for (let state: 'new' | Report['type'] = 'new'; !signal.aborted; ) {
      this.#wake = new AbortController();
      const rung = this.#database.nextRing(QUEUE_BELL, ANNOUNCE_EVERY_MS, this.#wake.signal);
      try {
        await this.#look();
        if (state !== 'connected') this.#report({ type: 'connected' });
        state = 'connected';
      } catch (error) {
        // A server that is down may come back. One that turns the first try away will not change its mind.
        if (codeOf(error) === 'ENAME_TAKEN' || (state === 'new' && isRefusal(error))) throw explainFailure(error);
        if (state !== 'disconnected') this.#report({ type: 'disconnected', reason: explainFailure(error).message });
        state = 'disconnected';
      }
      await rung;
    }
  }

  async #look(): Promise<void> {
    const { name, slots } = this.#settings;
    await this.#queue.keepAlive([...this.#running.keys()]);
    if (!(await announce(this.#database, name, this.#instance, this.#facts())))
      throw new AweekError('ENAME_TAKEN', `Another machine is online as ${name}.`, 'Choose another --name.');
    while (this.#running.size < slots) {
      const job = await this.#queue.take();
      if (!job) break;
      this.#begin(job.id, job.ticket);
    }
    if (performance.now() - this.#lookedAt < HOUR) return;
    this.#lookedAt = performance.now();
    void this.#lookAtClis().catch(() => {});
  }

  #facts(): Facts {
    const { slots, maxAccess } = this.#settings;
    const running = [...this.#running.values()].map(({ ticket }) => ticket.projectId);
    return { version: VERSION, slots, maxAccess, running, clis: this.#clis };
  }

  #begin(job: string, ticket: Ticket): void {
    const { taskId } = ticket;
    // Home has given up on an earlier run of the task, which may not have noticed yet.
    const earlier = [...this.#running.values()].filter(
      (each) => each.ticket.taskId === taskId && each.ticket.projectId === ticket.projectId,
    );
    for (const { home } of earlier) home.close();
    const home = new Home(this.#database, ticket);
    const carry = async (): Promise<void> => {
      await Promise.all(earlier.map(({ done }) => done));
      this.#report({ type: 'began', taskId });
      const { kind } = await carryOut(home, ticket, this.#settings);
      this.#report({ type: 'ended', taskId, ending: kind, wasCutOff: home.isLost });
      home.close();
      await this.#queue.remove(job).catch(() => {});
      this.#running.delete(job);
      this.#wake.abort();
    };
    this.#running.set(job, { ticket, home, done: carry() });
    this.#wake.abort();
  }

  async #lookAtClis(): Promise<void> {
    const { env: own, folder } = this.#settings;
    const env: Environment = { ...inheritedEnv(own), ...readMachineEnv(folder) };
    const clis: Facts['clis'] = [];
    for (const runner of RUNNER_NAMES.filter((name) => findOnPath(name, env))) {
      const { loggedIn, unfit } = await (await loadRunner(runner)).checkLogin(env, folder);
      clis.push({ runner, loggedIn, unfit: unfit && clip(unfit, 900) });
    }
    this.#clis = clis;
  }

  async #leave(): Promise<void> {
    const { name } = this.#settings;
    this.#wake.abort();
    // First, or home would send the stopped runs straight back.
    await announce(this.#database, name, this.#instance, { ...this.#facts(), hasLeft: true }).catch(() => {});
    for (const { home } of this.#running.values())
      home.stop({ for: 'machine', reason: `The worker on ${name} was stopped while it ran.` });
    await Promise.all([...this.#running.values()].map(({ done }) => done));
    await this.#queue.close();
    this.#database.close();
  }
}
