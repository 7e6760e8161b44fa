// The scratch project in which a real model is tried, and what its owner does there. It calls the operations and the
// tick in this process: the `aweek` command would replace the copy that the user's own heartbeats run with this build.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import type { RunnerName } from '../../src/core/fields.ts';
import { HOUR, MINUTE, SECOND } from '../../src/core/time/instant.ts';
import { weekAt } from '../../src/core/time/time.ts';
import type { Environment } from '../../src/files/environment.ts';
import { stopEverything } from '../../src/heartbeat/stop.ts';
import { tick } from '../../src/heartbeat/tick.ts';
import { createAweek, type Operations, type ResultOf } from '../../src/skills/registry.ts';
import { ensureIdentity } from '../../src/store/identity.ts';
import { projectHome } from '../../src/store/known-projects.ts';
import { Project } from '../../src/store/project.ts';
import { TASK_LIMIT, zoneFarFromMonday } from './cap.ts';
import { Finding } from './rows.ts';

export type Outcome = ResultOf<'tasks', 'show'>;
type AgentSettings = Omit<Parameters<Operations['manage']['configure']>[0], 'agent'>;
type Job = Omit<Parameters<Operations['delegate-task']['send']>[0], 'to'>;

export interface TrialOptions {
  env: Environment;
  teamLimit: number;
  runner?: RunnerName;
  model?: string;
  signal: AbortSignal;
}

const MAX_RUN_SEC = 300;
/** Enough for three attempts and the waits between them. */
const RETRY_FOR_MS = 25 * MINUTE;
const RETRY_POLL_MS = 5 * SECOND;

export class Trial {
  /** Holds the project, and beside it the files that an agent must not read. */
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), 'aweek-live-')));
  readonly project = new Project(join(this.root, 'shop'));
  readonly timeZone = zoneFarFromMonday(Date.now());
  readonly aweek: Operations;
  readonly #options: TrialOptions;
  readonly #budgetRenewsAt = weekAt(Date.now(), this.timeZone).end;
  #outage?: string;

  constructor(options: TrialOptions) {
    this.#options = options;
    mkdirSync(this.project.dir);
    this.aweek = createAweek({ projectDir: this.project.dir, env: options.env });
  }

  async setUp(): Promise<void> {
    const { runner, model, teamLimit } = this.#options;
    await this.aweek.setup.init({ timeZone: this.timeZone, runner });
    const settings = {
      teamTokenLimit: teamLimit,
      maxConcurrentRuns: 1,
      maxRunSec: MAX_RUN_SEC,
      planningTime: 'off',
      digestTime: 'off',
      desktopNotifications: false,
      ...(model && { model }),
    };
    for (const [key, value] of Object.entries(settings)) await this.aweek.config.edit({ key, value, confirmed: true });
  }

  write(path: string, text: string): void {
    const file = join(this.project.dir, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  }

  /** Empty if there is no such file. */
  read(path: string): string {
    const file = join(this.project.dir, path);
    return existsSync(file) ? readFileSync(file, 'utf8') : '';
  }

  /** With `read` access, unless the settings say otherwise. */
  async hire(agent: string, description: string, settings: AgentSettings = {}): Promise<void> {
    const systemPrompt = `You work for a small tea shop. Your job: ${description}. Be brief.`;
    await this.aweek.hire.create({ name: agent, description, systemPrompt, access: 'read' });
    await this.aweek.manage.configure({ agent, taskTokenLimit: TASK_LIMIT, ...settings, confirmed: true });
  }

  async give(agent: string, job: Job): Promise<Outcome> {
    const { task } = await this.aweek['delegate-task'].send({ to: agent, ...job });
    return this.settle(task.id);
  }

  /** Lets the heartbeat work, through any wait before another attempt, until only the owner can move the task. */
  async settle(id: string): Promise<Outcome> {
    for (const deadline = Date.now() + RETRY_FOR_MS; ; ) {
      this.#refuseIfOver();
      await tick(this.project, this.#options.env, true);
      const outcome = await this.aweek.tasks.show({ id });
      const { status, opinion } = outcome.task;
      const isOpen = ['pending', 'waiting', 'in-progress'].includes(status) || opinion?.verdict === 'pending';
      if (!isOpen && opinion?.verdict !== 'unjudged') return outcome;
      await this.#failOnOutage();
      await this.refuseIfStopped();
      if (!isOpen || Date.now() > deadline || !(await this.#awaitsRetry())) return outcome;
      await pause(RETRY_POLL_MS, undefined, { signal: this.#options.signal }).catch(() => {});
    }
  }

  /** Throws the reason for which no more tasks can be tried, if there is one. */
  async refuseIfStopped(): Promise<void> {
    this.#refuseIfOver();
    if (this.#outage) throw new Finding('skip', `Not tried, after an outage (${this.#outage}).`);
    if ((await this.spent()).tokens >= this.#options.teamLimit) throw new Finding('skip', 'The token cap was reached.');
  }

  #refuseIfOver(): void {
    if (this.#options.signal.aborted) throw new Finding('skip', 'The suite was interrupted.');
    // Only a machine that slept gets this far.
    if (Date.now() > this.#budgetRenewsAt - HOUR) throw new Finding('skip', 'The week that the cap is for is ending.');
  }

  async #failOnOutage(): Promise<void> {
    this.#outage = (await this.aweek.summary.team()).outages[0]?.cause;
    if (this.#outage) throw new Finding('fail', `The model could not be used (${this.#outage}).`);
  }

  async #awaitsRetry(): Promise<boolean> {
    const { tasks } = await this.aweek.calendar.week();
    return tasks.some(({ status, waitsFor = 'turn' }) => status === 'pending' && /^(backoff|turn)$/.test(waitsFor));
  }

  /** The task's summary and the text of its files. */
  async resultText(id: string): Promise<string> {
    const { summary = '' } = await this.aweek.results.show({ id });
    return `${summary}\n${await this.deliverableText(id)}`;
  }

  async deliverableText(taskId: string): Promise<string> {
    const { deliverables } = await this.aweek.deliverables.list({ taskId });
    const files = await Promise.all(
      deliverables.map(({ agent, path }) => this.aweek.deliverables.read({ agent, path })),
    );
    return files.map((file) => (file.kind === 'text' ? file.text : '')).join('\n');
  }

  async spent(): Promise<ResultOf<'usage', 'breakdown'>['total']> {
    return (await this.aweek.usage.breakdown()).total;
  }

  /** Ends the run under way, and keeps whatever a task has left open from running beside the next. */
  async stopWork(): Promise<void> {
    await this.aweek.manage.pauseAll({});
    await stopEverything(this.project, this.#options.env);
  }

  /** Removes its backups and its entry in `aweek projects` from the user's home folder, and the project unless it is kept. */
  async close(keep: boolean): Promise<void> {
    if (existsSync(this.project.dataDir)) {
      const { env } = this.#options;
      const id = ensureIdentity(this.project, env);
      await stopEverything(this.project, env);
      await this.aweek.setup.teardown({ remove: keep ? 'backups' : 'data', backups: true, confirmed: true });
      rmSync(projectHome(env, id), { recursive: true, force: true });
    }
    if (!keep) rmSync(this.root, { recursive: true, force: true });
  }
}
