import { spawnSync } from 'node:child_process';
import { AweekError, invalidInput } from '../../core/errors.ts';
import type { Priority } from '../../core/fields.ts';
import { hasEnded, openQuestion } from '../../core/task/task.ts';
import { shellQuote } from '../../core/text/text.ts';
import type { TaskView } from '../../skills/tasks/view.ts';
import type { Session } from '../session.ts';
import { type Lines, print, safe, safeCopy } from '../terminal.ts';
import { explanation, nextStep, paragraph, section } from '../views/prose.ts';
import { taskLine } from '../views/tasks.ts';
import { type JobOptions, readJob, readPrompt } from './work.ts';

/** Shows a task that was just set going, with what happens to it next. */
async function showOutlook(cli: Session, result: { task: TaskView }, done: string, more?: Lines): Promise<void> {
  const { task, why } = safeCopy(await cli.aweek.tasks.show({ id: result.task.id, agent: result.task.agent }));
  cli.show(result, () => [done, taskLine(task), explanation(why), more]);
}

type DelegateOptions = JobOptions & { priority?: Priority; context?: string; from?: string };

export async function delegate(
  cli: Session,
  to: string,
  typed: string | undefined,
  options: DelegateOptions,
): Promise<void> {
  const { priority, context, from } = options;
  const work = { ...readJob(options), prompt: await readPrompt(cli, typed, options) };
  const sent = await cli.aweek['delegate-task'].send({ to, from, priority, context, ...work });
  await showOutlook(cli, sent, `Sent to ${to}.`);
}

async function askForAnswer(cli: Session, id: string): Promise<string> {
  const { task } = safeCopy(await cli.aweek.tasks.show({ id }));
  if (!cli.interactive) throw invalidInput('The answer is missing.', "Write it after the task's id.");
  print([taskLine(task, true), paragraph(openQuestion(task) ?? task.reason, '  ')]);
  return cli.askText('Your answer');
}

export async function answer(cli: Session, id: string, words: string[]): Promise<void> {
  const text = words.length > 0 ? words.join(' ') : await askForAnswer(cli, id);
  await showOutlook(cli, await cli.aweek.tasks.answer({ id, answer: text }), 'Answered.');
}

export async function retry(cli: Session, id: string, { fresh }: { fresh?: boolean }): Promise<void> {
  const result = await cli.aweek.tasks.retry({ id, fresh });
  const skipped = safeCopy(result.skippedAfter).map((task) => [taskLine(task), nextStep(task.mend, '  ')]);
  await showOutlook(cli, result, 'Reopened.', section('Skipped because of it, until you retry them', skipped));
}

export async function cancel(cli: Session, id: string): Promise<void> {
  const { task } = await cli.aweek.tasks.show({ id });
  const run = task.status === 'in-progress' ? ', and ends its run' : '';
  // A task that has ended is refused by the operation, with no question first.
  const confirmed = hasEnded(task) || (await cli.confirm(`This cancels "${task.title}" of ${task.agent}${run}.`));
  const result = await cli.progress('Cancelling', () => cli.aweek.tasks.cancel({ id, agent: task.agent, confirmed }));
  cli.show(result, (shown) => [taskLine(shown.task), paragraph(shown.task.reason)]);
}

export async function open(cli: Session, id: string): Promise<void> {
  const result = await cli.aweek.tasks.open({ id });
  const [program = '', ...args] = result.command;
  const line = `cd ${shellQuote(result.folder)} && ${result.command.map(shellQuote).join(' ')}`;
  if (!cli.interactive) return cli.show(result, () => safe(line));
  const { error, status } = spawnSync(program, args, { cwd: result.folder, stdio: 'inherit' });
  if (error) throw new AweekError('ENO_RUNNER', `${program} could not be started: ${error.message}.`, `Run: ${line}`);
  process.exitCode = status ?? 1;
}
