// The branch on which a task's work is committed. Its agent may have left it for another.
import { type Checkout, currentBranch, gitIn, isAncestor, tipOf } from '../git/commits.ts';
import { deleteBranch } from '../git/worktrees.ts';

export interface TaskBranch {
  name: string;
  startedAt: string;
  /** The branches that were there before the agent began. */
  others: string[];
}

export async function listBranches(checkout: Checkout): Promise<string[]> {
  return (await gitIn(checkout, 'for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads')).split('\n');
}

/**
 * If the agent switched to a branch that it made, that becomes the task's branch. From a detached HEAD or one of the
 * owner's branches, the work moves back to the task's branch.
 */
export async function settleBranch(tree: Checkout, own: TaskBranch): Promise<TaskBranch> {
  const now = await currentBranch(tree);
  if (now === own.name) return own;
  const tip = await tipOf(tree, own.name);
  const losesNothing = !tip || (await isAncestor(tree, tip, 'HEAD'));
  if (now && !own.others.includes(now)) {
    if (losesNothing) await deleteBranch(tree, own.name);
    return { ...own, name: now };
  }
  if (!losesNothing && tip !== own.startedAt)
    throw new Error(`The worktree has left ${own.name}, which holds commits of its own.`);
  await gitIn(tree, 'update-ref', `refs/heads/${own.name}`, 'HEAD');
  await gitIn(tree, 'symbolic-ref', 'HEAD', `refs/heads/${own.name}`);
  return own;
}
