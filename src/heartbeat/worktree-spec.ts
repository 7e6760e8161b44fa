// Whether a task's run is isolated, and what its branch starts from.

import { openRevision } from '../core/result/state.ts';
import { kindOf } from '../core/task/kinds.ts';
import { oneLine, titleFrom } from '../core/text/text.ts';
import { commitOf } from '../git/commits.ts';
import { unlessRefused } from '../git/git.ts';
import { changesOf, changeToContinue, type EarlierWork, startFrom, tasksBefore } from '../results/earlier-work.ts';
import { repositoryOf } from '../results/repository.ts';
import type { WorktreeSpec } from '../run/spec.ts';
import { runsOfTask } from '../store/records/runs.ts';
import type { Job } from './job.ts';

export interface WorkspacePlan {
  worktree?: WorktreeSpec;
  /** The changes that it follows, whether or not they are in its folder. */
  builtOn: EarlierWork[];
}

export async function planWorkspace(job: Job): Promise<WorkspacePlan> {
  const { project, tickEnv, config, agent, task } = job;
  const { acts } = kindOf(task);
  const before = tasksBefore(project, task).filter(({ start, change }) => start || change);
  const isolation = acts ? ((await needsBranch(job)) ? 'worktree' : (task.isolation ?? agent.isolation)) : undefined;
  if (before.length === 0 && isolation !== 'worktree' && !task.start) return { builtOn: [] };

  const repository = repositoryOf(project, tickEnv);
  const builtOn = await changesOf(project, repository, before);
  // Work that is not merged is only on its branch, so whatever follows it needs a worktree too.
  const follows = task.isolation !== 'none' && builtOn.some(({ change }) => change.standing !== 'merged');
  const hasWorkedInPlace = task.conversation !== undefined && !task.start;
  const goesOn = task.start !== undefined && task.isolation !== 'none';
  if (isolation !== 'worktree' && !goesOn && (!follows || hasWorkedInPlace)) return { builtOn };

  const continued =
    builtOn.length === 0 && task.routineId && !task.change
      ? await changeToContinue(project, repository, task)
      : undefined;
  if (continued) builtOn.push(continued);
  const after = (await startFrom(repository, builtOn)) ?? task.startsFrom;
  const revision = openRevision(task);
  const worktree: WorktreeSpec = {
    projectId: repository.projectId,
    agent: task.agent,
    taskId: task.id,
    env: { ...tickEnv },
    outputs: [...(task.verify?.files ?? []), ...runsOfTask(project, task).flatMap(({ files = [] }) => files)],
    subject: job.mask(revision ? `Revise: ${titleFrom(revision.text)}` : oneLine(task.title)),
    keepsWork: acts,
    baseBranch: config.baseBranch,
    setup: config.worktreeSetup,
    after: after && { ...after, continues: continued?.task.id },
    start: task.start,
    branch: task.change?.branch,
    lastHead: task.change?.head,
    mergesBase: task.change?.conflicts !== undefined,
  };
  return { worktree, builtOn };
}

/** What a run changes on another machine can come home only on a branch. */
async function needsBranch({ project, tickEnv, run }: Job): Promise<boolean> {
  if (!run.machine || run.access === 'read') return false;
  return (await unlessRefused(commitOf(repositoryOf(project, tickEnv), 'HEAD'))) !== undefined;
}
