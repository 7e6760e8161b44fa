import type { Explanation } from '../../core/schedule/explain.ts';
import { heartbeatHealth } from '../../skills/heartbeat/health.ts';
import { readInbox } from '../../skills/inbox/operations.ts';
import type { Session } from '../session.ts';
import { safeCopy, yellow } from '../terminal.ts';
import { explanation, nextStep, paragraph, section } from '../views/prose.ts';
import { runTable } from '../views/runs.ts';
import { taskInFull, taskLine, taskList } from '../views/tasks.ts';
import { agentHeading, agentStanding, teamLines } from '../views/team.ts';
import { subjectOf } from './subject.ts';

const RUNS_SHOWN = 5;
const TASKS_SHOWN = 10;

export async function summary(cli: Session, agent: string | undefined): Promise<void> {
  if (!agent) {
    const team = await cli.aweek.summary.team();
    const context = { project: cli.project, config: cli.config, now: Date.now() };
    return cli.show(team, (shown) => teamLines(shown, readInbox(context, team.agents).items.length));
  }
  const one = await cli.aweek.summary.agent({ agent });
  const { runs } = await cli.aweek.runs.list({ agent, limit: RUNS_SHOWN });
  cli.show({ ...one, runs }, (shown) => {
    const more = shown.unfinished.length - TASKS_SHOWN;
    const tasks = taskList(shown.unfinished.slice(0, TASKS_SHOWN));
    return [
      agentHeading(shown),
      '',
      agentStanding(shown),
      section('Unfinished', more > 0 ? [tasks, `And ${more} more: see \`aweek why ${agent}\`.`] : tasks),
      section('Latest runs', runs.length > 0 ? [runTable(shown.runs, shown.timeZone)] : []),
    ];
  });
}

/** Every task would repeat that the heartbeat is missing, so that is said once, at the end. */
async function whyAgent(cli: Session, agent: string): Promise<void> {
  const result = await cli.aweek.summary.agent({ agent });
  const { tasks } = safeCopy(await cli.aweek.calendar.week({ agent }));
  const ended = tasks.filter(({ status, cause }) => ['failed', 'skipped'].includes(status) && cause !== 'gate-closed');
  const { items } = safeCopy(await cli.aweek.inbox.list());
  const grantsFor = (id: string): string[] => items.find(({ taskId }) => taskId === id)?.grants ?? [];
  const health = heartbeatHealth({ project: cli.project, config: cli.config, now: Date.now() });
  const own = (why: Explanation): Explanation =>
    why.reason.endsWith(health.reason) ? { reason: why.reason.slice(0, -health.reason.length) } : why;
  cli.show(result, (shown) => [
    agentHeading(shown),
    '',
    agentStanding(shown),
    section(
      'Unfinished',
      shown.unfinished.map((task) => [
        taskLine(task),
        paragraph(own(task.why).reason, '  '),
        [...grantsFor(task.id), own(task.why).mend].map((command) => nextStep(command, '  ')),
      ]),
    ),
    section(
      'Failed or skipped this week',
      ended.map((task) => [taskLine(task), explanation(task, '  ')]),
    ),
    health.state !== 'healthy' && ['', explanation(health, '', yellow)],
  ]);
}

export async function why(cli: Session, typed: string): Promise<void> {
  const { kind, name } = subjectOf(cli, typed);
  if (kind === 'agent') return whyAgent(cli, name);
  const id = kind === 'run' ? (await cli.aweek.runs.transcript({ id: name, before: 0 })).run.taskId : name;
  cli.show(await cli.aweek.tasks.show({ id }), taskInFull);
}
