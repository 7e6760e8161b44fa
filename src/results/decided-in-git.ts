// Changes that the owner has merged or deleted with plain git, and branches that aweek has no record of yet.
import { Type } from '@sinclair/typebox';
import type { Ruling } from '../core/result/result.ts';
import { isOpenChange } from '../core/result/state.ts';
import type { Task } from '../core/task/task.ts';
import { toIso } from '../core/time/instant.ts';
import type { Environment } from '../files/environment.ts';
import { digest } from '../files/ids.ts';
import { gitIn } from '../git/commits.ts';
import { unlessRefused } from '../git/git.ts';
import type { Repository } from '../git/locate.ts';
import { tryLock } from '../store/locks.ts';
import type { Project } from '../store/project.ts';
import { findTask } from '../store/records/tasks.ts';
import { maskForChanges } from './inspect.ts';
import { lookAtChange } from './live-change.ts';
import { repositoryOf } from './repository.ts';
import { clearAway, RESULTS_LOCK, rule } from './rulings.ts';
import { changeAt } from './standing.ts';
import { keepCommit } from './versions.ts';

const LAST_LOOK = 'cache/branches.json';
const LastLook = Type.Object({ digest: Type.String() });

/** Undefined if no branch has moved since the changes were last looked at. That costs one git command. */
async function newLook(
  project: Project,
  repository: Repository,
  open: readonly Task[],
): Promise<{ digest: string } | undefined> {
  const branches = await unlessRefused(gitIn(repository, 'for-each-ref', 'refs/heads', 'refs/remotes'));
  const look = { digest: digest(`${branches}${open.map(({ id }) => id)}`) };
  return branches === undefined || project.readCached(LAST_LOOK, LastLook)?.digest === look.digest ? undefined : look;
}

/** By id, the states of those that are merged or gone, before a tick has stored that. It writes nothing, and never rejects. */
export async function decidedInGit(
  project: Project,
  env: Environment,
  open: readonly Task[],
): Promise<Map<string, Ruling['state']>> {
  const states = new Map<string, Ruling['state']>();
  try {
    const repository = repositoryOf(project, env);
    for (const task of (await newLook(project, repository, open)) ? open : []) {
      const live = await unlessRefused(lookAtChange(project, repository, task));
      if (live && live.standing !== 'open') states.set(task.id, live.standing === 'merged' ? 'accepted' : 'discarded');
    }
  } catch {
    // A change then stays in the inbox, and `show` names the cause.
  }
  return states;
}

/** Gives each change its ruling once it is merged or gone. */
export async function noticeGit(project: Project, env: Environment, open: readonly Task[]): Promise<void> {
  const lock = tryLock(project.lockFile(RESULTS_LOCK));
  if (!lock) return;
  try {
    const repository = repositoryOf(project, env);
    const look = await newLook(project, repository, open);
    if (!look) return;
    for (const { id, agent } of open) {
      const task = findTask(project, id, agent);
      if (task && isOpenChange(task)) await unlessRefused(noticeChange(project, repository, task));
    }
    project.transact((tx) => tx.write(LAST_LOOK, LastLook, look));
  } finally {
    lock.release();
  }
}

async function noticeChange(project: Project, repository: Repository, task: Task): Promise<void> {
  const live = await lookAtChange(project, repository, task);
  if (!live || live.standing === 'open') return;
  const isMerged = live.standing === 'merged';
  // The owner's own branch is theirs to delete, but one that aweek made has done its job.
  if (isMerged && live.branch.startsWith('aweek/')) await clearAway(repository, task, live);
  const ruling = task.ruling ?? { state: isMerged ? 'accepted' : 'discarded', at: toIso(Date.now()), through: 'git' };
  const pullRequestEnded = task.change?.pullRequest ? true : undefined;
  const change = task.change && { ...task.change, head: live.head, pullRequestEnded };
  project.transact((tx) => rule(tx, task, ruling, change));
}

/** Records the changes of completed tasks that have none on record: from an earlier release, or whose commit failed. */
export async function adoptBranches(project: Project, env: Environment): Promise<void> {
  const repository = repositoryOf(project, env);
  const branches = await unlessRefused(
    gitIn(repository, 'for-each-ref', '--format=%(refname:lstrip=3)', 'refs/heads/aweek'),
  );
  for (const [, agent, id = ''] of (branches ?? '').matchAll(/^([a-z0-9-]+)\/([\w-]+)$/gm)) {
    const task = findTask(project, id, agent);
    if (task?.status !== 'completed' || task.change || task.ruling) continue;
    const live = await unlessRefused(lookAtChange(project, repository, task));
    if (live?.standing !== 'open') continue;
    const change = await changeAt(repository, task, live, maskForChanges(project, env));
    await keepCommit(repository, task, change.head);
    project.transact((tx) => rule(tx, task, findTask(tx, id, agent)?.ruling, change));
  }
}
