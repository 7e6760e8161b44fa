// What the end of an occurrence means for its routine.

import type { Run } from '../../core/outcome/run.ts';
import type { Routine } from '../../core/recurrence/routine.ts';
import { withGrant } from '../../core/task/grants.ts';
import { awaitsOwner, type Cause, type Task } from '../../core/task/task.ts';
import type { Transaction } from '../../store/files.ts';
import { hasDelivered, linkLatest } from '../../store/records/latest.ts';
import { notify } from '../../store/records/notifications.ts';
import { findRoutine, saveRoutine } from '../../store/records/routines.ts';
import { readWatcher, writeWatcher } from '../../store/records/watchers.ts';
import { keysOf } from './admission.ts';

const FAILURES_BEFORE_PAUSE = 3;

/** Called in the transaction that stores the outcome of a routine's occurrence. `grant` allows what it was refused. */
export function recordRoutineOutcome(tx: Transaction, task: Task, run: Run, now: number, grant?: string): void {
  const routine = findRoutine(tx, task.routineId ?? '', task.agent);
  if (!routine) return;
  const before = routine.failures ?? [];
  const failures = failuresAfter(before, task);
  if (failures.length !== before.length) {
    const counted = { ...routine, failures: failures.length > 0 ? failures : undefined };
    const stops = failures.length >= FAILURES_BEFORE_PAUSE && !routine.pause;
    saveRoutine(tx, stops ? pause(tx, counted, task, run, now, grant) : counted);
  }
  if (task.status === 'completed') rememberKeys(tx, routine, keysOf(tx, task));
  if (hasDelivered(tx, task)) linkLatest(tx, routine);
}

/** Removes a blocked run from its routine's failures, since needing one approval after another is not failing. */
export function discountBlockedRun(tx: Transaction, { routineId, agent, status, cause = 'reported' }: Task): void {
  const routine = routineId && status === 'blocked' ? findRoutine(tx, routineId, agent) : undefined;
  const at = routine?.failures?.lastIndexOf(cause) ?? -1;
  if (!routine || at < 0) return;
  const failures = routine.failures?.filter((_, index) => index !== at);
  saveRoutine(tx, { ...routine, failures: failures?.length ? failures : undefined });
}

/** A blocked run counts as a failure, since it costs as much. A closed gate clears only earlier gate faults. */
function failuresAfter(failures: Cause[], { status, cause }: Task): Cause[] {
  if (status === 'completed') return [];
  if (status === 'failed' || status === 'blocked') return [...failures, cause ?? 'reported'];
  return cause === 'gate-closed' ? failures.filter((each) => each !== 'gate-fault') : failures;
}

function pause(tx: Transaction, routine: Routine, task: Task, run: Run, now: number, grant?: string): Routine {
  const what = task.status === 'blocked' ? 'could not finish' : 'failed';
  const reason = `It ${what} ${FAILURES_BEFORE_PAUSE} times running. The last time: ${task.reason}`;
  notify(
    tx,
    {
      // It replaces the notification of the run itself, unless the owner is to answer that.
      key: `${awaitsOwner(task) ? 'paused' : 'task'}:${run.id}`,
      kind: 'failed',
      title: `The routine "${routine.title}" of ${routine.agent} is paused`,
      body: reason,
      mend: withGrant(grant, `aweek routines resume ${routine.id}`),
      agent: task.agent,
      taskId: task.id,
      runId: run.id,
    },
    now,
  );
  return { ...routine, pause: { reason } };
}

function rememberKeys(tx: Transaction, routine: Routine, keys: string[]): void {
  if (keys.length === 0) return;
  const watcher = readWatcher(tx, routine);
  writeWatcher(tx, routine, { ...watcher, handled: [...new Set([...(watcher.handled ?? []), ...keys])] });
}
