// Where a result stands once git has been asked, which may be ahead of the task's record.

import type { Change } from '../core/result/result.ts';
import { type ResultState, resultStateOf, warningsOf } from '../core/result/state.ts';
import type { Mask } from '../core/secrets/mask.ts';
import { hasEnded, type Task } from '../core/task/task.ts';
import { plural } from '../core/text/text.ts';
import { commitsMissingFrom } from '../git/base.ts';
import { sizeIn, statBetween } from '../git/diffs.ts';
import type { Repository } from '../git/locate.ts';
import type { Files } from '../store/files.ts';
import { runsOfTask } from '../store/records/runs.ts';
import { inspectChange } from './inspect.ts';
import type { LiveChange } from './live-change.ts';

/** What the owner has done with plain git counts at once, before a tick has stored it. */
export function stateOf(task: Task, live: LiveChange | undefined): ResultState {
  const stored = resultStateOf(task);
  if (!live || live.standing === 'open' || task.change?.continuedBy || (stored !== 'ready' && stored !== 'in-review'))
    return stored;
  return live.standing === 'merged' ? 'accepted' : 'discarded';
}

/** The change as it would be stored now. What is on record describes the head that the run left. */
export async function changeAt(repository: Repository, task: Task, live: LiveChange, mask: Mask): Promise<Change> {
  const { branch, head, fork } = live;
  const stored = task.change;
  if (stored?.head === head && (stored.fork ?? fork) === fork) return { ...stored, branch, fork };
  const isOfARun = !stored || task.revisions?.some((revision) => revision.head === head);
  return {
    ...stored,
    ...(await inspectChange(repository, task, live, mask)),
    branch,
    head,
    fork,
    size: sizeIn(await statBetween(repository, fork, head)),
    hasMoved: stored?.head === head ? stored.hasMoved : isOfARun ? undefined : true,
  };
}

export async function warningsFor(repository: Repository, task: Task, live: LiveChange, mask: Mask): Promise<string[]> {
  const isOpen = live.standing === 'open';
  const brought = isOpen ? await commitsMissingFrom(repository, live.base, task.change?.fork ?? live.fork) : 0;
  return [
    ...warningsOf({ change: await changeAt(repository, task, live, mask) }),
    ...(brought > 0
      ? [`It also brings ${plural(brought, 'commit')} that it started from, and that ${live.base} does not have.`]
      : []),
  ];
}

/** A revision that failed or was cancelled before it changed anything leaves the finished version before it. */
export function isFinished(files: Files, task: Task, live: LiveChange | undefined): boolean {
  if (task.status === 'completed') return true;
  const wasCompleted = (runs: number): boolean =>
    runsOfTask(files, { ...task, runs: task.runs.slice(0, runs) }).at(-1)?.outcome === 'completed';
  const sentBack = live && hasEnded(task) ? (task.revisions ?? []) : [];
  return sentBack.some(({ head, runs }) => head === live?.head && wasCompleted(runs));
}
