// Dropping a result, and bringing it back within retentionDays.
import { AweekError } from '../../core/errors.ts';
import { type ResultState, resultStateOf } from '../../core/result/state.ts';
import type { Task } from '../../core/task/task.ts';
import { asName } from '../../core/text/quote.ts';
import { plural } from '../../core/text/text.ts';
import { toIso } from '../../core/time/instant.ts';
import { exists } from '../../files/text-file.ts';
import { gitIn, isAncestor, tipOf } from '../../git/commits.ts';
import { unlessRefused } from '../../git/git.ts';
import type { Repository } from '../../git/locate.ts';
import { resultFiles } from '../../results/files.ts';
import { maskForChanges } from '../../results/inspect.ts';
import { lookAtChange } from '../../results/live-change.ts';
import { repositoryOf } from '../../results/repository.ts';
import { clearAway, describeKept, rule } from '../../results/rulings.ts';
import { changeAt, stateOf } from '../../results/standing.ts';
import { bringDeliverablesBack, keepCommit, setDeliverablesAside } from '../../results/versions.ts';
import type { Project } from '../../store/project.ts';
import { mapAgents } from '../../store/records/agents.ts';
import { lastRunOf } from '../../store/records/runs.ts';
import { openChanges } from '../../store/records/tasks.ts';
import { type Context, requireConfirmation } from '../operation.ts';
import { lostChange, requireEnded } from './refusals.ts';

export interface Outcome {
  id: string;
  state: ResultState;
  /** What else the owner should know, a sentence each. */
  notes: string[];
}

export async function discardResult(
  { project, env, config }: Context,
  task: Task,
  input: { reason?: string; confirmed?: boolean },
): Promise<Outcome> {
  requireEnded(task, 'discard');
  const repository = repositoryOf(project, env);
  const live = await lookAtChange(project, repository, task);
  const isMerged = task.ruling?.state === 'accepted' && !task.change?.pullRequest;
  if (live && (live.standing === 'merged' || isMerged))
    throw new AweekError('ETASK_STATE', `The change of ${task.id} has been merged.`, 'Take it back with `git revert`.');
  const what = live ? ` and deletes the branch ${live.branch}` : '';
  requireConfirmation(
    input,
    `This discards "${task.title}" of ${task.agent}${what}. It can be brought back for ${plural(config.retentionDays, 'day')}.`,
  );

  const inProject = resultFiles(project, task).filter(({ isDeliverable }) => !isDeliverable);
  const held = live && live.standing !== 'lost' ? live : undefined;
  // The record comes before any deleting, so that a kill leaves nothing that cannot be found again.
  if (held) await keepCommit(repository, task, held.head);
  const change = held && (await changeAt(repository, task, held, maskForChanges(project, env)));
  const ruling = {
    state: 'discarded',
    at: toIso(Date.now()),
    through: 'aweek',
    note: input.reason ?? task.ruling?.note,
  } as const;
  requireEnded(
    project.transact((tx) => rule(tx, task, ruling, change)),
    'discard',
  );
  setDeliverablesAside(project, task);
  const keptAt = lastRunOf(project, task)?.worktree?.keptAt;
  const notes = [
    held ? await clearAway(repository, task, held) : keptAt && exists(keptAt) && describeKept(keptAt),
    ...(held ? await builtOn(project, repository, task, held.head) : []),
    task.change?.pullRequest &&
      !task.change.pullRequestEnded &&
      `Its pull request stays open: ${task.change.pullRequest}`,
    inProject.length > 0 &&
      `It had no worktree, so what it wrote in the project stays: ${inProject
        .slice(0, 10)
        .map(({ path }) => asName(path))
        .join(', ')}`,
  ];
  return { id: task.id, state: 'discarded', notes: notes.filter((note) => typeof note === 'string') };
}

/** A sentence for each open change that would still bring the discarded work in. */
async function builtOn(project: Project, repository: Repository, { id }: Task, head: string): Promise<string[]> {
  const notes: string[] = [];
  for (const other of mapAgents(project, ({ slug }) => openChanges(project, slug)).results.flat())
    if (other.id !== id && other.change && (await unlessRefused(isAncestor(repository, head, other.change.head))))
      notes.push(`The change of ${other.id} builds on it, and still includes it.`);
  return notes;
}

export async function restoreResult({ project, env }: Context, task: Task): Promise<Outcome> {
  const repository = repositoryOf(project, env);
  const live = await lookAtChange(project, repository, task);
  if (stateOf(task, live) !== 'discarded')
    throw new AweekError(
      'ETASK_STATE',
      `The result of ${task.id} has not been discarded.`,
      `See it with \`aweek show ${task.id}\`.`,
    );
  requireEnded(task, 'discard');
  if (live?.standing === 'lost') throw lostChange(task);
  if (live && !(await tipOf(repository, live.branch)))
    await gitIn(repository, 'branch', '--no-track', '--', live.branch, live.head);
  bringDeliverablesBack(project, task);
  return { id: task.id, state: resultStateOf(project.transact((tx) => rule(tx, task, undefined))), notes: [] };
}
