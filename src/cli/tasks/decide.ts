import type { Session } from '../session.ts';
import { print, safeCopy } from '../terminal.ts';
import { paragraph } from '../views/prose.ts';
import { taskLine } from '../views/tasks.ts';
import { showOutlook } from './view.ts';

/** Shows the calls first, and allows only those, even if the task has gone on to others while the owner read. */
export async function allowCalls(cli: Session, id: string, always: boolean | undefined): Promise<void> {
  const { task, approval } = safeCopy(await cli.aweek.tasks.show({ id }));
  if (approval && !cli.options.json) print([taskLine(task, true), paragraph(approval.text, '  '), '']);
  const which = { id, agent: task.agent, runId: approval?.runId };
  const result = await cli.confirming((confirmed) => cli.aweek.tasks.allow({ ...which, always, confirmed }));
  await showOutlook(cli, result, always ? 'Allowed from now on.' : 'Allowed once.');
}
