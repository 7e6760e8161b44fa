import { formatTokens } from '../../core/budget/usage.ts';
import { formatLocal } from '../../core/time/time.ts';
import type { RoutineView } from '../../skills/routines/view.ts';
import { tableWithIds } from '../layout.ts';
import { dim, type Lines, yellow } from '../terminal.ts';
import { explanation, fields, heading, nearTime } from './prose.ts';

export function routineTable(routines: readonly RoutineView[], timeZone: string): Lines {
  const next = ({ paused, nextRuns: [at] }: RoutineView): string =>
    paused ? yellow('paused') : at ? nearTime(at, timeZone) : dim('ended');
  return tableWithIds(
    ['Agent', 'Routine', 'Schedule', 'Next', 'Id'],
    routines.map((routine) => [routine.agent, routine.title, routine.schedule, next(routine), routine.id]),
    { keep: [3] },
  );
}

export function scheduleFields(rule: Pick<RoutineView, 'schedule' | 'timeZone' | 'nextRuns'>): Record<string, string> {
  const { schedule, timeZone, nextRuns } = rule;
  return { Schedule: `${schedule} (${timeZone})`, Next: nextRuns.map((at) => formatLocal(at, timeZone)).join('\n') };
}

export function routineInFull(routine: RoutineView): Lines {
  return [
    heading(routine.title, routine.id),
    fields({
      Agent: routine.agent,
      ...scheduleFields(routine),
      Priority: routine.priority !== 'medium' && routine.priority,
      Objective: routine.objectiveId,
      Watcher: routine.watch && 'Its gate prints keys, and each is handled once.',
      'Runs a day': routine.maxRunsPerDay ? `at most ${routine.maxRunsPerDay}` : undefined,
      Produces: routine.verify?.files?.join('\n'),
      Budget: routine.tokenLimit ? `${formatTokens(routine.tokenLimit)} tokens a run` : undefined,
      Prompt: routine.prompt !== routine.title && routine.prompt,
    }),
    explanation(routine, '', yellow),
  ];
}
