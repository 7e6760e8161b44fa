// What is on record about a task when its run ends: all that the verdict needs besides the ending.
import { awaitedIds, type Cause, hasCheck, openQuestion, type Task, type Verify } from '../task/task.ts';
import { type Denial, keyOfDenial, type Report, type Run } from './run.ts';

export interface Standing {
  report?: Report;
  denials: Denial[];
  /** What the agent has asked the owner. */
  question?: string;
  /** The delegated tasks that it waits for. */
  awaited: string[];
  hasCheck: boolean;
  /** The owner's check, as it is now. */
  verify?: Verify;
  /** In a sentence, what a task of its kind must hand in and it has not. */
  missing?: string;
  /** Whether the owner has asked to cancel it. */
  cancelled?: boolean;
}

const INTERRUPTIONS: readonly Cause[] = ['crash', 'timeout', 'api-error', 'budget', 'outage', 'stopped'];

/**
 * `runs` are those since the owner's last retry. The last counts together with the interrupted runs that it continues:
 * an agent that reported failure just before it was cut off need not say so again.
 */
export function standingOf(task: Task, runs: readonly Run[]): Standing {
  const turn = runs.slice(runs.findLastIndex(({ cause }) => cause && !INTERRUPTIONS.includes(cause)) + 1);
  const distinct = new Map(turn.flatMap(({ denials = [] }) => denials).map((denial) => [keyOfDenial(denial), denial]));
  return {
    report: turn.findLast(({ report }) => report)?.report,
    denials: [...distinct.values()],
    question: openQuestion(task),
    awaited: awaitedIds(task),
    hasCheck: hasCheck(task),
    verify: task.verify,
    cancelled: runs.at(-1)?.stopRequest === 'cancel',
  };
}
