import { renameSync } from 'node:fs';
import { shellQuote } from '../../core/text/text.ts';
import type { Environment } from '../../files/environment.ts';
import { removeTree } from '../../files/folders.ts';
import { exists } from '../../files/text-file.ts';
import { backUp } from '../../heartbeat/back-up.ts';
import { pruneWorktrees, worktreesOf } from '../../heartbeat/chores/worktrees.ts';
import { stopEverything } from '../../heartbeat/stop.ts';
import { isWatched } from '../../heartbeat/wake.ts';
import { removeLegacyHeartbeat } from '../../import/old-heartbeat.ts';
import { clearSandboxLeftovers, sandboxCaches } from '../../runners/sandbox/leftovers.ts';
import { removeJob } from '../../service/install.ts';
import { installedJob, type JobKind } from '../../service/installed.ts';
import type { Warning } from '../../service/job.ts';
import { changed, type Step } from '../../service/steps.ts';
import { thisHost } from '../../service/this-machine.ts';
import { ensureIdentity } from '../../store/identity.ts';
import { waitForLock } from '../../store/locks.ts';
import type { Project } from '../../store/project.ts';
import { declineOffer } from '../../store/records/offers.ts';
import { refuseOtherVersions } from '../../store/versions.ts';
import { backupsOf, forgetPlace, leaveBackups, removeBackups } from './backups-left.ts';

export type Removal = 'heartbeat' | 'login-service' | 'data' | 'backups' | 'all';

async function takeOut(kind: JobKind, project: Project, env: Environment): Promise<Step[]> {
  const steps = await removeJob(kind, project.dir, thisHost(env));
  if (kind === 'heartbeat') steps.push(...(await removeLegacyHeartbeat(project.dir, env)));
  return changed(...steps) ? steps : [{ name: kind === 'serve' ? 'login service' : kind, outcome: 'skipped' }];
}

function deleteData(project: Project): Warning[] {
  // Moved aside first, so that no tick or writer ever finds half a project.
  const doomed = `${project.dataDir}.removed`;
  removeTree(doomed);
  project.transact(() => renameSync(project.dataDir, doomed));
  if (removeTree(doomed)) return [];
  return [
    {
      message: `Some files could not be deleted, and are left in ${doomed}.`,
      mend: `Run \`sudo rm -rf ${shellQuote(doomed)}\`.`,
    },
  ];
}

function whatGoesOn(remove: Removal, project: Project): Warning[] {
  if (remove === 'heartbeat' && isWatched(project)) {
    return [{ message: '`aweek heartbeat --watch` is running, and will start work again.', mend: 'Stop it too.' }];
  }
  if (!installedJob(project.dir, 'heartbeat') && !installedJob(project.dir, 'serve')) return [];
  const message = 'A job is still installed, and will complain that the project is gone.';
  return remove === 'data'
    ? [{ message, mend: 'Run `aweek setup` to begin again, or `aweek teardown all` to remove it.' }]
    : [];
}

/** Once the data is gone, nothing of aweek's will list or remove them. */
async function worktreesLeft(project: Project, env: Environment): Promise<Warning[]> {
  await pruneWorktrees(project, env);
  const left = await worktreesOf(project, env).catch(() => []);
  return left.map(({ branch, path, uncommitted }) => ({
    message: `The worktree of ${branch} is left${uncommitted ? ', with uncommitted work' : ''}.`,
    mend: `When you are done with it, run \`git worktree remove --force ${shellQuote(path)}\`.`,
  }));
}

export interface Outcome {
  steps: Step[];
  warnings: Warning[];
}

export async function tearDown(
  remove: Removal,
  backupsToo: boolean,
  project: Project,
  env: Environment,
): Promise<Outcome> {
  refuseOtherVersions(project);
  // A copy must know that it is one before anything is stopped.
  if (exists(project.path('config.json'))) ensureIdentity(project, env);
  // Found first, since the data says whose they are.
  const backups = backupsOf(project, env);
  const { steps, warnings }: Outcome =
    remove === 'backups' ? { steps: [], warnings: [] } : await removeParts(remove, project, env);
  const removesData = remove === 'data' || remove === 'all';
  if (backupsToo || remove === 'backups') steps.push(...(await removeBackups(backups)));
  else if (removesData) warnings.push(...(await leaveBackups(project, env, backups)));
  if ((removesData || remove === 'backups') && !exists(project.dataDir)) forgetPlace(project.dir, env);
  return { steps, warnings };
}

async function removeParts(remove: Removal, project: Project, env: Environment): Promise<Outcome> {
  if (remove === 'login-service') return { steps: await takeOut('serve', project, env), warnings: [] };
  const steps: Step[] = [];
  if (remove !== 'data') steps.push(...(await takeOut('heartbeat', project, env)));
  if (remove === 'all') steps.push(...(await takeOut('serve', project, env)));
  if (!exists(project.dataDir)) {
    return { steps: remove === 'heartbeat' ? steps : [...steps, { name: 'data', outcome: 'skipped' }], warnings: [] };
  }

  // Held so that no tick can start again what is being stopped.
  const lock = await waitForLock(project.lockFile('heartbeat'));
  try {
    if (await stopEverything(project, env)) steps.push({ name: 'live runs', outcome: 'removed' });
    const warnings = whatGoesOn(remove, project);
    if (remove === 'heartbeat') project.transact((tx) => declineOffer(tx, 'heartbeat'));
    else {
      warnings.push(...(await worktreesLeft(project, env)));
      // Backups that are left should hold the project as it ended.
      if (backupsOf(project, env).length > 0) await backUp(project, env);
      await clearSandboxLeftovers(project.dir);
      removeTree(sandboxCaches(project.dir, env));
      warnings.push(...deleteData(project));
      steps.push({ name: 'data', outcome: 'removed', path: project.dataDir });
    }
    return { steps, warnings };
  } finally {
    lock.release();
  }
}
