// An isolated task works on the branch aweek/<agent>/<task>, in a worktree outside the project. Git itself refuses to
// drop uncommitted work or an unmerged branch.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { AweekError, codeOf, messageOf } from '../core/errors.ts';
import type { Run } from '../core/outcome/run.ts';
import type { Task } from '../core/task/task.ts';
import { exists } from '../files/text-file.ts';
import { type GitOptions, git } from './git.ts';
import { locate, type Repository, type Tree, worktreesFolder } from './locate.ts';

export interface Worktree extends Tree {
  /** Whether removing it would lose work. */
  uncommitted: boolean;
}

const MAX_IGNORED_NAMED = 5;

type TaskName = Pick<Task, 'id' | 'agent'>;

/** Whether git agreed. A git that hangs is no answer, so that rejects. */
const succeeds = (work: Promise<unknown>): Promise<boolean> =>
  work.then(
    () => true,
    (error: unknown) => (codeOf(error) === 'EGIT_HUNG' ? Promise.reject(error) : false),
  );
const branchOf = (task: TaskName): string => `aweek/${task.agent}/${task.id}`;
/** For a task that was under way when its project was copied. The original's worktree has the usual branch. */
const branchInCopy = (task: TaskName, { projectId }: Repository): string =>
  `${branchOf(task)}-${projectId.slice(0, 6)}`;

const findTree = async (repository: Repository, task: TaskName): Promise<Tree | undefined> =>
  (await locate(repository)).ours.find(({ taskId }) => taskId === task.id);

/** A folder that is ignored whole is one entry, with a final slash. */
async function ignoredIn({ path }: Tree, how: GitOptions): Promise<string[]> {
  const listing = await git(path, how, 'ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory');
  return listing.split('\0').filter(Boolean);
}

const isWithin = (path: string, folder: string): boolean => join(path, '/').startsWith(join(folder, '/'));

/**
 * Git would remove two kinds of work without a word: commits on no branch, and files that it ignores. Of those only
 * `outputs` count, where they are known.
 */
async function holdsWork(tree: Tree, how: GitOptions, outputs?: readonly string[]): Promise<boolean> {
  if (await git(tree.path, how, 'status', '--porcelain')) return true;
  if (!(await git(tree.path, how, 'for-each-ref', '--count=1', '--contains', 'HEAD', 'refs/heads'))) return true;
  const made = outputs?.filter((file) => exists(join(tree.path, file)));
  return (await ignoredIn(tree, how)).some(
    (entry) => made?.some((file) => isWithin(file, entry) || isWithin(entry, file)) ?? true,
  );
}

/** One that git cannot look into counts as holding work. */
export async function listWorktrees(repository: Repository): Promise<Worktree[]> {
  const { ours } = await locate(repository);
  return Promise.all(
    ours.map(async (tree) => ({ ...tree, uncommitted: await holdsWork(tree, repository).catch(() => true) })),
  );
}

async function addWorktree(repository: Repository, task: TaskName, others: Tree[]): Promise<void> {
  const run = (...args: string[]): Promise<string> => git(repository.projectDir, repository, ...args);
  const hasBranch = (branch: string): Promise<boolean> =>
    succeeds(run('rev-parse', '--verify', `refs/heads/${branch}`));
  const path = join(worktreesFolder(repository), task.agent, task.id);
  await succeeds(run('worktree', 'remove', path));
  const isTaken = others.some(({ branch }) => branch === branchOf(task));
  const [branch, start] = isTaken ? [branchInCopy(task, repository), branchOf(task)] : [branchOf(task), 'HEAD'];
  await run('worktree', 'add', ...((await hasBranch(branch)) ? [path, branch] : ['-b', branch, path, start]));
}

/** The project's folder inside the task's worktree, which is made when it is not there. */
export async function openWorktree(repository: Repository, task: TaskName): Promise<string> {
  try {
    const inside = await git(repository.projectDir, repository, 'rev-parse', '--show-prefix');
    const { ours, others } = await locate(repository);
    let tree = ours.find(({ taskId }) => taskId === task.id);
    if (!tree) await addWorktree(repository, task, others);
    tree ??= await findTree(repository, task);
    return join(tree?.path ?? '', inside).replace(/\/$/, '');
  } catch (error) {
    if (codeOf(error) === 'EGIT_HUNG') throw error;
    const cause = messageOf(error).trim().split('\n').at(-1);
    throw new AweekError(
      'EWORKTREE',
      `No worktree could be made: ${cause}`,
      'Isolation needs a git repository with at least one commit.',
    );
  }
}

async function removeIfClean(repository: Repository, tree: Tree, outputs?: string[]): Promise<boolean> {
  if (await holdsWork(tree, repository, outputs)) return false;
  const { projectDir } = repository;
  const removed = await succeeds(git(projectDir, repository, 'worktree', 'remove', tree.path));
  const task = { id: tree.taskId, agent: tree.agent };
  const branch = tree.branch === branchInCopy(task, repository) ? tree.branch : branchOf(task);
  if (removed) await succeeds(git(projectDir, repository, 'branch', '-d', branch));
  return removed;
}

/**
 * Says what the task changed, committed or not, and removes its worktree when that is clean and not needed again.
 * `outputs` are the files that it is known to make, relative to the project.
 */
export async function closeWorktree(
  repository: Repository,
  task: TaskName,
  { keep, outputs }: { keep: boolean; outputs: readonly string[] },
): Promise<NonNullable<Run['worktree']>> {
  const { projectDir, env } = repository;
  const tree = await findTree(repository, task).catch(() => undefined);
  if (!tree) return { branch: branchOf(task), diffStat: 'Its worktree is gone, so its changes could not be counted.' };
  const { branch, path } = tree;
  // An index of its own counts new files too, and leaves the worktree's as the agent left it.
  const index = `${path}.index`;
  const counting = { ...repository, env: { ...env, GIT_INDEX_FILE: index } };
  try {
    const head = await git(path, repository, 'rev-parse', 'HEAD');
    const base = await git(projectDir, repository, 'merge-base', 'HEAD', head);
    await git(path, counting, 'read-tree', 'HEAD');
    await git(path, counting, 'add', '--all');
    const diffStat = await git(path, counting, 'diff', '--cached', '--stat=100', '--stat-count=20', base);
    const ignored = (await ignoredIn(tree, repository)).slice(0, MAX_IGNORED_NAMED).join(', ');
    const inside = await git(projectDir, repository, 'rev-parse', '--show-prefix');
    const inTree = outputs.map((file) => join(inside, file));
    const removed = !keep && (await removeIfClean(repository, tree, inTree));
    const aside = ignored && `\nIgnored by git${removed ? ', and removed with the worktree' : ''}: ${ignored}`;
    return { branch, diffStat: (diffStat || 'No changes.') + aside, keptAt: removed ? undefined : path };
  } catch (error) {
    return { branch, diffStat: `Its changes could not be counted: ${messageOf(error)}`, keptAt: path };
  } finally {
    rmSync(index, { force: true });
  }
}

/** Removes those of the chosen tasks' worktrees that hold no work. It gives up at the first git that hangs. */
export async function removeCleanWorktrees(repository: Repository, isChosen: (tree: Tree) => boolean): Promise<void> {
  if (!existsSync(worktreesFolder(repository))) return;
  for (const tree of (await locate(repository)).ours)
    if (isChosen(tree)) await succeeds(removeIfClean(repository, tree));
}
