import { invalidInput } from '../../core/errors.ts';
import type { Change } from '../../skills/plan/changes.ts';
import {
  agentArgument,
  examples,
  type OptionsOf,
  repeated,
  type Subcommand,
  taskArgument,
  taskId,
  weekOption,
  withSession,
} from '../define.ts';
import { given, isNone } from '../given.ts';
import type { Session } from '../session.ts';
import { addWorkOptions, promptArgument, type WorkOptions } from '../work/options.ts';

function addPlaceOptions(command: Subcommand) {
  return command
    .option('--at <time>', 'such as "mon 9am", "tomorrow 14:30" or "in 2h"')
    .addOption(weekOption('for a task without a time: this, next or 2026-W52'))
    .option('--after <task>', 'a task that must complete first; repeatable', repeated);
}

type TaskOptions = OptionsOf<typeof addPlaceOptions> & WorkOptions;

async function readPlace({ at, week }: TaskOptions, timeZone: string): Promise<{ runAt?: string; week?: string }> {
  const { parseTime, parseWeek } = await import('../typed.ts');
  return {
    runAt: given(at, (typed) => parseTime(typed, timeZone)),
    week: given(week, (typed) => parseWeek(typed, timeZone)),
  };
}

async function askForTime(cli: Session, timeZone: string): Promise<string | undefined> {
  const { parseTime } = await import('../typed.ts');
  const read = (at: string): string | undefined => (at.trim() ? parseTime(at, timeZone) : undefined);
  return read(await cli.askText('When? Such as "mon 9am", or nothing for any time this week', read));
}

async function apply(cli: Session, agent: string, change: Change): Promise<void> {
  const { adjustedLines } = await import('./edit-view.ts');
  const result = await cli.aweek.plan.adjust({ agent, changes: [change] });
  cli.show(result, () => adjustedLines(cli, result));
}

async function edit(cli: Session, id: string, options: TaskOptions, prompt?: string): Promise<void> {
  const { givenPrompt, readWorkEdits } = await import('../work/read.ts');
  const { task, timeZone } = await cli.aweek.tasks.show({ id });
  const untimed = isNone(options.at);
  const set = {
    ...readWorkEdits(options, task.verify),
    ...(await readPlace(untimed ? { week: options.week } : options, timeZone)),
    ...(untimed && { runAt: null }),
    prompt: await givenPrompt(prompt, options.promptFile),
    after: options.after?.some(isNone) ? null : options.after,
  };
  if (Object.values(set).every((value) => value === undefined))
    throw invalidInput('No change is given.', 'See what can be changed with `aweek plan edit --help`.');
  await apply(cli, task.agent, { op: 'update', id, set });
}

export function addEditCommands(plan: Subcommand): void {
  const addCommand = addPlaceOptions(plan.command('add'));
  addWorkOptions(addCommand)
    .description("Add a task to an agent's week")
    .addArgument(agentArgument('<agent>'))
    .addArgument(promptArgument())
    .addHelpText(
      'after',
      examples(
        'aweek plan add writer "Draft the release notes" --at "mon 9am"',
        'aweek plan add writer "Tidy the glossary" --week next --priority low',
        'aweek plan add fixer "Fix the failing test" --verify "npm test" --worktree',
      ),
    )
    .action(
      withSession(async (cli, agent, typed, options) => {
        const { readPrompt, readWork, titled } = await import('../work/read.ts');
        const { timeZone } = cli.config;
        const asking = cli.interactive && typed === undefined && options.promptFile === undefined;
        // Refuses an unknown agent before the first question.
        if (asking) await cli.aweek.plan.readStrategy({ agent });
        const work = readWork(options);
        const place = await readPlace(addCommand.opts(), timeZone);
        const prompt = await readPrompt(cli, typed, options);
        if (asking && !place.runAt && !place.week) place.runAt = await askForTime(cli, timeZone);
        const task = { ...work, ...place, ...titled(work.title, prompt), after: addCommand.opts().after };
        await apply(cli, agent, { op: 'add', task });
      }),
    );

  const editCommand = addPlaceOptions(plan.command('edit'));
  addWorkOptions(editCommand)
    .description('Change a task. The value none clears a field')
    .addArgument(taskArgument())
    .option('--prompt <text>', 'what to do')
    .addHelpText(
      'after',
      examples('aweek plan edit task-1a2b3c4d5e6f --priority high', 'aweek plan edit task-1a2b3c4d5e6f --verify none'),
    )
    .action(withSession((cli, id, options) => edit(cli, id, { ...editCommand.opts(), ...options }, options.prompt)));

  plan
    .command('move')
    .description('Give a task another time or week')
    .addArgument(taskArgument())
    .argument('<when...>', 'a time, or a week in which it has no set time')
    .addHelpText(
      'after',
      examples('aweek plan move task-1a2b3c4d5e6f tue 14:30', 'aweek plan move task-1a2b3c4d5e6f next week'),
    )
    .action(
      withSession(async (cli, id, words) => {
        const { looksLikeWeek } = await import('../typed.ts');
        const when = words.join(' ');
        await edit(cli, id, looksLikeWeek(when) ? { at: 'none', week: when } : { at: when });
      }),
    );

  plan
    .command('remove')
    .description("Remove tasks from an agent's plan")
    .argument('<task...>', 'their ids, from `aweek calendar`')
    .addHelpText('after', examples('aweek plan remove task-1a2b3c4d5e6f'))
    .action(
      withSession(async (cli, typed) => {
        const { removedLine } = await import('./edit-view.ts');
        const ids = [...new Set(typed.map(taskId))];
        const tasks = await Promise.all(ids.map(async (id) => (await cli.aweek.tasks.show({ id })).task));
        const [agent = '', other] = new Set(tasks.map((task) => task.agent));
        if (other)
          throw invalidInput(`These tasks belong to ${agent} and to ${other}.`, "Remove one agent's at a time.");
        await cli.confirm(
          `This removes ${tasks.map(({ title }) => `"${title}"`).join(', ')} from the plan of ${agent}.`,
        );
        await cli.aweek.plan.adjust({ agent, changes: ids.map((id) => ({ op: 'remove', id })) });
        cli.show({ agent, removed: ids }, () => removedLine(agent, ids.length));
      }),
    );
}
