// Stores the change that an isolated task has left, with what the owner must be told of it.
import type { Change } from '../../core/result/result.ts';
import type { Task } from '../../core/task/task.ts';
import { gitIn, isAncestor } from '../../git/commits.ts';
import { unlessRefused } from '../../git/git.ts';
import type { Repository } from '../../git/locate.ts';
import { checkoutAt } from '../../git/work.ts';
import { findTree } from '../../git/worktrees.ts';
import { isUntouched, tasksBefore } from '../../results/earlier-work.ts';
import { inspectChange, maskForChanges } from '../../results/inspect.ts';
import { lookAtChange } from '../../results/live-change.ts';
import { repositoryOf } from '../../results/repository.ts';
import { keepCommit } from '../../results/versions.ts';
import { findTask, readTask } from '../../store/records/tasks.ts';
import { changeTask, type Job } from '../job.ts';

/** Gives the branch that holds it, which for a routine may be that of the change which it continues. */
export async function recordChange(
  job: Job,
  made: Change | undefined,
  completes: boolean,
): Promise<string | undefined> {
  const { project, tickEnv } = job;
  const task = readTask(project, job.task.id, job.task.agent);
  const repository = repositoryOf(project, tickEnv);
  const store = (change: Change | undefined): Promise<void> =>
    project.transactWhenFree((tx) => changeTask(tx, task, { change }));
  if (!made) return void (await store(undefined));

  await keepCommit(repository, task, made.head);
  const found = await inspectChange(
    repository,
    task,
    { fork: made.fork ?? made.head, head: made.head },
    maskForChanges(project, tickEnv),
  );
  const { pullRequest, conflicts } = task.change ?? {};
  const includesDiscarded = await discardedIn(job, repository, task, made);
  const change = { ...made, ...found, includesDiscarded, pullRequest, conflicts: completes ? undefined : conflicts };
  await store(change);
  const earlier = completes && task.start?.continues ? findTask(project, task.start.continues, task.agent) : undefined;
  if (!earlier?.change || !(await takeBranchOver(job, repository, earlier, change))) return change.branch;

  const continued = { ...earlier.change, continuedBy: task.id };
  await project.transactWhenFree((tx) => {
    changeTask(tx, task, { change: { ...change, branch: continued.branch, pullRequest: continued.pullRequest } });
    changeTask(tx, earlier, { change: continued });
  });
  return continued.branch;
}

/** The owner may have discarded the work that it started from while it was under way. */
async function discardedIn(
  { project }: Job,
  repository: Repository,
  task: Task,
  { head }: Change,
): Promise<string[] | undefined> {
  const continued = task.start?.continues && findTask(project, task.start.continues, task.agent);
  const ids: string[] = [];
  for (const { id, ruling, change } of [...tasksBefore(project, task), ...(continued ? [continued] : [])]) {
    const isDropped = change && ruling?.state === 'discarded' && change.continuedBy !== task.id;
    if (isDropped && (await unlessRefused(isAncestor(repository, change.head, head)))) ids.push(id);
  }
  return ids.length > 0 ? ids : undefined;
}

/**
 * A routine's run works on a branch of its own, so that a failure leaves the open change as it was. Only when it
 * completes does its branch take the other's name, and only if that one has not been touched or revised meanwhile.
 */
async function takeBranchOver(
  { project }: Job,
  repository: Repository,
  earlier: Task,
  { branch, head }: Change,
): Promise<boolean> {
  const open = await lookAtChange(project, repository, earlier);
  if (!open || !(await isUntouched(repository, earlier, open))) return false;
  if (!(await isAncestor(repository, open.head, head))) return false;
  const kept = await findTree(repository, earlier);
  if (kept) await gitIn(checkoutAt(kept.path, repository), 'checkout', '--quiet', '--detach');
  return (await unlessRefused(gitIn(repository, 'branch', '-M', '--', branch, open.branch))) !== undefined;
}
