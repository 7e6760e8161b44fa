// A routine as it comes out of an operation.

import type { Rule } from '../../core/recurrence/recurrence.ts';
import { instantsAhead, type Routine } from '../../core/recurrence/routine.ts';
import { toIso, toMs } from '../../core/time/instant.ts';
import type { Files } from '../../store/files.ts';
import { tasksOfOpenWeeks } from '../../store/records/tasks.ts';

const RUNS_SHOWN = 3;

export type RoutineView = Omit<
  Routine,
  'mark' | 'setBackFrom' | 'detached' | 'next' | 'heard' | 'pause' | 'failures' | 'timeZone'
> & {
  schedule: string;
  timeZone: string;
  nextRuns: string[];
  paused: boolean;
  reason?: string;
  mend?: string;
};

export function describeRule({ when, cron, rrule, every }: Rule & { when?: string }): string {
  return when ?? cron ?? rrule ?? `every ${every}`;
}

export function firstRuns(instants: Iterable<number>): string[] {
  const runs: string[] = [];
  for (const at of instants) if (runs.push(toIso(at)) === RUNS_SHOWN) break;
  return runs;
}

export function viewRoutine(files: Files, routine: Routine, projectZone: string, now: number): RoutineView {
  const { mark, setBackFrom, detached, next, heard, pause, failures, ...shown } = routine;
  const storedAhead = tasksOfOpenWeeks(files, routine.agent).flatMap(({ routineId, status, runAt = '' }) =>
    routineId === routine.id && status === 'pending' && toMs(runAt) > now ? runAt : [],
  );
  const nextRuns = pause ? [] : [...storedAhead, ...firstRuns(instantsAhead(routine, projectZone, now + 1))];
  return {
    ...shown,
    schedule: routine.after ? `after ${routine.after.join(', ')}` : describeRule(routine),
    timeZone: routine.timeZone ?? projectZone,
    nextRuns: nextRuns.sort().slice(0, RUNS_SHOWN),
    paused: pause !== undefined,
    reason: pause?.reason ?? (nextRuns.length === 0 && !routine.after ? 'Its schedule has ended.' : undefined),
    mend: pause && `aweek routines resume ${routine.id}`,
  };
}
