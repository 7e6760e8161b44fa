// An isolated task works on the branch aweek/<agent>/<task>, in a worktree outside the project. Git is the only record
// of where worktrees are, and git itself refuses to drop uncommitted work or an unmerged branch.
import { execFile } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { AweekError, messageOf } from '../core/errors.ts';
import type { Run } from '../core/run.ts';
import { hasEnded, type Task } from '../core/task.ts';
import type { Environment } from '../runners/runner.ts';
import { homeOf } from '../store/home.ts';
import { digest } from '../store/ids.ts';
import type { Project } from '../store/project.ts';
import { searchTask } from '../store/tasks.ts';

export interface Worktree {
  agent: string;
  taskId: string;
  branch: string;
  path: string;
  uncommitted: boolean;
}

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

function worktreesFolder(project: Project, env: Environment): string {
  return join(env.XDG_STATE_HOME || join(homeOf(env), '.local/state'), 'aweek/worktrees', digest(project.dir));
}

async function locate(project: Project, env: Environment): Promise<Omit<Worktree, 'uncommitted'>[]> {
  const listing = await git(project.dir, env, 'worktree', 'list', '--porcelain', '-z').catch(() => '');
  const ours = [
    ...listing.matchAll(/worktree ([^\0]+)\0HEAD \w+\0branch refs\/heads\/(aweek\/([^/\0]+)\/([^/\0]+))\0/g),
  ];
  // The owner may have checked such a branch out themselves, and several projects may share one repository.
  return ours
    .map(([, path = '', branch = '', agent = '', taskId = '']) => ({ agent, taskId, branch, path }))
    .filter(({ path }) => path.includes(`/${digest(project.dir)}/`) && existsSync(path));
}

export async function listWorktrees(project: Project, env: Environment): Promise<Worktree[]> {
  const found = await locate(project, env);
  return Promise.all(
    found.map(async (tree) => ({ ...tree, uncommitted: (await git(tree.path, env, 'status', '--porcelain')) !== '' })),
  );
}

/** The project's folder inside the task's worktree, which is made when it is not there. */
export async function openWorktree(project: Project, env: Environment, task: TaskName): Promise<string> {
  const branch = branchOf(task);
  try {
    const inside = await git(project.dir, env, 'rev-parse', '--show-prefix');
    const find = async (): Promise<string | undefined> =>
      (await locate(project, env)).find((tree) => tree.branch === branch)?.path;
    if (!(await find())) {
      const path = join(worktreesFolder(project, env), task.id);
      await succeeds(git(project.dir, env, 'worktree', 'remove', path));
      const exists = await succeeds(git(project.dir, env, 'rev-parse', '--verify', `refs/heads/${branch}`));
      await git(project.dir, env, 'worktree', 'add', ...(exists ? [path, branch] : ['-b', branch, path, 'HEAD']));
    }
    return join((await find()) ?? '', inside).replace(/\/$/, '');
  } catch (error) {
    const cause = messageOf(error).trim().split('\n').at(-1);
    throw new AweekError(
      'EWORKTREE',
      `No worktree could be made: ${cause}`,
      'Isolation needs a git repository with at least one commit.',
    );
  }
}

async function removeIfClean(
  project: Project,
  env: Environment,
  tree: Pick<Worktree, 'path' | 'branch'>,
): Promise<boolean> {
  const removed = await succeeds(git(project.dir, env, 'worktree', 'remove', tree.path));
  if (removed) await succeeds(git(project.dir, env, 'branch', '-d', tree.branch));
  return removed;
}

/** Says what the task changed, committed or not, and removes its worktree when that is clean and not needed again. */
export async function closeWorktree(
  project: Project,
  env: Environment,
  task: TaskName,
  keep: boolean,
): Promise<Run['worktree']> {
  const branch = branchOf(task);
  const tree = (await locate(project, env)).find((each) => each.branch === branch);
  if (!tree) return { branch, diffStat: 'The run left its branch, so its changes could not be counted.' };
  // An index of its own counts new files too, and leaves the worktree's as the agent left it.
  const index = `${tree.path}.index`;
  const counting = { ...env, GIT_INDEX_FILE: index };
  try {
    const base = await git(project.dir, env, 'merge-base', 'HEAD', branch);
    await git(tree.path, counting, 'read-tree', 'HEAD');
    await git(tree.path, counting, 'add', '--all');
    const diffStat = await git(tree.path, counting, 'diff', '--cached', '--stat=100', '--stat-count=20', base);
    const removed = !keep && (await removeIfClean(project, env, tree));
    return { branch, diffStat: diffStat || 'No changes.', keptAt: removed ? undefined : tree.path };
  } catch (error) {
    return { branch, diffStat: `Its changes could not be counted: ${messageOf(error)}`, keptAt: tree.path };
  } finally {
    rmSync(index, { force: true });
  }
}

/** Removes the clean worktrees of tasks that have ended. */
export async function pruneWorktrees(project: Project, env: Environment): Promise<void> {
  if (!existsSync(worktreesFolder(project, env))) return;
  for (const tree of await locate(project, env)) {
    const task = searchTask(project, tree.taskId, tree.agent);
    if (task === 'gone' || (task !== 'unknown' && hasEnded(task))) await removeIfClean(project, env, tree);
  }
}
