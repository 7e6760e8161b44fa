// An isolated task works on the branch aweek/<agent>/<task>, in a worktree outside the project. Git is the only record
// of where worktrees are, and git itself refuses to drop uncommitted work or an unmerged branch.
import { execFile } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { AweekError, messageOf } from '../core/errors.ts';
import type { Run } from '../core/outcome/run.ts';
import type { Task } from '../core/task/task.ts';
import type { Environment } from '../files/environment.ts';
import { homeOf } from '../files/home.ts';
import { digest } from '../files/ids.ts';

export interface Worktree {
  agent: string;
  taskId: string;
  /** The one that it is on now, which the agent may have changed. */
  branch: string;
  path: string;
  /** Whether removing it would lose work. */
  uncommitted: boolean;
}

type Tree = Omit<Worktree, 'uncommitted'>;

const NO_BRANCH = '(no branch)';
const MAX_IGNORED_NAMED = 5;

type TaskName = Pick<Task, 'id' | 'agent'>;

async function git(folder: string, env: Environment, ...args: string[]): Promise<string> {
  // An agent may have edited the repository's hooks, and these commands run outside its access level.
  const safely = ['-c', 'core.hooksPath=/dev/null', '-c', 'core.fsmonitor=false', '-c', 'core.quotePath=false'];
  const { stdout } = await promisify(execFile)('git', [...safely, ...args], { cwd: folder, env, maxBuffer: 2 ** 26 });
  return stdout.trimEnd();
}

const succeeds = (work: Promise<unknown>): Promise<boolean> =>
  work.then(
    () => true,
    () => false,
  );
const branchOf = (task: TaskName): string => `aweek/${task.agent}/${task.id}`;

function worktreesFolder(projectDir: string, env: Environment): string {
  return join(env.XDG_STATE_HOME || join(homeOf(env), '.local/state'), 'aweek/worktrees', digest(projectDir));
}

/** Told by their folders: the owner may check aweek's branches out too, and projects may share one repository. */
async function locate(projectDir: string, env: Environment): Promise<Tree[]> {
  const listing = await git(projectDir, env, 'worktree', 'list', '--porcelain', '-z').catch(() => '');
  const all = listing.matchAll(/worktree ([^\0]+)\0HEAD \w+\0(?:branch refs\/heads\/([^\0]+))?/g);
  return [...all].flatMap(([, path = '', branch = NO_BRANCH]) => {
    const ours = basename(dirname(dirname(path))) === digest(projectDir) && existsSync(path);
    return ours ? { agent: basename(dirname(path)), taskId: basename(path), branch, path } : [];
  });
}

const findTree = async (projectDir: string, env: Environment, task: TaskName): Promise<Tree | undefined> =>
  (await locate(projectDir, env)).find(({ taskId }) => taskId === task.id);

/** A folder that is ignored whole is one entry, with a final slash. */
async function ignoredIn({ path }: Tree, env: Environment): Promise<string[]> {
  const listing = await git(path, env, 'ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory');
  return listing.split('\0').filter(Boolean);
}

const isWithin = (path: string, folder: string): boolean => join(path, '/').startsWith(join(folder, '/'));

/**
 * Git would remove two kinds of work without a word: commits on no branch, and files that it ignores. Of those only
 * `outputs` count, where they are known.
 */
async function holdsWork(tree: Tree, env: Environment, outputs?: readonly string[]): Promise<boolean> {
  if (await git(tree.path, env, 'status', '--porcelain')) return true;
  if (!(await git(tree.path, env, 'for-each-ref', '--count=1', '--contains', 'HEAD', 'refs/heads'))) return true;
  const made = outputs?.filter((file) => existsSync(join(tree.path, file)));
  return (await ignoredIn(tree, env)).some(
    (entry) => made?.some((file) => isWithin(file, entry) || isWithin(entry, file)) ?? true,
  );
}

export async function listWorktrees(projectDir: string, env: Environment): Promise<Worktree[]> {
  const found = await locate(projectDir, env);
  return Promise.all(found.map(async (tree) => ({ ...tree, uncommitted: await holdsWork(tree, env) })));
}

