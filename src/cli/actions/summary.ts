import type { Session } from '../session.ts';
import { safeCopy } from '../terminal.ts';
import { section } from '../views/prose.ts';
import { runTable } from '../views/runs.ts';
import { taskInFull, taskLine, unfinishedLines } from '../views/tasks.ts';
import { agentHeading, agentStanding, teamLines } from '../views/team.ts';
import { subjectOf } from './subject.ts';

const RUNS_SHOWN = 5;
const TASKS_SHOWN = 10;

export async function summary(cli: Session, agent: string | undefined): Promise<void> {
  if (!agent) {
    const waiting = cli.options.json ? 0 : (await cli.aweek.inbox.list()).items.length;
    return cli.show(await cli.aweek.summary.team(), (team) => teamLines(team, waiting));
  }
  const one = await cli.aweek.summary.agent({ agent });
  const { runs } = await cli.aweek.runs.list({ agent, limit: RUNS_SHOWN });
  cli.show({ ...one, runs }, (shown) => {
    const more = shown.unfinished.length - TASKS_SHOWN;
    const tasks = shown.unfinished.slice(0, TASKS_SHOWN).map((task) => taskLine(task));
    return [
      agentHeading(shown),
      '',
      agentStanding(shown),
      section('Unfinished', more > 0 ? [tasks, `And ${more} more: see \`aweek why ${agent}\`.`] : tasks),
      section('Latest runs', runs.length > 0 ? [runTable(shown.runs, shown.timeZone)] : []),
    ];
  });
}

export async function why(cli: Session, typed: string): Promise<void> {
  const { kind, name } = subjectOf(cli, typed);
  if (kind !== 'agent') {
    const id = kind === 'run' ? (await cli.aweek.runs.transcript({ id: name, before: 0 })).run.taskId : name;
    return cli.show(await cli.aweek.tasks.show({ id }), taskInFull);
  }
  const { tasks } = await cli.aweek.calendar.week({ agent: name });
  const missed = safeCopy(tasks).filter(
    ({ status, cause }) => ['failed', 'skipped'].includes(status) && cause !== 'gate-closed',
  );
  cli.show(await cli.aweek.summary.agent({ agent: name }), (agent) => [
    agentHeading(agent),
    agent.unfinished.length === 0 && ['', 'It has no unfinished task.'],
    section('Unfinished', unfinishedLines(agent.unfinished)),
    section(
      'Failed or skipped this week',
      unfinishedLines(missed.map((task) => ({ ...task, why: { reason: task.reason ?? '', mend: task.mend } }))),
    ),
  ]);
}
