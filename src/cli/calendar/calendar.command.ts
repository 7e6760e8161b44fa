import { Option } from '@commander-js/extra-typings';
import { agentArgument, choiceList, examples, repeated, weekOption, withSession } from '../define.ts';
import { given, givenWeek } from '../given.ts';
import type { Program } from '../global-options.ts';

const STATUS_WORDS = 'draft pending running waiting blocked completed verified unconfirmed failed skipped'.split(' ');

export function addCalendarCommand(program: Program): void {
  program
    .command('calendar')
    .description('Show the week as a grid of numbered tasks')
    .addArgument(agentArgument('[agent]', 'left out, the whole team'))
    .addOption(weekOption())
    .option('--days <range>', 'the columns, such as mon-fri')
    .option('--hours <range>', 'the rows, such as 9-18; unset, those with work')
    .addOption(choiceList('--status <status,…>', 'only these', STATUS_WORDS))
    .option('--list', 'leave the grid out')
    .option('--all', 'list each occurrence of a routine, with its id')
    .addOption(new Option('--task <number>', 'show that task in full').conflicts(['set', 'ics']))
    .option('--set <number=status>', 'set pending, completed, failed or skipped; repeatable', repeated)
    .addOption(new Option('--ics', 'print iCalendar: four weeks, or --week').conflicts('set'))
    .addHelpText(
      'after',
      examples(
        'aweek calendar',
        'aweek calendar writer --week next --days mon-fri --hours 9-18',
        'aweek calendar --status failed,blocked --list',
        'aweek calendar writer --set 3=skipped',
        'aweek calendar --ics > team.ics',
      ),
    )
    .action(
      withSession(async (cli, agent, options) => {
        const which = { agent, week: await givenWeek(cli, options.week) };
        if (options.ics) {
          const exported = await cli.aweek.calendar.ics(which);
          return cli.options.json ? cli.show(exported, () => []) : void process.stdout.write(exported.ics);
        }
        const { parseDays, parseHours } = await import('../typed.ts');
        const { setStatuses, taskNumbered } = await import('./numbers.ts');
        const { calendarLines, hasStatus } = await import('./view.ts');
        const grid = { days: parseDays(options.days ?? 'mon-sun'), hours: given(options.hours, parseHours) };
        const { carried, ...result } = await cli.aweek.calendar.week(which);
        // Those of earlier weeks come last, so that they change no other task's number.
        const numbered = [...result.tasks, ...carried].map((task, at) => ({ number: at + 1, ...task }));
        if (options.set) return setStatuses(cli, numbered, options.set);
        if (options.task !== undefined) {
          const { taskInFull } = await import('../views/tasks.ts');
          const task = taskNumbered(numbered, options.task);
          return cli.show(await cli.aweek.tasks.show({ id: task.id, agent: task.agent }), taskInFull);
        }

        const { status, list, all } = options;
        const tasks = numbered.filter((task) => !status || hasStatus(task, status));
        const view = { ...which, grid: list ? undefined : grid, all, filter: numbered.length > 0 ? status : undefined };
        cli.show({ ...result, tasks }, (shown) => calendarLines(shown, view));
      }),
    );
}
