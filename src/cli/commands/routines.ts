import { Argument, type Command, Option } from 'commander';
import { actionsIn, agentArgument, examples } from '../define.ts';
import { addWorkOptions, promptArgument } from './work.ts';

const routines = actionsIn(() => import('../actions/routines.ts'));

const ID = 'routine-1a2b3c4d5e6f';

function routineArgument(description = 'its id from `aweek routines`, or its title'): Argument {
  return new Argument('<routine>', description).argParser((typed) => typed.trim());
}

function addRuleOptions(command: Command): Command {
  return command
    .option('--when <phrase>', 'such as "every weekday at 9" or "first monday of the month"')
    .option('--cron <expression>', 'five fields, such as "0 9 * * 1-5"')
    .option('--rrule <rule>', 'such as "FREQ=MONTHLY;BYDAY=1MO;BYHOUR=9"')
    .option('--every <time>', 'elapsed time, such as 30m')
    .option('--time-zone <zone>', "unset, the project's");
}

function addRoutineOptions(command: Command): Command {
  return addWorkOptions(addRuleOptions(command))
    .addOption(new Option('--watch <command>', 'a gate that prints JSON lines with a "key"').conflicts('gate'))
    .option('--no-watch', 'take the gate for a plain one, whatever it prints')
    .option('--max-runs <count>', 'how often the gate may start a run in a day; for a watcher, 12');
}

function addOccurrenceCommands(group: Command): void {
  const either = "its id or title, or an occurrence's id from `aweek calendar --all`";
  const on = ['--on <when>', 'which one, such as fri, 2026-12-28 or "mon 9am"; unset, the next'] as const;
  group
    .command('skip')
    .description('Skip one occurrence')
    .addArgument(routineArgument(either))
    .option(...on)
    .addHelpText('after', examples(`aweek routines skip ${ID}`, `aweek routines skip ${ID} --on 2026-12-28`))
    .action(routines('skip'));

  group
    .command('move')
    .description('Move one occurrence')
    .addArgument(routineArgument(either))
    .argument('<to...>', 'such as "tue 14:30" or "in 2h"')
    .option(...on)
    .addHelpText('after', examples(`aweek routines move ${ID} tue 14:30 --on mon`))
    .action(routines('move'));
}

export function addRoutineCommands(program: Command): void {
  const group = program
    .command('routines')
    .description("List and change agents' recurring tasks")
    .helpCommand(false)
    .addHelpText(
      'after',
      examples('aweek routines', 'aweek routines add writer "Post the stand-up notes" --when "every weekday at 9"'),
    );

  group
    .command('list', { isDefault: true })
    .description('List routines with their next runs')
    .addArgument(agentArgument('[agent]', "left out, the whole team's"))
    .addHelpText('after', examples('aweek routines list writer'))
    .action(routines('list'));

  group
    .command('show')
    .description('Show a routine in full')
    .addArgument(routineArgument())
    .addHelpText('after', examples(`aweek routines show ${ID}`))
    .action(routines('show'));

  addRoutineOptions(group.command('add'))
    .description('Give an agent a recurring task')
    .addArgument(agentArgument('<agent>'))
    .addArgument(promptArgument())
    .addHelpText(
      'after',
      examples(
        'aweek routines add writer "Write the monthly letter" --when "first monday of the month"',
        'aweek routines add fixer "Mend the build" --every 30m --gate ./is-red.sh --verify "npm test"',
        'aweek routines add support "Triage these issues" --every 15m --watch ./new-issues.sh',
      ),
    )
    .action(routines('add'));

  addRoutineOptions(group.command('edit'))
    .description('Change a routine. The value none clears a field')
    .addArgument(routineArgument())
    .option('--prompt <text>', 'what to do')
    .addHelpText('after', examples(`aweek routines edit ${ID} --when "every weekday at 10" --gate none`))
    .action(routines('edit'));

  for (const [name, description] of [
    ['pause', 'Pause a routine'],
    ['resume', 'Resume a routine from now on'],
    ['remove', 'Remove a routine'],
  ] as const) {
    group
      .command(name)
      .description(description)
      .addArgument(routineArgument())
      .addHelpText('after', examples(`aweek routines ${name} ${ID}`))
      .action(routines(name));
  }

  addOccurrenceCommands(group);

  addRuleOptions(group.command('preview'))
    .description("Show a schedule's next three runs")
    .argument('[phrase...]', 'the schedule in words')
    .addHelpText(
      'after',
      examples('aweek routines preview every other friday at 4pm', 'aweek routines preview --cron "0 9 1 * *"'),
    )
    .action(routines('preview'));
}
