import { formatTokens } from '../../core/budget/usage.ts';
import { quoted } from '../../core/text/quote.ts';
import { literal, plural } from '../../core/text/text.ts';
import type { ResultOf } from '../../skills/registry.ts';
import type { TaskView } from '../../skills/tasks/view.ts';
import { tableWithIds } from '../layout.ts';
import { cyan, dim, type Lines, yellow } from '../terminal.ts';
import { resolved } from '../typed.ts';
import { dayAndTime, fields, heading, nextStep, paragraph, section } from './prose.ts';
import { attemptTable, runResult } from './runs.ts';
import { statusOf } from './status.ts';

export function whenInWeek({ runAt, source }: TaskView, timeZone: string): string {
  return runAt ? dayAndTime(runAt, timeZone) : source === 'inbox' ? 'queued' : 'any time';
}

/** `at Mon 2026-12-28 09:00 (Europe/Berlin)` */
export function whenInFull({ runAt, source, week, createdAt }: TaskView, timeZone: string): string {
  if (runAt) return `at ${resolved(runAt, timeZone)}`;
  return source === 'inbox' ? `from its queue, sent ${resolved(createdAt, timeZone)}` : `at any time in ${week}`;
}

/** One agent's tasks of one week. */
export function taskTable(tasks: readonly TaskView[], timeZone: string): Lines {
  return tableWithIds(
    ['When', 'Status', 'Task', 'Priority', 'Id'],
    tasks.map((task) => [whenInWeek(task, timeZone), statusOf(task), task.title, task.priority, task.id]),
    { keep: [0, 1] },
  );
}

/** Give it the operation's own result, not a safe copy: a command is shown whole, its control characters spelt out. */
export function commandLines(result: Pick<ResultOf<'plan', 'show'>, 'commands' | 'warning'>): Lines {
  if (result.commands.length === 0) return [];
  const each = result.commands.map(({ taskId, kind, command }) => [
    dim(`${kind} of ${taskId}`),
    literal(command)
      .split('\n')
      .map((line) => `  ${line}`),
  ]);
  return section('Commands', [...each, paragraph(result.warning, '', yellow)]);
}

/** Each task's status, title and id on a line. */
export function taskList(tasks: readonly TaskView[], withAgent = false): string[] {
  const rows = tasks.map((task) => [statusOf(task), withAgent ? `${task.agent}: ${task.title}` : task.title, task.id]);
  return tableWithIds([], rows, { keep: [0] });
}

export const taskLine = (task: TaskView, withAgent = false): Lines => taskList([task], withAgent);

export type TaskDetails = ResultOf<'tasks', 'show'>;

/** The calls that can be allowed, and the ways to go on. For a refusal, its lasting grant comes first. */
export function choiceLines(
  { approval, suggestion }: Partial<Pick<TaskDetails, 'approval' | 'suggestion'>>,
  others: readonly (string | undefined)[],
  indent = '',
): Lines {
  const isPartOfAnother = (command?: string): boolean => others.some((other) => other?.startsWith(`${command} && `));
  const steps = approval?.parked ? approval.commands : others.filter((command) => !isPartOfAnother(command));
  return [
    paragraph(approval?.text, indent),
    [...new Set(steps)].map((command) => nextStep(command, indent)),
    approval?.parked === false && [
      `${indent}Or decide on just what is shown:`,
      approval.commands.map((command) => `${indent}  ${cyan(command)}`),
    ],
    paragraph(suggestion?.reason, indent),
  ];
}

export function whyLines(shown: TaskDetails): Lines {
  const { task, why, denials } = shown;
  const grants = why.mend || task.refused ? denials.map(({ grant }) => grant) : [];
  return [paragraph(why.reason), choiceLines(shown, [...grants, why.mend])];
}

export function taskInFull(shown: TaskDetails): Lines {
  const { task, timeZone, runs, ancestors, children } = shown;
  const last = runs.at(-1);
  const questions = (task.questions ?? []).map(({ question, answer }) =>
    fields({ Asked: quoted(question), Answer: answer }),
  );
  return [
    heading(task.title, task.id),
    `${statusOf(task)}${task.cause === 'owner' ? dim(', set by hand') : ''}`,
    whyLines(shown),
    '',
    fields({
      Agent: task.agent,
      When: whenInFull(task, timeZone).replace(/^at /, ''),
      Priority: task.priority,
      Objective: task.objectiveId,
      From: task.origin?.from,
      After: task.after?.join(', '),
      Model: task.model,
      Reviewer: task.reviewer,
      Gate: task.gate,
      Verify: task.verify?.command,
      Produces: task.verify?.files?.join('\n'),
      Budget: task.tokenLimit ? `${formatTokens(task.tokenLimit)} tokens` : undefined,
      Prompt: task.author === 'agent' ? quoted(task.prompt) : task.prompt,
    }),
    section('Questions', questions),
    section('Delegated from', taskList(ancestors, true)),
    section('Delegated', taskList(children, true)),
    last && section(plural(runs.length, 'run'), [attemptTable(runs, timeZone), '', runResult(last)]),
  ];
}
