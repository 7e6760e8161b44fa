import { spawn } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import type { Environment } from '../files/environment.ts';
import { findOnPath } from '../process/path.ts';
import { endProcesses, identify } from '../process/processes.ts';
import { cronLine, entryIn, withEntry } from './crontab.ts';
import type { Job, Scheduler } from './job.ts';
import { pidFileOf } from './launcher.ts';
import { lockForUser } from './places.ts';
import { changed, type Step } from './steps.ts';
import { commandLines, refusal, runTool } from './tool.ts';

const HINT =
  'Your crontab is unchanged. Fix cron, or choose `--scheduler systemd`, or keep `aweek heartbeat --watch` running.';

/** Any other failure taken for an empty table would erase the owner's jobs. BusyBox words it the second way. */
const NO_TABLE = /no crontab for|can't open '[^']*': No such file/;

export async function readCrontab(env: Environment): Promise<string> {
  const reply = await runTool('crontab', ['-l'], env);
  if (reply.ok) return reply.stdout.toString('latin1');
  if (NO_TABLE.test(reply.complaint)) return '';
  throw refusal('crontab -l', reply, HINT);
}

export function hasCron(env: Environment): boolean {
  return findOnPath('crontab', env) !== undefined;
}

async function setEntry(job: Job, env: Environment, line: string | undefined): Promise<Step> {
  const name = 'crontab entry';
  // Every project of this user shares the one table.
  const lock = await lockForUser(env, 'crontab');
  try {
    const table = await readCrontab(env);
    const next = withEntry(table, job, line);
    if (next === table) return { name, outcome: 'skipped' };
    const reply = await runTool('crontab', ['-'], env, Buffer.from(next, 'latin1'));
    if (!reply.ok) throw refusal('crontab -', reply, HINT);
    return { name, outcome: line === undefined ? 'removed' : entryIn(table, job) ? 'updated' : 'created' };
  } finally {
    lock.release();
  }
}

/** In the C locale, `ps` shows whatever is beyond ASCII as question marks. */
const asShownByPs = (text: string): string => text.replace(/(?:[^ -~]|\?)+/g, '?');

/** Cron does not watch what it starts, so the launcher notes the server's pid, which may since have been reused. */
async function serverPid(job: Job, env: Environment): Promise<number | undefined> {
  if (!existsSync(pidFileOf(job))) return undefined;
  const pid = Number(readFileSync(pidFileOf(job), 'utf8'));
  const line = (await commandLines(env))?.get(pid) ?? '';
  return asShownByPs(line).includes(asShownByPs(`/aweek.js ${job.kind} --project-dir ${job.projectDir} --`))
    ? pid
    : undefined;
}

async function stopServer(job: Job, env: Environment): Promise<void> {
  const pid = await serverPid(job, env);
  if (pid !== undefined) await endProcesses({ mark: job.label, root: identify(pid) });
  rmSync(pidFileOf(job), { force: true });
}

export const cron: Scheduler = {
  async install(job, env, cadence) {
    const entry = await setEntry(job, env, cronLine(job, cadence));
    if (!cadence && (changed(entry) || (await serverPid(job, env)) === undefined)) await cron.start(job, env);
    return [entry];
  },

  async remove(job, env) {
    await stopServer(job, env);
    return hasCron(env) ? [await setEntry(job, env, undefined)] : [];
  },

  async start(job, env) {
    await stopServer(job, env);
    const child = spawn('/bin/sh', [job.launcher], { env: {}, cwd: '/', detached: true, stdio: 'ignore' });
    if (job.kind !== 'heartbeat') child.unref();
    return new Promise((resolve) => {
      child.once('error', () => resolve(false));
      if (job.kind !== 'heartbeat') child.once('spawn', () => resolve(true));
      else child.once('exit', (status) => resolve(status === 0));
    });
  },

  async holds(job, env) {
    return hasCron(env) && /^\s*[^\s#]/.test(entryIn(await readCrontab(env), job) ?? '');
  },

  async warnings(env) {
    const lines = await commandLines(env);
    if (!lines || [...lines.values()].some((line) => /^(\S*\/)?(busybox )?crond?( |$)/.test(line))) return [];
    return [
      {
        message: 'No cron daemon seems to be running, so the crontab entry will not fire.',
        mend: 'Start it (`sudo service cron start`), or keep `aweek heartbeat --watch` running instead.',
      },
    ];
  },
};
