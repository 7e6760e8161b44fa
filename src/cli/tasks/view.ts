import { openQuestion } from '../../core/task/task.ts';
import { quoted } from '../../core/text/quote.ts';
import type { ResultOf } from '../../skills/registry.ts';
import type { TaskView } from '../../skills/tasks/view.ts';
import { askFor } from '../asked.ts';
import type { Session } from '../session.ts';
import { type Lines, print, safeCopy } from '../terminal.ts';
import { explanation, nextStep, paragraph, section } from '../views/prose.ts';
import { taskLine } from '../views/tasks.ts';

/** Shows a task that was just queued, with what happens to it next. */
export async function showOutlook(cli: Session, result: { task: TaskView }, done: string, more?: Lines): Promise<void> {
  const { task, why } = safeCopy(await cli.aweek.tasks.show({ id: result.task.id, agent: result.task.agent }));
  cli.show(result, () => [done, taskLine(task), explanation(why), more]);
}

export async function askForAnswer(cli: Session, id: string): Promise<string> {
  const { task } = safeCopy(await cli.aweek.tasks.show({ id }));
  if (cli.interactive) print([taskLine(task, true), paragraph(quoted(openQuestion(task)) || task.reason, '  ')]);
  return askFor(cli, 'answer', "the task's id");
}

export function skippedAfterLines({ skippedAfter }: ResultOf<'tasks', 'retry'>): Lines {
  const skipped = safeCopy(skippedAfter).map((task) => [taskLine(task), nextStep(task.mend, '  ')]);
  return section('Skipped because of it, until you retry them', skipped);
}
