import { join } from 'node:path';
import type { Environment } from '../files/environment.ts';
import { configHome } from '../files/home.ts';
import type { Job, Scheduler } from './job.ts';
import { changed, dropPath, putFile } from './steps.ts';
import { type Reply, refusal, runTool } from './tool.ts';
import { serviceUnit, timerUnit } from './units.ts';

const HINT = 'Choose `--scheduler cron`, or keep `aweek heartbeat --watch` running.';

function systemctl(env: Environment, ...args: string[]): Promise<Reply> {
  return runTool('systemctl', ['--user', ...args], env);
}

async function demand(env: Environment, ...args: string[]): Promise<void> {
  const reply = await systemctl(env, ...args);
  if (!reply.ok) throw refusal(`systemctl --user ${args[0]}`, reply, HINT);
}

/** The binary alone proves nothing: containers often have it and no manager. */
export async function hasSystemd(env: Environment): Promise<boolean> {
  return (await systemctl(env, 'show-environment')).ok;
}

function unitFile(job: Job, env: Environment, type: 'service' | 'timer'): string {
  return join(configHome(env), 'systemd/user', `${job.label}.${type}`);
}

function enabledUnit(job: Job): string {
  return `${job.label}.${job.kind === 'heartbeat' ? 'timer' : 'service'}`;
}

export const systemd: Scheduler = {
  async install(job, env, cadence) {
    await demand(env, 'show-environment');
    const files = [putFile('systemd service', unitFile(job, env, 'service'), serviceUnit(job, cadence))];
    if (cadence) files.push(putFile('systemd timer', unitFile(job, env, 'timer'), timerUnit(job, cadence)));
    const held = await systemd.holds(job, env);
    const name = 'enabling in systemd';
    if (held && !changed(...files)) return [...files, { name, outcome: 'skipped' }];
    await demand(env, 'daemon-reload');
    await demand(env, 'enable', enabledUnit(job));
    await demand(env, 'restart', enabledUnit(job));
    return [...files, { name, outcome: held ? 'updated' : 'created' }];
  },

  async remove(job, env) {
    const reply = await systemctl(env, 'disable', '--now', enabledUnit(job));
    if (!reply.ok && (await systemd.holds(job, env))) {
      throw refusal('systemctl --user disable', reply, 'The job is still active. Try again.');
    }
    const files = [dropPath('systemd service', unitFile(job, env, 'service'))];
    if (job.kind === 'heartbeat') files.push(dropPath('systemd timer', unitFile(job, env, 'timer')));
    await systemctl(env, 'daemon-reload');
    return files;
  },

  async start(job, env) {
    return (await systemctl(env, job.kind !== 'heartbeat' ? 'restart' : 'start', '--no-block', `${job.label}.service`))
      .ok;
  },

  async holds(job, env) {
    const replies = await Promise.all(['is-enabled', 'is-active'].map((ask) => systemctl(env, ask, enabledUnit(job))));
    return replies.every((reply) => reply.ok);
  },

  async warnings(env) {
    const reply = await runTool('loginctl', ['show-user', String(process.getuid?.()), '--property=Linger'], env);
    if (String(reply.stdout).trim() === 'Linger=yes') return [];
    return [{ message: 'systemd runs your jobs only while you are logged in.', mend: 'Run `loginctl enable-linger`.' }];
  },
};
