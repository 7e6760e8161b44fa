// Where a task's result stands.
import { kindOf } from '../task/kinds.ts';
import { hasEnded, type Task } from '../task/task.ts';
import type { Opinion, Revision } from './result.ts';

/** `none` is for a task that has not completed, and `revising` for one that runs again. */
export type ResultState = 'none' | 'revising' | 'in-review' | 'ready' | 'accepted' | 'discarded';

export function resultStateOf(task: Task): ResultState {
  if (task.ruling) return task.ruling.state;
  if (task.status !== 'completed') return task.revisions?.length && !hasEnded(task) ? 'revising' : 'none';
  return task.opinion?.verdict === 'pending' ? 'in-review' : 'ready';
}

/** A change that the owner has yet to decide on. A plain deliverable never waits. */
export function isWaitingChange(task: Task): boolean {
  const { change } = task;
  return change !== undefined && !change.continuedBy && resultStateOf(task) === 'ready' && kindOf(task).isOwnersWork;
}

/** A change that may yet be merged: it waits for a decision, or is an open pull request. */
export function isOpenChange({ change, ruling, status }: Task): boolean {
  if (!change || change.continuedBy || status !== 'completed') return false;
  return !ruling || (ruling.state === 'accepted' && change.pullRequest !== undefined && !change.pullRequestEnded);
}

/** The revision that the task has been sent back with, until it completes again. */
export function openRevision(task: Task): Revision | undefined {
  return task.status === 'completed' ? undefined : task.revisions?.at(-1);
}

/** The words with which a change that its base refused is sent back. They say nothing of the work itself. */
export const RESOLVE = 'Resolve the conflict with the base branch.';

/** Each follows the reviewer's name. */
export const OPINIONS: Record<Opinion['verdict'], string> = {
  pending: 'is still reviewing it.',
  approved: 'approved it.',
  rejected: 'did not approve it.',
  unjudged: 'gave no verdict.',
};

/** What the owner should know before accepting a change, a sentence each. */
export function warningsOf({ change }: Pick<Task, 'change'>): string[] {
  const named = (files: string[]): string => files.map((file) => JSON.stringify(file)).join(', ');
  return [
    ...(change?.secretsIn?.length ? [`Its commits hold a secret, in ${named(change.secretsIn)}.`] : []),
    ...(change?.touchesCheck?.length ? [`It changes files of its own check: ${named(change.touchesCheck)}.`] : []),
    ...(change?.includesDiscarded ?? []).map((id) => `It includes the change of ${id}, which was discarded.`),
    ...(change?.hasMoved ? ['Its branch has moved since the run, and no check has seen that.'] : []),
  ];
}
