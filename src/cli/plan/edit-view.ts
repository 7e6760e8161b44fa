import { plural } from '../../core/text/text.ts';
import { MINUTE, toMs } from '../../core/time/instant.ts';
import { currentWeekKey, formatDuration } from '../../core/time/time.ts';
import type { ResultOf } from '../../skills/registry.ts';
import type { TaskView } from '../../skills/tasks/view.ts';
import type { Session } from '../session.ts';
import { type Lines, safeCopy, yellow } from '../terminal.ts';
import { heartbeatWarning } from '../views/heartbeat-warning.ts';
import { nextStep, paragraph } from '../views/prose.ts';
import { commandLines, taskLine, whenInFull } from '../views/tasks.ts';

function outlook(cli: Session, task: TaskView): Lines {
  const { timeZone, staleTaskWindowMs } = cli.config;
  const late =
    task.runAt && task.ifMissed !== 'run'
      ? ` A task that is over ${formatDuration(staleTaskWindowMs)} late is skipped.`
      : '';
  if (task.status !== 'pending') return nextStep(task.mend);
  const past = task.runAt ? toMs(task.runAt) < Date.now() - MINUTE : task.week < currentWeekKey(timeZone, Date.now());
  return [
    paragraph(`${task.agent} ${task.draft ? 'would run' : 'runs'} it ${whenInFull(task, timeZone)}.`),
    task.reviewer && `${task.reviewer} reviews its result.`,
    past && yellow(`That time has passed.${late}`),
    task.draft
      ? ['It is a draft until you approve it.', nextStep(`aweek plan approve ${task.agent}`)]
      : heartbeatWarning(cli),
  ];
}

/** Takes the operation's own result, for the sake of its commands. */
export function adjustedLines(cli: Session, result: ResultOf<'plan', 'adjust'>): Lines {
  return [safeCopy(result.tasks).map((task) => [taskLine(task), outlook(cli, task)]), commandLines(result)];
}

export const removedLine = (agent: string, count: number): string => `Removed ${plural(count, 'task')} of ${agent}.`;
