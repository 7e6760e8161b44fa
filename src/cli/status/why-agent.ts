import type { Explanation } from '../../core/schedule/explain.ts';
import { heartbeatHealth } from '../../skills/heartbeat/health.ts';
import type { Session } from '../session.ts';
import { safeCopy, yellow } from '../terminal.ts';
import { explanation, nextStep, paragraph, section } from '../views/prose.ts';
import { taskLine } from '../views/tasks.ts';
import { agentHeading, agentStanding } from '../views/team.ts';

/** Every task would repeat that the heartbeat is missing, so that is said once, at the end. */
export async function whyAgent(cli: Session, agent: string): Promise<void> {
  const result = await cli.aweek.summary.agent({ agent });
  const { tasks, carried } = safeCopy(await cli.aweek.calendar.week({ agent }));
  const ended = [...tasks, ...carried].filter(
    ({ status, cause }) => ['failed', 'skipped'].includes(status) && cause !== 'gate-closed',
  );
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
