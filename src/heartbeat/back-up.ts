// The snapshot that follows every tick and every run. It never throws, and never keeps work waiting for long.

import { findLoss } from '../backup/losses.ts';
import { dayOf, isCurrent, type State, Vault } from '../backup/state.ts';
import type { Config } from '../core/config.ts';
import { codeOf, describeError } from '../core/errors.ts';
import { MINUTE, SECOND, toIso, toMs } from '../core/time/instant.ts';
import type { Environment } from '../files/environment.ts';
import { exists } from '../files/text-file.ts';
import { readConfig } from '../store/config.ts';
import { ensureIdentity } from '../store/identity.ts';
import { isHeldByStopped } from '../store/lock-holder.ts';
import { log } from '../store/log.ts';
import type { Project } from '../store/project.ts';
import { notify } from '../store/records/notifications.ts';

const LOCK_TIMEOUT_SEC = 3;
const RETRY_AFTER_HANG = 30 * MINUTE;

/** The project's settings. If it has vanished, the owner hears of that before this throws. */
export async function readConfigOrNotify(project: Project, env: Environment): Promise<Config> {
  try {
    return readConfig(project);
  } catch (error) {
    if (!exists(project.path('config.json')))
      await (await import('./vanished.ts')).notifyOfVanishedProject(project, env).catch(() => {});
    throw error;
  }
}

export async function backUp(project: Project, env: Environment): Promise<void> {
  let vault: Vault | undefined;
  try {
    // Throws if the settings are missing or damaged, since such a project should not be backed up.
    readConfig(project);
    vault = new Vault(env, ensureIdentity(project, env));
    const failure = vault.read('failure');
    if (failure?.hung && Math.abs(Date.now() - toMs(failure.at)) < RETRY_AFTER_HANG) return;
    if (failure || !isCurrent(project.dir, vault.peek('state'))) await snapshot(project, env, vault);
  } catch (error) {
    const isBusy = codeOf(error) === 'ELOCKED' && vault && !isHeldByStopped(vault.lockFile);
    if (!isBusy) reportFailure(project, env, vault, error);
  }
}

async function snapshot(project: Project, env: Environment, vault: Vault): Promise<void> {
  const { takeSnapshot, tidy, withVault } = await import('../backup/snapshot.ts');
  const work = (): State => {
    const start = performance.now();
    const state = takeSnapshot(project, env, vault);
    tidy(env, vault, state, readConfig(project).backupLimitMb);
    // After a slow snapshot, other processes may have given up on the lock, so take another to cover their changes.
    return performance.now() - start > (LOCK_TIMEOUT_SEC * SECOND) / 2 ? takeSnapshot(project, env, vault) : state;
  };
  const state = await withVault(vault, work, LOCK_TIMEOUT_SEC);
  const loss = Object.values(state.sections).some((section) => section?.lost) && (await findLoss(project, env, state));
  if (!loss) return;
  const { files, message: body, mend } = loss;
  const key = `lost:${dayOf(Date.now())}:${files.join()}`;
  project.transact((tx) => notify(tx, { key, kind: 'problem', title: 'Files have vanished', body, mend }, Date.now()));
}

function reportFailure(project: Project, env: Environment, vault: Vault | undefined, error: unknown): void {
  const { code, message, hint } = describeError(error);
  const [now, body] = [Date.now(), `${message} ${hint}`];
  log(project, env, `No snapshot could be taken: ${message}`);
  const notice = { key: `backup:${dayOf(now)}`, title: 'Backups are failing', body, mend: 'aweek doctor' };
  for (const tell of [
    () => vault?.write('failure', { at: toIso(now), message: body, hung: code === 'EGIT_HUNG' }),
    () => vault && project.transact((tx) => notify(tx, { kind: 'problem', ...notice }, now)),
  ]) {
    try {
      tell();
    } catch {
      // What stopped the snapshot may stop either of these too, and the log has it.
    }
  }
}
