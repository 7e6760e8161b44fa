// The earlier work that a task's branch starts from: that of the task it follows, reviews or was delegated by, or its
// routine's open change.
import type { Start } from '../core/result/result.ts';
import { isOpenChange } from '../core/result/state.ts';
import type { Task } from '../core/task/task.ts';
import { baseNamed } from '../git/base.ts';
import { isAncestor, makeCommit, mergeFiles, tipOf } from '../git/commits.ts';
import { unlessRefused } from '../git/git.ts';
import { whereCheckedOut } from '../git/landing.ts';
import type { Repository } from '../git/locate.ts';
import { hasEnded, tipOnRemote } from '../git/pull-requests.ts';
import { findTree } from '../git/worktrees.ts';
import type { Project } from '../store/project.ts';
import { findTask, openChanges } from '../store/records/tasks.ts';
import { type LiveChange, lookAtChange } from './live-change.ts';
import { amendChange } from './rulings.ts';

export interface EarlierWork {
  task: Task;
  change: LiveChange;
}

/** The changes of those tasks, unless they were discarded. */
export async function changesOf(
  project: Project,
  repository: Repository,
  tasks: readonly Task[],
): Promise<EarlierWork[]> {
  const found: EarlierWork[] = [];
  for (const task of tasks) {
    if (task.ruling?.state === 'discarded' || !(task.change || task.start)) continue;
    const change = await unlessRefused(lookAtChange(project, repository, task));
    const isThere = change && (change.standing === 'deleted' ? task.change?.continuedBy : change.standing !== 'lost');
    if (isThere) found.push({ task, change });
  }
  return found;
}

export function tasksBefore(project: Project, { reviews, origin, after = [] }: Task): Task[] {
  const named = [reviews, origin?.taskId ? { id: origin.taskId, agent: origin.from } : undefined];
  return [
    ...named.flatMap((name) => (name && findTask(project, name.id, name.agent)) ?? []),
    ...after.flatMap((id) => findTask(project, id) ?? []),
  ];
}

/** Several changes are merged. One that conflicts with those before it is left out. */
export async function startFrom(repository: Repository, earlier: readonly EarlierWork[]): Promise<Start | undefined> {
  let start: Start | undefined;
  for (const { task, change } of earlier) {
    // A change that was merged here may not have reached the remote from which fresh work starts.
    const landed =
      change.standing === 'merged' && (await tipOf(repository, (await baseNamed(repository, change.base)).branch));
    const commit = landed && (await isAncestor(repository, change.head, landed)) ? landed : change.head;
    if (!start || (await isAncestor(repository, start.commit, commit)))
      start = { base: start?.base ?? task.start?.base, commit };
    else if (!(await isAncestor(repository, commit, start.commit))) {
      const { tree, conflicts } = await mergeFiles(repository, start.commit, commit);
      const merge = { tree, parents: [start.commit, commit], message: `Merge branch '${change.branch}'` };
      if (conflicts.length === 0) start = { ...start, commit: await makeCommit(repository, merge) };
    }
  }
  return start;
}

/** The routine's open change, unless the owner has committed to it, here or in its pull request, or has it checked out. */
export async function changeToContinue(
  project: Project,
  repository: Repository,
  task: Task,
): Promise<EarlierWork | undefined> {
  const last = openChanges(project, task.agent)
    .filter(
      ({ routineId, id, opinion }) =>
        routineId && routineId === task.routineId && id !== task.id && opinion?.verdict !== 'pending',
    )
    .sort((a, b) => (a.endedAt ?? '').localeCompare(b.endedAt ?? ''))
    .at(-1);
  const change = last && (await unlessRefused(lookAtChange(project, repository, last)));
  if (!last || !change || !(await isUntouched(repository, last, change))) return undefined;
  const address = last.change?.pullRequest;
  if (!address) return { task: last, change };
  // Offline, the pull request is taken to be as aweek left it. A push never overwrites another's commits anyway.
  const pushed = await tipOnRemote(repository, change.base, change.branch).catch(() => change.head);
  if (pushed && !(await hasEnded(repository, address))) {
    const isOurs = await unlessRefused(isAncestor(repository, pushed, change.head));
    return isOurs ? { task: last, change } : undefined;
  }
  project.transact((tx) => amendChange(tx, last, { pullRequestEnded: true }));
  return undefined;
}

export async function isUntouched(repository: Repository, task: Task, change: LiveChange): Promise<boolean> {
  const isAsLeft = change.head === task.change?.head && !task.change.hasMoved;
  if (!isOpenChange(task) || change.standing !== 'open' || !isAsLeft) return false;
  return (await whereCheckedOut(repository, change.branch)) === (await findTree(repository, task))?.path;
}
