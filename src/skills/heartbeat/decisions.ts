import type { Decision } from '../../core/schedule/decide.ts';
import { explainWait } from '../../core/schedule/explain.ts';
import { outageAhead } from '../../core/schedule/waits.ts';
import type { Task } from '../../core/task/task.ts';
import { toIso } from '../../core/time/instant.ts';

export interface DecisionView {
  decisions: {
    action: 'start' | 'skip' | 'wait';
    agent: string;
    taskId: string;
    title: string;
    waitsFor?: string;
    reason: string;
    mend?: string;
  }[];
  nextAt?: string;
  timeZone: string;
}

export function viewDecision({ starts, changed, waits, nextAt, state }: Decision): DecisionView {
  const { timeZone } = state.config;
  const name = ({ agent, id, title }: Task): { agent: string; taskId: string; title: string } => ({
    agent,
    taskId: id,
    title,
  });
  const startReason = (task: Task): string => {
    if (outageAhead(task, undefined, state)) return 'It is due, and tries whether the outage has passed.';
    return task.resumeNote ? 'It goes on where it stopped.' : 'It is due.';
  };
  const skipped = changed.tasks.filter(({ status }) => status === 'skipped');
  return {
    decisions: [
      ...starts.map((task) => ({
        action: 'start' as const,
        ...name(task),
        reason: startReason(task),
      })),
      ...skipped.map((task) => ({ action: 'skip' as const, ...name(task), reason: task.reason ?? '' })),
      ...waits.map(({ task, wait }) => ({
        action: 'wait' as const,
        ...name(task),
        waitsFor: wait.for,
        ...explainWait(wait, task, timeZone),
      })),
    ],
    nextAt: nextAt === undefined ? undefined : toIso(nextAt),
    timeZone,
  };
}
