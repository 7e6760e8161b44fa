// A task's change as git has it now. The owner may have committed to it, merged it or deleted it since its last run.
import { codeOf, messageOf } from '../core/errors.ts';
import type { Task } from '../core/task/task.ts';
import { holdsChange, tipsOfBase } from '../git/base.ts';
import { commitOf, currentBranch, haveSameFiles, mergeBase, tipOf } from '../git/commits.ts';
import { patchBetween } from '../git/diffs.ts';
import { unlessRefused } from '../git/git.ts';
import type { Repository } from '../git/locate.ts';
import { checkoutAt, snapshotOf } from '../git/work.ts';
import { branchOf, findTree } from '../git/worktrees.ts';
import { readConfig } from '../store/config.ts';
import type { Files } from '../store/files.ts';
import { lastRunOf } from '../store/records/runs.ts';
import type { Mask } from '../store/secrets.ts';

const MAX_DIFF_BYTES = 4 * 1024 * 1024;

export interface LiveChange {
  branch: string;
  /** The branch that it is for. */
  base: string;
  /** It includes what lies uncommitted in a worktree that was kept. */
  head: string;
  /** Where it parts from the base. */
  fork: string;
  /** `lost` says that git no longer has its commit. */
  standing: 'open' | 'merged' | 'deleted' | 'lost';
}

/** Undefined if the task has no change. Work from before aweek recorded changes, or still under way, counts too. */
export async function lookAtChange(files: Files, repository: Repository, task: Task): Promise<LiveChange | undefined> {
  try {
    return await askGitAbout(files, repository, task);
  } catch (error) {
    if (!messageOf(error).includes('not a git repository')) throw error;
    return lost(task, task.start?.base ?? 'HEAD');
  }
}

const lost = ({ change }: Task, base: string): LiveChange | undefined =>
  change && { branch: change.branch, base, head: change.head, fork: change.fork ?? change.head, standing: 'lost' };

/** Work that git cannot read must not hide what was committed. Nor must a worktree that its run has just removed. */
function workIn(path: string, repository: Repository): Promise<string | undefined> {
  return unlessRefused(snapshotOf(checkoutAt(path, repository))).catch((error: unknown) =>
    codeOf(error) === 'ENOENT' ? undefined : Promise.reject(error),
  );
}

async function askGitAbout(files: Files, repository: Repository, task: Task): Promise<LiveChange | undefined> {
  const { change, start } = task;
  const hasLeftWork = start && task.status !== 'completed';
  const branch = change?.branch ?? lastRunOf(files, task)?.worktree?.branch ?? (hasLeftWork ? '' : undefined);
  if (branch === undefined) return undefined;
  const base = start?.base ?? readConfig(files).baseBranch ?? (await currentBranch(repository)) ?? 'HEAD';

  const isSettled = change && (change.continuedBy || (task.ruling && !change.pullRequest));
  const tree = isSettled ? undefined : await findTree(repository, task);
  // Of work that is under way on another machine there is only the branch.
  const tip = isSettled ? undefined : await tipOf(repository, branch || branchOf(task));
  // A worktree that was left on another commit says nothing of the branch.
  const isAtWork = tree && (tree.branch === branch || !change);
  const live = (isAtWork && (await workIn(tree.path, repository))) || tip;
  const head = live ?? (change && (await commitOf(repository, change.head)));
  if (!head) return lost(task, base);

  const tips = base === 'HEAD' ? [base] : await tipsOfBase(repository, base);
  const parted = tips[0] && (await mergeBase(repository, tips[0], head));
  const fork = (parted !== head && !isSettled && parted) || (change?.fork ?? start?.commit ?? head);
  if (!change && (await haveSameFiles(repository, start?.commit ?? fork, head))) return undefined;
  const found = { branch: branch || (tree?.branch ?? branchOf(task)), base, head, fork };
  // A branch that is gone may have been merged into the one that the owner is on.
  for (const other of live || isSettled ? tips : [...tips, 'HEAD'])
    if (base !== branch && (await holdsChange(repository, other, head))) return { ...found, standing: 'merged' };
  return { ...found, standing: live ? 'open' : 'deleted' };
}

/** With secrets masked. */
export async function diffOf(
  repository: Repository,
  { fork, head }: Pick<LiveChange, 'fork' | 'head'>,
  mask: Mask,
  maxBytes = MAX_DIFF_BYTES,
): Promise<{ text: string; truncated: boolean }> {
  const { text, truncated } = await patchBetween(repository, [fork, head], maxBytes);
  return { text: mask(text), truncated };
}
