import { messageOf } from '../core/errors.ts';
import type { Environment } from '../files/environment.ts';
import { repositoryOf } from '../results/repository.ts';
import { ensureIdentity, forgetMove, movedFrom } from '../store/identity.ts';
import { log } from '../store/log.ts';
import type { Project } from '../store/project.ts';

/** Stores the project's identity. After a move, it also ties the worktrees to the repository's new place. */
export async function settleIn(project: Project, env: Environment): Promise<void> {
  ensureIdentity(project, env);
  if (movedFrom(project) === undefined) return;
  const { locate } = await import('../git/locate.ts');
  // Every later use of a worktree tries again.
  await locate(repositoryOf(project, env)).catch((error: unknown) => log(project, env, messageOf(error)));
  project.transact(forgetMove);
}
