import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import type { Environment } from '../files/environment.ts';
import { homeOf } from '../files/home.ts';
import type { Scheduler } from './job.ts';
import { plistFor } from './plist.ts';
import { changed, dropPath, putFile, type Step } from './steps.ts';
import { refusal, runTool } from './tool.ts';

const DOMAIN = `gui/${process.getuid?.()}`;
const HINT =
  'A launchd agent needs a desktop login: run this in Terminal, without sudo or SSH. Or keep `aweek heartbeat --watch` running.';

export function agentsFolder(env: Environment): string {
  return join(homeOf(env), 'Library/LaunchAgents');
}

async function isLoaded(label: string, env: Environment): Promise<boolean> {
  return (await runTool('launchctl', ['print', `${DOMAIN}/${label}`], env)).ok;
}

/** `bootout` can fail or return while the job is still stopping, so only `print` says when it has gone. */
export async function unload(label: string, env: Environment): Promise<void> {
  const reply = await runTool('launchctl', ['bootout', `${DOMAIN}/${label}`], env);
  for (let round = 0; await isLoaded(label, env); round++) {
    if (round === 100) throw refusal('launchctl bootout', reply, 'The job is still loaded. Try again in a minute.');
    await pause(250);
  }
}

export async function load(label: string, plist: string, env: Environment): Promise<void> {
  await runTool('launchctl', ['enable', `${DOMAIN}/${label}`], env);
  for (let attempt = 1; ; attempt++) {
    const reply = await runTool('launchctl', ['bootstrap', DOMAIN, plist], env);
    if (reply.ok) return;
    // Error 5 is what launchd says too soon after a bootout.
    if (attempt === 5 || !reply.complaint.includes(' 5: ')) throw refusal('launchctl bootstrap', reply, HINT);
    await pause(500 * attempt);
  }
}

export async function removeAgent(label: string, env: Environment): Promise<Step[]> {
  if (await isLoaded(label, env)) await unload(label, env);
  return [dropPath('launchd agent', join(agentsFolder(env), `${label}.plist`))];
}

export const launchd: Scheduler = {
  async install(job, env, cadence) {
    const path = join(agentsFolder(env), `${job.label}.plist`);
    const plist = putFile('launchd agent', path, plistFor(job, cadence));
    const loaded = await isLoaded(job.label, env);
    const name = 'loading into launchd';
    if (loaded && !changed(plist)) return [plist, { name, outcome: 'skipped' }];
    try {
      if (loaded) await unload(job.label, env);
      await load(job.label, path, env);
    } catch (error) {
      // Left in place, the file would load at the next login although the install was refused.
      dropPath(name, path);
      throw error;
    }
    return [plist, { name, outcome: loaded ? 'updated' : 'created' }];
  },

  remove: (job, env) => removeAgent(job.label, env),

  async start(job, env) {
    const restart = job.kind !== 'heartbeat' ? ['-k'] : [];
    return (await runTool('launchctl', ['kickstart', ...restart, `${DOMAIN}/${job.label}`], env)).ok;
  },

  holds: (job, env) => isLoaded(job.label, env),

  warnings: async () => [],
};
