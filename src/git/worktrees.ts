// An isolated task works on the branch aweek/<agent>/<task>, in a worktree outside the project.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { AweekError, codeOf, messageOf } from '../core/errors.ts';
import type { Task } from '../core/task/task.ts';
import { removeTree } from '../files/folders.ts';
import { exists } from '../files/text-file.ts';
import { type Checkout, gitIn, tipOf } from './commits.ts';
import { entriesOf, unlessRefused } from './git.ts';
import { locate, type Repository, type Tree, worktreesFolder } from './locate.ts';
import { amongEntries, forgetProvisioning, provisionedFiles } from './provisioned.ts';
import { hasCommitsInSubmodules } from './submodules.ts';
import { checkoutAt, uncommittedIn } from './work.ts';

export interface Worktree extends Tree {
  /** Whether removing it would lose work. */
  uncommitted: boolean;
}

type TaskName = Pick<Task, 'id' | 'agent'>;

export const branchOf = (task: TaskName): string => `aweek/${task.agent}/${task.id}`;

export const findTree = async (repository: Repository, task: TaskName): Promise<Tree | undefined> =>
  (await locate(repository)).ours.find(({ taskId }) => taskId === task.id);

/** What git ignores there. A folder that is ignored whole is one entry, with a final slash. */
export async function ignoredIn(tree: Checkout): Promise<string[]> {
  const listing = await gitIn(tree, 'ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory');
  return entriesOf(listing);
}

const isWithin = (path: string, folder: string): boolean => join(path, '/').startsWith(join(folder, '/'));

/** Of the files that git ignores only `outputs` count, where they are known. Otherwise all do that aweek did not put there. */
export async function holdsIgnoredWork(tree: Checkout, outputs?: readonly string[]): Promise<boolean> {
  const made = outputs?.filter((file) => exists(join(tree.projectDir, file)));
  const wasProvisioned = amongEntries(provisionedFiles(tree.projectDir));
  return (await ignoredIn(tree)).some(
    (entry) => made?.some((file) => isWithin(file, entry) || isWithin(entry, file)) ?? !wasProvisioned(entry),
  );
}

async function holdsWork(tree: Checkout, outputs?: readonly string[]): Promise<boolean> {
  if ((await uncommittedIn(tree)).length > 0) return true;
  if (!(await gitIn(tree, 'for-each-ref', '--count=1', '--contains', 'HEAD', 'refs/heads'))) return true;
  return (await holdsIgnoredWork(tree, outputs)) || hasCommitsInSubmodules(tree);
}

/** One that git cannot look into counts as holding work. */
export async function listWorktrees(repository: Repository): Promise<Worktree[]> {
  const { ours } = await locate(repository);
  const withState = async (tree: Tree): Promise<Worktree> => ({
    ...tree,
    uncommitted: await holdsWork(checkoutAt(tree.path, repository)).catch(() => true),
  });
  return Promise.all(ours.map(withState));
}

/** Git's own words, without its chatter. */
function noWorktree(error: unknown): unknown {
  if (codeOf(error) !== 'EGIT') return error;
  const lines = messageOf(error)
    .split('\n')
    .filter((line) => !/^(Preparing worktree|Updating files|hint:)/.test(line));
  const cause = lines.join('\n').trim();
  const lacksRepository = /not a git repository|Needed a single revision/.test(cause);
  const hint = lacksRepository
    ? 'Isolation needs a git repository with at least one commit.'
    : 'Get `git worktree add` to work in this repository, or turn isolation off with --no-worktree.';
  return new AweekError('EWORKTREE', `No worktree could be made: ${cause}`, hint);
}

export interface Opening {
  /** Unset, the task's usual one. */
  branch?: string;
  /** Gives the commit at which the branch is made, if it is not there. */
  startAt(): Promise<string>;
}

async function addWorktree(repository: Repository, task: TaskName, opening: Opening, others: Tree[]): Promise<void> {
  const path = join(worktreesFolder(repository), task.agent, task.id);
  const wanted = opening.branch ?? branchOf(task);
  // In a copy of the project, the original's worktree has the branch.
  const isTaken = others.some(({ branch }) => branch === wanted);
  const branch = isTaken ? `${wanted}-${repository.projectId.slice(0, 6)}` : wanted;
  await unlessRefused(gitIn(repository, 'worktree', 'remove', path));
  forgetProvisioning(path);
  if (await tipOf(repository, branch)) return void (await gitIn(repository, 'worktree', 'add', path, branch));
  const start = isTaken ? `refs/heads/${wanted}` : await opening.startAt();
  try {
    await gitIn(repository, 'worktree', 'add', '--no-track', '-b', branch, path, start);
  } catch (error) {
    // Git has made the branch by then. This goes on even if the run was cancelled.
    const cleaning = { ...repository, signal: undefined };
    await removeWorktree(cleaning, path);
    await deleteBranch(cleaning, branch);
    throw error;
  }
}

/** The task's worktree, which is made when it is not there, and the project's folder inside it. */
export async function openWorktree(
  repository: Repository,
  task: TaskName,
  opening: Opening,
): Promise<Tree & { folder: string }> {
  try {
    const inside = await gitIn(repository, 'rev-parse', '--show-prefix');
    const { ours, others } = await locate(repository);
    let tree = ours.find(({ taskId }) => taskId === task.id);
    if (!tree) await addWorktree(repository, task, opening, others);
    tree ??= await findTree(repository, task);
    if (!tree) throw new AweekError('EGIT', 'git does not list the worktree that it has just made.', '');
    return { ...tree, folder: join(tree.path, inside).replace(/\/$/, '') };
  } catch (error) {
    throw noWorktree(error);
  }
}

/** Removes it whatever it holds. Git itself would keep one that has a submodule, or a read-only folder. */
export async function removeWorktree(checkout: Checkout, path: string): Promise<void> {
  removeTree(path);
  forgetProvisioning(path);
  await unlessRefused(gitIn(checkout, 'worktree', 'remove', '--force', '--force', path));
}

/** Git refuses if the branch is checked out somewhere, and it then stays. */
export async function deleteBranch(checkout: Checkout, branch: string): Promise<boolean> {
  return (await unlessRefused(gitIn(checkout, 'branch', '--delete', '--force', '--', branch))) !== undefined;
}

/** `outputs` are the files that its task is known to make, from the repository's top. */
export async function removeIfClean(repository: Repository, { path }: Tree, outputs?: string[]): Promise<boolean> {
  if (await holdsWork(checkoutAt(path, repository), outputs)) return false;
  // Unlike `removeWorktree`, this heeds a lock that the owner has put on it.
  const removed = (await unlessRefused(gitIn(repository, 'worktree', 'remove', '--force', path))) !== undefined;
  if (removed) forgetProvisioning(path);
  return removed;
}

/**
 * Removes those of the chosen tasks' worktrees that hold no work, and the branches that hold none either. It gives up
 * at the first git that hangs.
 */
export async function removeCleanWorktrees(
  repository: Repository,
  choose: (tree: Tree) => { startedAt?: string } | false,
): Promise<void> {
  if (!existsSync(worktreesFolder(repository))) return;
  for (const tree of (await locate(repository)).ours) {
    const chosen = choose(tree);
    if (!chosen || !(await unlessRefused(removeIfClean(repository, tree)))) continue;
    const branch = tree.branch.startsWith('aweek/') ? tree.branch : branchOf({ id: tree.taskId, agent: tree.agent });
    if (chosen.startedAt && chosen.startedAt === (await tipOf(repository, branch)))
      await deleteBranch(repository, branch);
    else await unlessRefused(gitIn(repository, 'branch', '--delete', branch));
  }
}
