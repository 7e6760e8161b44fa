import type { Environment } from '../files/environment.ts';
import { installedHeartbeat } from './installed.ts';

/**
 * Starts the installed heartbeat now, in the job's own environment: `env` reaches only the scheduler's command.
 * False when none is installed or the scheduler would not start it.
 */
export async function kickHeartbeat(projectDir: string, env: Environment): Promise<boolean> {
  const installed = installedHeartbeat(projectDir);
  if (!installed) return false;
  const [{ schedulers }, { jobFor }] = await Promise.all([import('./schedulers.ts'), import('./job.ts')]);
  const jobEnv = { ...env, ...installed.env };
  return schedulers[installed.scheduler].start(jobFor('heartbeat', installed.projectDir, jobEnv), jobEnv);
}
