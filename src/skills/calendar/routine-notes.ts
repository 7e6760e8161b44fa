// What a week's tasks alone do not tell of the routines behind them.
import { pipelineOf, type Stage } from '../../core/recurrence/pipeline.ts';
import { pastPause, type Routine } from '../../core/recurrence/routine.ts';
import type { Task } from '../../core/task/task.ts';
import type { Span } from '../../core/time/time.ts';
import type { Context } from '../operation.ts';
import { type RoutineView, viewRoutine } from '../routines/view.ts';

export type StoppedRoutine = Pick<RoutineView, 'id' | 'agent' | 'title' | 'paused' | 'reason' | 'mend'>;

/** The routines that would have tasks in the rest of the week but for a pause, their own or that of one they follow. */
export function stoppedRoutines(
  team: readonly Routine[],
  week: Span,
  { project, config, now }: Context,
  only?: string,
): StoppedRoutine[] {
  if (now >= week.end) return [];
  const from = Math.max(now, week.start);
  return team
    .filter((routine) => (!only || routine.agent === only) && (routine.after || pastPause(routine, from).pause))
    .map((routine) => viewRoutine(project, pastPause(routine, from), config.timeZone, now, [...team]))
    .filter(({ mend }) => mend)
    .map(({ id, agent, title, paused, reason, mend }) => ({ id, agent, title, paused, reason, mend }));
}

/** Each chain of routines that has one of these tasks, whole. */
export function pipelinesOf(tasks: readonly Task[], team: readonly Routine[]): Stage[][] {
  const present = new Set(tasks.map(({ routineId }) => routineId));
  return team
    .filter(({ after }) => !after)
    .map((first) => pipelineOf(first, team) ?? [])
    .filter((stages) => stages.some(({ id }) => present.has(id)));
}
