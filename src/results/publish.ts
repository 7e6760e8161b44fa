// A change as a pull request, at the owner's word or because its agent is set to open one.
import { describeError } from '../core/errors.ts';
import type { Change, Ruling } from '../core/result/result.ts';
import { isWaitingChange, warningsOf } from '../core/result/state.ts';
import { describeProof, type Task } from '../core/task/task.ts';
import { withoutBars } from '../core/text/quote.ts';
import { oneLine } from '../core/text/text.ts';
import { toIso } from '../core/time/instant.ts';
import type { Environment } from '../files/environment.ts';
import { openPullRequest } from '../git/pull-requests.ts';
import type { Project } from '../store/project.ts';
import { findAgent } from '../store/records/agents.ts';
import { notify } from '../store/records/notifications.ts';
import { lastRunOf } from '../store/records/runs.ts';
import { findTask } from '../store/records/tasks.ts';
import { maskForChanges } from './inspect.ts';
import { type LiveChange, lookAtChange } from './live-change.ts';
import { repositoryOf } from './repository.ts';
import { amendChange, deciding, rule } from './rulings.ts';
import { changeAt } from './standing.ts';

/** In a fence, an agent's words can mention nobody and close no issue. */
function fenced(text: string): string {
  const fence = '`'.repeat(Math.max(3, ...[...text.matchAll(/`+/g)].map(([ticks]) => ticks.length + 1)));
  return `${fence}text\n${text.trim()}\n${fence}`;
}

function bodyOf(project: Project, task: Task, change: Change): string {
  const { summary } = lastRunOf(project, task) ?? {};
  const proof = !change.hasMoved && describeProof({ ...task, refused: undefined });
  const approved = task.opinion?.verdict === 'approved' && `The agent ${task.opinion.reviewer} has approved it.`;
  const facts = [`Made by the aweek agent ${task.agent}, as ${task.id}.`, proof, approved].filter(Boolean).join(' ');
  const warnings = warningsOf({ change }).join('\n');
  return [summary && fenced(withoutBars(summary)), facts, warnings && fenced(warnings)].filter(Boolean).join('\n\n');
}

/** Call it while `deciding`. The branch stays, so that a revision or the routine's next run can add to it. */
export async function publish(
  project: Project,
  env: Environment,
  task: Task,
  live: LiveChange,
  through: Ruling['through'],
): Promise<Task> {
  const mask = maskForChanges(project, env);
  const repository = repositoryOf(project, env);
  const pushed = await changeAt(repository, task, live, mask);
  const words = mask({ title: oneLine(task.title), body: bodyOf(project, task, pushed) });
  const pullRequest = await openPullRequest(repository, { ...live, ...words }, pushed.pullRequest);
  const change = { ...pushed, pullRequest, pullRequestEnded: undefined };
  return project.transact((tx) => rule(tx, task, { state: 'accepted', at: toIso(Date.now()), through }, change));
}

/** Whether its agent opens a pull request for it unasked. What the owner must be warned of, the owner decides. */
export function isDueForPullRequest(project: Project, task: Task): boolean {
  const isApproved = !task.opinion || task.opinion.verdict === 'approved';
  const isSound = task.verified === true && isApproved && warningsOf(task).length === 0 && !task.change?.wasOffered;
  return isWaitingChange(task) && isSound && findAgent(project, task.agent)?.autoPullRequest === true;
}

/** It tries once for each version. If that fails the owner is told, and the change waits for them as any other. */
export function publishUnasked(project: Project, env: Environment, { id, agent }: Task): Promise<void> {
  return deciding(project, async () => {
    const task = findTask(project, id, agent);
    if (!task || !isDueForPullRequest(project, task)) return;
    try {
      const live = await lookAtChange(project, repositoryOf(project, env), task);
      if (live?.standing === 'open' && live.head === task.change?.head)
        await publish(project, env, task, live, 'agent');
      project.transact((tx) => amendChange(tx, task, { wasOffered: true }));
    } catch (error) {
      const { message, hint } = maskForChanges(project, env)(describeError(error));
      const notice = {
        title: `No pull request was opened for "${task.title}"`,
        body: `${message}\n${hint}`,
        mend: `aweek accept ${id} --pr`,
      };
      project.transact((tx) => {
        amendChange(tx, task, { wasOffered: true });
        notify(
          tx,
          { key: `pull-request:${id}:${task.change?.head}`, kind: 'problem', ...notice, agent, taskId: id },
          Date.now(),
        );
      });
    }
  });
}
