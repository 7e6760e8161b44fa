// What a teardown does with a project's backups.

import { existsSync, renameSync } from 'node:fs';
import { vaultsAt } from '../../backup/losses.ts';
import { Repository } from '../../backup/repository.ts';
import { withVault } from '../../backup/snapshot.ts';
import { Vault } from '../../backup/state.ts';
import { formatSize } from '../../core/size.ts';
import { shellQuote } from '../../core/text/text.ts';
import type { Environment } from '../../files/environment.ts';
import { removeTree } from '../../files/folders.ts';
import type { Warning } from '../../service/job.ts';
import type { Step } from '../../service/steps.ts';
import type { Files } from '../../store/files.ts';
import { projectHome, projectsKnownAt } from '../../store/known-projects.ts';

export function backupsOf(project: Files, env: Environment): Vault[] {
  return vaultsAt(project, env).filter(({ folder }) => existsSync(folder));
}

export async function removeBackups(vaults: readonly Vault[]): Promise<Step[]> {
  const steps: Step[] = [];
  for (const vault of vaults) {
    // Moved aside first, so that no snapshot is ever added to half a repository.
    const doomed = `${vault.folder}.removed`;
    removeTree(doomed);
    await withVault(vault, () => renameSync(vault.folder, doomed));
    removeTree(doomed);
    steps.push({ name: 'backups', outcome: 'removed', path: vault.folder });
  }
  return steps.length > 0 ? steps : [{ name: 'backups', outcome: 'skipped' }];
}

/** They can still be restored, but no command says any longer that the project has vanished. */
export async function leaveBackups(project: Files, env: Environment, vaults: readonly Vault[]): Promise<Warning[]> {
  for (const vault of vaults) await withVault(vault, () => vault.remove('state'));
  return vaults.map((vault) => ({
    message: `Backups are left in ${vault.folder} (${formatSize(Repository.of(vault, env).usage().bytes)}), secrets included.`,
    mend: `\`aweek restore\` brings the project back. To delete them, run \`aweek teardown backups --project-dir ${shellQuote(project.dir)}\`.`,
  }));
}

const vaultsKnownAt = (dir: string, env: Environment): Vault[] =>
  projectsKnownAt(env, dir).map((id) => new Vault(env, id));

/** For a folder without data. Where a project was is kept only while there are backups to find by it. */
export function forgetPlace(dir: string, env: Environment): void {
  for (const { folder, projectId } of vaultsKnownAt(dir, env))
    if (!existsSync(folder)) removeTree(projectHome(env, projectId));
}

/** For a folder without data: whether a teardown removed it and left its backups. */
export function wasTornDown(dir: string, env: Environment): boolean {
  const vaults = vaultsKnownAt(dir, env);
  return vaults.length > 0 && vaults.every((vault) => existsSync(vault.folder) && !vault.read('state'));
}
