// A task as it comes out of an operation: without the scheduler's bookkeeping, and with what it waits for.

import { type Decision, decide } from '../../core/schedule/decide.ts';
import { explainWait, type Wait } from '../../core/schedule/explain.ts';
import { outageAhead } from '../../core/schedule/waits.ts';
import { fixFor, isDraft, type Task } from '../../core/task/task.ts';
import { prose } from '../../core/text/quote.ts';
import { loadState } from '../../heartbeat/state.ts';
import type { Issue } from '../../store/records/agents.ts';
import type { Context } from '../operation.ts';

type Bookkeeping =
  | 'queuedAt'
  | 'queuedMs'
  | 'notBefore'
  | 'resumeNote'
  | 'conversation'
  | 'gateOutput'
  | 'filesBefore'
  | 'runsBeforeRetry';

export type TaskView = Omit<Task, Bookkeeping> & {
  draft: boolean;
  /** What an open task waits for. Absent on one that is ready to start. */
  waitsFor?: Wait['for'];
  /** The command that gets it going. */
  mend?: string;
};

/** Waits that are no news: a task's time, status and draft mark say as much. */
const ORDINARY: readonly Wait['for'][] = ['time', 'week', 'tick', 'turn', 'its-run', 'approval'];

export function viewTask(task: Task, held?: { wait: Wait; timeZone: string }): TaskView {
  const {
    queuedAt,
    queuedMs,
    notBefore,
    resumeNote,
    conversation,
    gateOutput,
    filesBefore,
    runsBeforeRetry,
    ...shown
  } = task;
  const view = Object.assign(shown, { draft: isDraft(task), mend: fixFor(task), waitsFor: held?.wait.for });
  if (!held || ORDINARY.includes(held.wait.for)) return view;
  const { reason, mend } = explainWait(held.wait, task, held.timeZone);
  return { ...view, mend, reason: held.wait.for === 'backoff' ? prose(task.reason, reason) : reason };
}

export type Foreseen = Decision & { issues: Issue[]; waitById: Map<string, Wait | undefined> };

/** What the next tick would decide. Nothing is stored. */
export function foresee({ project, env, now }: Context): Foreseen {
  const { state, issues } = loadState(project, env, now);
  const decision = decide(state, now, { tick: true });
  return { ...decision, issues, waitById: waitsIn(decision) };
}

/** What each open task waits for, by id. It is undefined for one that simply starts next. */
function waitsIn({ starts, waits, state }: Decision): Map<string, Wait | undefined> {
  const inOutage = state.accounts.some(({ outage }) => outage);
  return new Map(
    [...starts.map((task) => ({ task, wait: undefined })), ...waits].map(({ task, wait }) => [
      task.id,
      (inOutage && outageAhead(task, wait, state)) || wait,
    ]),
  );
}

/** Timed tasks by their time, then the rest in the order in which they were made. */
export function byTime(a: Pick<Task, 'runAt' | 'createdAt'>, b: Pick<Task, 'runAt' | 'createdAt'>): number {
  if (!a.runAt !== !b.runAt) return a.runAt ? -1 : 1;
  const one = a.runAt ?? a.createdAt;
  const other = b.runAt ?? b.createdAt;
  return one === other ? 0 : one < other ? -1 : 1;
}
