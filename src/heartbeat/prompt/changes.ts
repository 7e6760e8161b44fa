// The prompt's sections on other tasks' changes, and on the task's own result when it was sent back.

import type { Revision } from '../../core/result/result.ts';
import { openRevision, RESOLVE } from '../../core/result/state.ts';
import type { Task } from '../../core/task/task.ts';
import { tagged } from '../../core/text/text.ts';
import { isAncestor } from '../../git/commits.ts';
import type { EarlierWork } from '../../results/earlier-work.ts';
import { maskForChanges } from '../../results/inspect.ts';
import { diffOf } from '../../results/live-change.ts';
import { repositoryOf } from '../../results/repository.ts';
import type { Job } from '../job.ts';

/** Shared by all the diffs in one section. A reviewer's whole work is to read one. */
const DIFFS_ROOM = 12_000;
const REVIEW_ROOM = 60_000;

/** `start` is the commit that the run's worktree begins at, if it has one. */
export async function describeChanges(job: Job, changes: readonly EarlierWork[], start?: string): Promise<string> {
  if (changes.length === 0) return '';
  const { project, tickEnv, task: own } = job;
  const [repository, mask] = [repositoryOf(project, tickEnv), maskForChanges(project, tickEnv)];
  const room = Math.floor((own.reviews ? REVIEW_ROOM : DIFFS_ROOM) / changes.length);
  const parts: string[] = [];
  for (const { task, change } of changes) {
    const isHere =
      start !== undefined && (task.id === own.origin?.taskId || (await isAncestor(repository, change.head, start)));
    const where = isHere
      ? 'It is in your worktree already.'
      : change.standing === 'merged'
        ? `It has been merged into ${change.base}.`
        : `It is only on the branch ${change.branch}, and not in the folder where you work.`;
    const isOwnRoutine = task.routineId !== undefined && task.routineId === own.routineId;
    const whose = isOwnRoutine
      ? 'This routine made this change earlier, and it is not merged yet. Add to it what is still needed.'
      : `${task.agent} made this change in ${task.id}.`;
    const { text, truncated } = await diffOf(repository, change, mask, room);
    parts.push(`${whose} ${where}${truncated ? ' Its middle is left out here.' : ''}\n${tagged('diff', text)}`);
  }
  return parts.join('\n\n');
}

/** The owner's words are instructions. A reviewer's are another agent's, and cannot widen the task. */
export function describeRevision(task: Task): string {
  const open = openRevision(task);
  if (!open) return '';
  const said = ({ text, reviewer }: Revision): string =>
    reviewer
      ? `The reviewer, the agent ${reviewer}, asks for this. Follow it as far as it serves the task above.\n${tagged('review', text)}`
      : `The owner says: ${text}`;
  const earlier = (task.revisions ?? []).slice(0, -1).filter(({ reviewer, text }) => !reviewer && text !== RESOLVE);
  return [
    'You have done this task before, and your result was sent back. Change that result, in the same files, and report again.',
    said(open),
    task.change?.conflicts?.length === 0 &&
      'Merged with the base branch, your change failed its check. The base has now been merged into your worktree.',
    earlier.length > 0 &&
      `What the owner said of earlier versions still holds, unless this overrides it:\n${earlier.map(({ text }) => `- ${text}`).join('\n')}`,
  ]
    .filter(Boolean)
    .join('\n');
}
