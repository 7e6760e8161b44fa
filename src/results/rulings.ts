// Storing the owner's decision on a result, and clearing away what a decided change no longer needs.
import type { Change, Ruling } from '../core/result/result.ts';
import { hasEnded, type Task } from '../core/task/task.ts';
import { shellQuote } from '../core/text/text.ts';
import { tipOf } from '../git/commits.ts';
import { unlessRefused } from '../git/git.ts';
import type { Repository } from '../git/locate.ts';
import { hasCommitsInSubmodules } from '../git/submodules.ts';
import { checkoutAt, snapshotOf, uncommittedIn } from '../git/work.ts';
import { deleteBranch, findTree, holdsIgnoredWork, removeWorktree } from '../git/worktrees.ts';
import type { Transaction } from '../store/files.ts';
import { waitForLock } from '../store/locks.ts';
import type { Project } from '../store/project.ts';
import { findTask, readTask, saveTasks } from '../store/records/tasks.ts';
import type { LiveChange } from './live-change.ts';
import { forgetSeen } from './seen.ts';
import { keepCommit } from './versions.ts';

export const RESULTS_LOCK = 'results';

/** One decision at a time moves branches. An accept holds the lock for as long as its check runs. */
export async function deciding<Result>(
  project: Project,
  work: () => Promise<Result>,
  patienceSec?: number,
): Promise<Result> {
  const lock = await waitForLock(project.lockFile(RESULTS_LOCK), patienceSec);
  try {
    return await work();
  } finally {
    lock.release();
  }
}

/**
 * Stores the ruling, or with none takes it back, for the task and the earlier occurrences that its change continues.
 * A task that has been sent back meanwhile is left alone.
 */
export function rule(tx: Transaction, { id, agent, runs }: Task, ruling: Ruling | undefined, change?: Change): Task {
  const stored = readTask(tx, id, agent);
  if (!hasEnded(stored) || stored.runs.length !== runs.length) return stored;
  const task: Task = { ...stored, ruling, change: change ?? stored.change };
  const ruled = [task];
  for (const later of ruled) {
    const earlier = later.start?.continues && findTask(tx, later.start.continues, agent);
    // One that went out as a pull request stays accepted.
    if (!earlier || earlier.change?.continuedBy !== later.id || earlier.change.pullRequest) break;
    ruled.push({ ...earlier, ruling: ruling && { ...ruling, note: undefined } });
  }
  saveTasks(tx, ruled);
  return task;
}

export const describeKept = (path: string): string =>
  `Its worktree stays, since it holds files that are in no commit. To drop them: \`git worktree remove --force ${shellQuote(path)}\``;

/** Adds to what is stored of a task's change, if it has one. */
export function amendChange(tx: Transaction, { id, agent }: Task, facts: Partial<Change>): void {
  const stored = readTask(tx, id, agent);
  if (stored.change) saveTasks(tx, [{ ...stored, change: { ...stored.change, ...facts } }]);
}

/**
 * Removes the change's worktree and branch, and keeps its commit under a ref. It gives what had to stay: a worktree
 * with work that no commit holds, or a branch that the owner has checked out or moved.
 */
export async function clearAway(
  repository: Repository,
  task: Task,
  { branch, head }: LiveChange,
): Promise<string | undefined> {
  await keepCommit(repository, task, head);
  forgetSeen(repository, task.id);
  const place = await findTree(repository, task);
  const tip = await tipOf(repository, branch);
  if (place) {
    const tree = checkoutAt(place.path, repository);
    const holdsMore =
      (await unlessRefused(snapshotOf(tree))) !== head ||
      (await uncommittedIn(tree)).some((path) => path.endsWith('/')) ||
      (await holdsIgnoredWork(tree)) ||
      (await hasCommitsInSubmodules(tree));
    if (holdsMore) return describeKept(place.path);
    await removeWorktree(repository, place.path);
  } else if (tip && tip !== head) return `The branch ${branch} stays, since it has moved.`;
  if (!tip || (await deleteBranch(repository, branch))) return undefined;
  return `The branch ${branch} stays, since it is checked out.`;
}
