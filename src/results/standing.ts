// Where a result stands once git has been asked, which may be ahead of the task's record.
import { type ResultState, resultStateOf, warningsOf } from '../core/result/state.ts';
import type { Mask } from '../core/secrets/mask.ts';
import type { Task } from '../core/task/task.ts';
import type { Repository } from '../git/locate.ts';
import { inspectChange } from './inspect.ts';
import type { LiveChange } from './live-change.ts';

/** What the owner has done with plain git counts at once, before a tick has stored it. */
export function stateOf(task: Task, live: LiveChange | undefined): ResultState {
  const stored = resultStateOf(task);
  if (!live || live.standing === 'open' || task.change?.continuedBy || (stored !== 'ready' && stored !== 'in-review'))
    return stored;
  return live.standing === 'merged' ? 'accepted' : 'discarded';
}

/** The stored warnings are of the head that the run left. */
export async function warningsFor(repository: Repository, task: Task, live: LiveChange, mask: Mask): Promise<string[]> {
  if (live.head === task.change?.head) return warningsOf(task);
  const found = await inspectChange(repository, task, live, mask);
  const hasMoved = task.change && !task.revisions?.some(({ head }) => head === live.head);
  return [
    ...warningsOf({ ...task, change: { ...live, size: '', ...found } }),
    ...(hasMoved ? ['Its branch has moved since the run, and no check has seen that.'] : []),
  ];
}
