import { invalidInput } from '../../core/errors.ts';
import { clip } from '../../core/text/text.ts';
import type { Session } from '../session.ts';
import { dim, print, toJson } from '../terminal.ts';
import { parseDays, parseHours } from '../typed.ts';
import { gridLines, listLines, type Numbered } from '../views/calendar.ts';
import { heading, issueLines, nextStep, paragraph } from '../views/prose.ts';
import { lookOf } from '../views/status.ts';
import { taskInFull, taskList } from '../views/tasks.ts';
import { given, givenWeek } from './work.ts';

interface CalendarOptions {
  week?: string;
  days?: string;
  hours?: string;
  status?: string[];
  list?: boolean;
  all?: boolean;
  task?: string;
  set?: string[];
  ics?: boolean;
}

const SETTABLE = ['pending', 'completed', 'failed', 'skipped'] as const;

function pick(tasks: readonly Numbered[], typed: string): Numbered {
  const name = typed.normalize('NFKC').trim().replace(/^#/, '');
  const task = tasks.find(({ id, number }) => name === id || name === String(number));
  if (task) return task;
  throw invalidInput(
    `This calendar has no task ${clip(name, 60)}.`,
    'Give the same agent and --week as for the calendar in which you read the number.',
  );
}

async function setStatuses(cli: Session, tasks: readonly Numbered[], edits: readonly string[]): Promise<void> {
  const changes = edits.map((edit) => {
    const [name = '', word = ''] = edit.split('=');
    const status = SETTABLE.find(
      (each) =>
        each ===
        word
          .trim()
          .toLowerCase()
          .replace(/^done$/, 'completed'),
    );
    if (status) return { task: pick(tasks, name), status };
    throw invalidInput(`"${clip(edit, 60)}" is not a number with a status.`, `Write 3=${SETTABLE.join(', 3=')}.`);
  });
  const changed = [];
  try {
    for (const { task, status } of changes) {
      const { id, agent } = task;
      changed.push(task.status === status ? task : (await cli.aweek.tasks.setStatus({ id, agent, status })).task);
    }
  } finally {
    // Those before a refused one have been changed, and the owner must see that.
    if (changed.length > 0) cli.show({ tasks: changed }, (result) => taskList(result.tasks, true));
  }
}

export async function calendar(cli: Session, agent: string | undefined, options: CalendarOptions): Promise<void> {
  const which = { agent, week: givenWeek(cli, options) };
  if (options.ics) {
    const exported = await cli.aweek.calendar.ics(which);
    return cli.options.json ? print(toJson(exported)) : void process.stdout.write(exported.ics);
  }
  const grid = { days: parseDays(options.days ?? 'mon-sun'), hours: given(options.hours, parseHours) };
  const result = await cli.aweek.calendar.week(which);
  const numbered = result.tasks.map((task, at) => ({ number: at + 1, ...task }));
  if (options.set) return setStatuses(cli, numbered, options.set);
  if (options.task !== undefined) {
    const task = pick(numbered, options.task);
    return cli.show(await cli.aweek.tasks.show({ id: task.id, agent: task.agent }), taskInFull);
  }

  const { status } = options;
  const wanted = numbered.filter(
    (task) =>
      !status || status.includes(lookOf(task).word) || (task.status === 'completed' && status.includes('completed')),
  );
  cli.show({ ...result, tasks: wanted }, ({ week, timeZone, tasks, issues }) => [
    heading(`${agent ?? 'The team'}, ${week}`, timeZone),
    tasks.length > 0
      ? [
          !options.list && gridLines(tasks, { week, timeZone, ...grid }),
          listLines(tasks, timeZone, { team: !agent, all: options.all }),
          tasks.some(({ draft }) => draft) && ['', 'Drafts run once approved.', nextStep('aweek plan approve')],
        ]
      : paragraph(numbered.length > 0 ? `No task is ${status?.join(' or ')}.` : 'No tasks in this week.', '', dim),
    numbered.length === 0 && !which.week && nextStep(`aweek calendar${agent ? ` ${agent}` : ''} --week next`),
    issueLines(issues),
  ]);
}
