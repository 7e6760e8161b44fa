import { realpathSync, statSync } from 'node:fs';
import { ownVault } from '../backup/losses.ts';
import type { Environment } from '../files/environment.ts';
import { packageRoot } from '../process/installation.ts';
import { Files } from '../store/files.ts';
import { isJobsCopy } from './build-id.ts';
import { installedHeartbeat } from './installed.ts';
import { jobFor } from './job.ts';
import { launcherScript } from './launcher.ts';
import { putFile } from './steps.ts';

export function backupNoteOf(projectDir: string, env: Environment): string | undefined {
  return ownVault(new Files(projectDir), env)?.path('state.json');
}

/** Rewrites the heartbeat's launcher as this version would install it. Only the job itself does, since it has the job's Node. */
export function refreshLauncher(folder: string): void {
  if (!isJobsCopy(packageRoot)) return;
  const projectDir = realpathSync.native(folder);
  const installed = installedHeartbeat(projectDir);
  // One that is newer than this copy comes from an install, which may still be going on.
  if (!installed || statSync(installed.launcher).mtimeMs >= statSync(packageRoot).mtimeMs) return;
  const { env } = installed;
  const job = { ...jobFor('heartbeat', projectDir, env), backupNote: backupNoteOf(projectDir, env) };
  if (job.launcher === installed.launcher)
    putFile('launcher', job.launcher, launcherScript(job, env, process.execPath), 0o700);
}
