// A routine as it comes out of an operation.

import { relative } from 'node:path';
import { pipelineOf, type Stage } from '../../core/recurrence/pipeline.ts';
import type { Rule } from '../../core/recurrence/recurrence.ts';
import { instantsAhead, pastPause, type Routine } from '../../core/recurrence/routine.ts';
import { roundsAhead, whyNoRounds } from '../../core/recurrence/stage-outlook.ts';
import type { Explanation } from '../../core/schedule/explain.ts';
import { prose } from '../../core/text/quote.ts';
import { toIso, toMs } from '../../core/time/instant.ts';
import { formatLocal } from '../../core/time/time.ts';
import type { Files } from '../../store/files.ts';
import { latestPath } from '../../store/records/latest.ts';
import { teamRoutines } from '../../store/records/routines.ts';
import { tasksOfOpenWeeks } from '../../store/records/tasks.ts';

const RUNS_SHOWN = 3;

export type RoutineView = Omit<
  Routine,
  'mark' | 'setBackFrom' | 'detached' | 'next' | 'heard' | 'pause' | 'failures' | 'timeZone'
> & {
  schedule: string;
  timeZone: string;
  nextRuns: string[];
  followedBy: Stage[];
  /** The whole chain that it is part of. */
  pipeline?: Stage[];
  /** Relative to the project: where its latest deliverables are, once it has any. */
  latest: string;
  paused: boolean;
  pausedUntil?: string;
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

function nextByClock(files: Files, routine: Routine, projectZone: string, after: number): string[] {
  const storedAhead = tasksOfOpenWeeks(files, routine.agent).flatMap(({ routineId, status, runAt = '' }) =>
    routineId === routine.id && status === 'pending' && toMs(runAt) > after ? runAt : [],
  );
  return [...storedAhead, ...firstRuns(instantsAhead(routine, projectZone, after + 1))].sort().slice(0, RUNS_SHOWN);
}

/** For a stage, these are the times at which its rounds begin. */
export function nextRunsOf(files: Files, stored: Routine, projectZone: string, now: number): string[] {
  const routine = pastPause(stored);
  if (routine.pause) return [];
  if (!routine.after) return nextByClock(files, routine, projectZone, now);
  const byClock = (first: Routine, after: number): number | undefined =>
    nextByClock(files, first, projectZone, after).map(toMs)[0];
  return firstRuns(roundsAhead(routine, teamRoutines(files), now, byClock));
}

function whyIdle(
  routine: Routine,
  team: readonly Routine[],
  nextRuns: readonly string[],
  timeZone: string,
): Partial<Explanation> {
  const { id, pause, after } = routine;
  if (pause) {
    const ends = pause.until && `It resumes by itself on ${formatLocal(pause.until, timeZone)}.`;
    return { reason: prose(pause.reason, ends), mend: `aweek routines resume ${id}` };
  }
  if (nextRuns.length > 0) return {};
  return after ? whyNoRounds(routine, team) : { reason: 'Its schedule has ended.' };
}

export function viewRoutine(
  files: Files,
  stored: Routine,
  projectZone: string,
  now: number,
  team = teamRoutines(files),
): RoutineView {
  const routine = pastPause(stored, now);
  const { mark, setBackFrom, detached, next, heard, pause, failures, ...shown } = routine;
  const earlier = routine.after?.map((id) => `"${team.find((each) => each.id === id)?.title ?? id}"`);
  const nextRuns = nextRunsOf(files, routine, projectZone, now);
  const { reason, mend } = whyIdle(routine, team, nextRuns, projectZone);
  return {
    ...shown,
    schedule: earlier ? `after ${earlier.join(' and ')}` : describeRule(routine),
    timeZone: routine.timeZone ?? projectZone,
    nextRuns,
    followedBy: team
      .filter(({ after }) => after?.includes(routine.id))
      .map(({ id, agent, title }) => ({ id, agent, title })),
    pipeline: pipelineOf(routine, team),
    latest: relative(files.dir, latestPath(files, routine)),
    paused: pause !== undefined,
    pausedUntil: pause?.until,
    reason,
    mend,
  };
}