/** The project's folder inside the task's worktree, which is made when it is not there. */
export async function openWorktree(projectDir: string, env: Environment, task: TaskName): Promise<string> {
  const branch = branchOf(task);
  try {
    const inside = await git(projectDir, env, 'rev-parse', '--show-prefix');
    if (!(await findTree(projectDir, env, task))) {
      const path = join(worktreesFolder(projectDir, env), task.agent, task.id);
      await succeeds(git(projectDir, env, 'worktree', 'remove', path));
      const exists = await succeeds(git(projectDir, env, 'rev-parse', '--verify', `refs/heads/${branch}`));
      await git(projectDir, env, 'worktree', 'add', ...(exists ? [path, branch] : ['-b', branch, path, 'HEAD']));
    }
    return join((await findTree(projectDir, env, task))?.path ?? '', inside).replace(/\/$/, '');
  } catch (error) {
    const cause = messageOf(error).trim().split('\n').at(-1);
    throw new AweekError(
      'EWORKTREE',
      `No worktree could be made: ${cause}`,
      'Isolation needs a git repository with at least one commit.',
    );
  }
}

async function removeIfClean(projectDir: string, env: Environment, tree: Tree, outputs?: string[]): Promise<boolean> {
  if (await holdsWork(tree, env, outputs)) return false;
  const removed = await succeeds(git(projectDir, env, 'worktree', 'remove', tree.path));
  if (removed) await succeeds(git(projectDir, env, 'branch', '-d', branchOf({ id: tree.taskId, agent: tree.agent })));
  return removed;
}

/**
 * Says what the task changed, committed or not, and removes its worktree when that is clean and not needed again.
 * `outputs` are the files that it is known to make, relative to the project.
 */
export async function closeWorktree(
  projectDir: string,
  env: Environment,
  task: TaskName,
  { keep, outputs }: { keep: boolean; outputs: readonly string[] },
): Promise<NonNullable<Run['worktree']>> {
  const tree = await findTree(projectDir, env, task);
  if (!tree) return { branch: branchOf(task), diffStat: 'Its worktree is gone, so its changes could not be counted.' };
  const { branch } = tree;
  // An index of its own counts new files too, and leaves the worktree's as the agent left it.
  const index = `${tree.path}.index`;
  const counting = { ...env, GIT_INDEX_FILE: index };
  try {
    const base = await git(projectDir, env, 'merge-base', 'HEAD', await git(tree.path, env, 'rev-parse', 'HEAD'));
    await git(tree.path, counting, 'read-tree', 'HEAD');
    await git(tree.path, counting, 'add', '--all');
    const diffStat = await git(tree.path, counting, 'diff', '--cached', '--stat=100', '--stat-count=20', base);
    const ignored = (await ignoredIn(tree, env)).slice(0, MAX_IGNORED_NAMED).join(', ');
    const inside = await git(projectDir, env, 'rev-parse', '--show-prefix');
    const inTree = outputs.map((file) => join(inside, file));
    const removed = !keep && (await removeIfClean(projectDir, env, tree, inTree));
    const aside = ignored && `\nIgnored by git${removed ? ', and removed with the worktree' : ''}: ${ignored}`;
    return { branch, diffStat: (diffStat || 'No changes.') + aside, keptAt: removed ? undefined : tree.path };
  } catch (error) {
    return { branch, diffStat: `Its changes could not be counted: ${messageOf(error)}`, keptAt: tree.path };
  } finally {
    rmSync(index, { force: true });
  }
}

/** Removes those of the chosen tasks' worktrees that hold no work. */
export async function removeCleanWorktrees(
  projectDir: string,
  env: Environment,
  isChosen: (tree: Pick<Worktree, 'agent' | 'taskId'>) => boolean,
): Promise<void> {
  if (!existsSync(worktreesFolder(projectDir, env))) return;
  for (const tree of await locate(projectDir, env))
    if (isChosen(tree)) await succeeds(removeIfClean(projectDir, env, tree));
}
