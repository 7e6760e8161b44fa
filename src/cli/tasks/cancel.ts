import { hasEnded } from '../../core/task/task.ts';
import type { Session } from '../session.ts';
import { paragraph } from '../views/prose.ts';
import { taskLine } from '../views/tasks.ts';

export async function confirmAndCancel(cli: Session, id: string): Promise<void> {
  const { task } = await cli.aweek.tasks.show({ id });
  const run = task.status === 'in-progress' ? ', and ends its run' : '';
  // A task that has ended is refused by the operation, with no question first.
  const confirmed = hasEnded(task) || (await cli.confirm(`This cancels "${task.title}" of ${task.agent}${run}.`));
  const result = await cli.progress('Cancelling', () => cli.aweek.tasks.cancel({ id, agent: task.agent, confirmed }));
  cli.show(result, (shown) => [taskLine(shown.task), paragraph(shown.task.reason)]);
}
