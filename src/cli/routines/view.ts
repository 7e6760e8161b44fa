import { formatTokens } from '../../core/budget/usage.ts';
import { plural } from '../../core/text/text.ts';
import { formatLocal } from '../../core/time/time.ts';
import type { ResultOf } from '../../skills/registry.ts';
import type { RoutineView } from '../../skills/routines/view.ts';
import { agentSlugs } from '../../store/records/agents.ts';
import { tableWithIds } from '../layout.ts';
import type { Session } from '../session.ts';
import { dim, type Lines, yellow } from '../terminal.ts';
import { resolved } from '../typed.ts';
import { heartbeatWarning } from '../views/heartbeat-warning.ts';
import { explanation, fields, heading, issueLines, nearTime, nextStep, paragraph } from '../views/prose.ts';
import { commandLines, whenInFull } from '../views/tasks.ts';

function routineTable(routines: readonly RoutineView[], timeZone: string): Lines {
  const next = ({ paused, after, nextRuns: [at] }: RoutineView): string =>
    paused ? yellow('paused') : at ? nearTime(at, timeZone) : after ? yellow('stopped') : dim('ended');
  return tableWithIds(
    ['Agent', 'Routine', 'Schedule', 'Next', 'Id'],
    routines.map((routine) => [routine.agent, routine.title, routine.schedule, next(routine), routine.id]),
    { keep: [3] },
  );
}

function scheduleFields(rule: Pick<RoutineView, 'schedule' | 'timeZone' | 'nextRuns'>): Record<string, string> {
  const { schedule, timeZone, nextRuns } = rule;
  return { Schedule: `${schedule} (${timeZone})`, Next: nextRuns.map((at) => formatLocal(at, timeZone)).join('\n') };
}

function routineInFull(routine: RoutineView): Lines {
  return [
    heading(routine.title, routine.id),
    fields({
      Agent: routine.agent,
      ...scheduleFields(routine),
      'Followed by': routine.followedBy.map(({ agent, title }) => `${agent}: ${title}`).join('\n'),
      Model: routine.model,
      Latest: routine.latest,
      Priority: routine.priority !== 'medium' && routine.priority,
      Objective: routine.objectiveId,
      Reviewer: routine.reviewer,
      Watcher: routine.watch && 'Its gate prints keys, and each is handled once.',
      'Runs a day': routine.maxRunsPerDay ? `at most ${routine.maxRunsPerDay}` : undefined,
      Produces: routine.verify?.files?.join('\n'),
      Budget: routine.tokenLimit ? `${formatTokens(routine.tokenLimit)} tokens a run` : undefined,
      Prompt: routine.prompt !== routine.title && routine.prompt,
    }),
    explanation(routine, '', yellow),
  ];
}

export function showRoutine(cli: Session, result: ResultOf<'routines', 'add'>, more?: Lines): void {
  cli.show(result, ({ routine }) => [
    routineInFull(routine),
    commandLines(result),
    more,
    routine.nextRuns.length > 0 && heartbeatWarning(cli),
  ]);
}

export function droppedLine(count: number): Lines {
  return count > 0
    ? paragraph(`Dropped: ${plural(count, 'occurrence')} that you had moved or skipped, or that waited to start.`)
    : [];
}

export function routineList(
  cli: Session,
  agent: string | undefined,
  { routines, issues }: ResultOf<'routines', 'list'>,
): Lines {
  const someone = agent ?? agentSlugs(cli.project)[0];
  return [
    routines.length > 0
      ? routineTable(routines, cli.config.timeZone)
      : ['There are no routines.', nextStep(someone ? `aweek routines add ${someone}` : 'aweek hire')],
    routines
      .filter(({ mend }) => mend)
      .map(({ title, reason, mend }) => ['', explanation({ reason: `${title}: ${reason}`, mend })]),
    issueLines(issues),
  ];
}

export const scheduleLines = (rule: ResultOf<'routines', 'preview'>): Lines => fields(scheduleFields(rule));

/** A sentence to add to another, when routines follow this one. */
export function followersNote({ followedBy }: RoutineView): string {
  const titles = followedBy.map(({ title }) => `"${title}"`).join(', ');
  return titles && ` What follows it does not run without it: ${titles}.`;
}

export function pausedLines(routine: RoutineView, timeZone: string): Lines {
  const until = routine.pausedUntil ? ` until ${resolved(routine.pausedUntil, timeZone)}` : '';
  return explanation({ reason: `"${routine.title}" is paused${until}.${followersNote(routine)}`, mend: routine.mend });
}

export function removedRoutineLines({ routine, dropped }: ResultOf<'routines', 'remove'>): Lines {
  return [
    paragraph(`"${routine.title}" is removed. Its past runs stay on record.${followersNote(routine)}`),
    droppedLine(dropped.length),
    routine.followedBy.map(({ id }) => nextStep(`aweek routines edit ${id} --after ROUTINE`)),
  ];
}

export function skippedLines({ task, timeZone }: ResultOf<'routines', 'skip'>): Lines {
  return paragraph(`${task.agent} skips "${task.title}" ${whenInFull(task, timeZone)}.`);
}

export function movedLines({ task, timeZone }: ResultOf<'routines', 'move'>): Lines {
  return paragraph(`This once, ${task.agent} runs "${task.title}" ${whenInFull(task, timeZone)}.`);
}
