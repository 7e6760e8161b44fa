import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../files/environment.ts';
import { packageRoot } from '../process/installation.ts';
import { buildIdOf, currentBuildId, isNewer } from './build-id.ts';
import { installedSkills, installSkills } from './opencode-skills.ts';

/**
 * Brings the jobs' copy of aweek and the OpenCode skills up to this build, where the owner has installed them.
 * It never goes back to an older build, and costs a few small reads when there is nothing to do.
 */
export async function refreshAfterUpgrade(env: Environment, root = packageRoot): Promise<void> {
  const [copy, skills] = [currentBuildId(env), installedSkills(env)];
  if (!copy && !skills) return;
  const build = buildIdOf(root);
  if (copy && isNewer(build, copy)) await (await import('./copy.ts')).refreshCopy(root, env);
  // An owner who deleted the skills does not want them back.
  if (skills && isNewer(build, skills.build) && skills.names.some((name) => existsSync(join(skills.folder, name)))) {
    installSkills(root, env, skills.folder);
  }
}
