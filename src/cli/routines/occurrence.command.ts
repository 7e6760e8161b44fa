import { examples, type Subcommand, withSession } from '../define.ts';
import { EXAMPLE_ID, routineArgument } from './arguments.ts';

export function addOccurrenceCommands(group: Subcommand): void {
  const either = "its id or title, or an occurrence's id from `aweek calendar --all`";
  const on = ['--on <when>', 'which one, such as fri, 2026-12-28 or "mon 9am"; unset, the next'] as const;
  group
    .command('skip')
    .description('Skip one occurrence')
    .addArgument(routineArgument(either))
    .option(...on)
    .addHelpText(
      'after',
      examples(`aweek routines skip ${EXAMPLE_ID}`, `aweek routines skip ${EXAMPLE_ID} --on 2026-12-28`),
    )
    .action(
      withSession(async (cli, typed, options) => {
        const { occurrenceNamed } = await import('./lookup.ts');
        const { skippedLines } = await import('./view.ts');
        cli.show(await cli.aweek.routines.skip(await occurrenceNamed(cli, typed, options.on)), skippedLines);
      }),
    );

  group
    .command('move')
    .description('Move one occurrence')
    .addArgument(routineArgument(either))
    .argument('<to...>', 'such as "tue 14:30" or "in 2h"')
    .option(...on)
    .addHelpText('after', examples(`aweek routines move ${EXAMPLE_ID} tue 14:30 --on mon`))
    .action(
      withSession(async (cli, typed, words, options) => {
        const { parseTime } = await import('../typed.ts');
        const { occurrenceNamed } = await import('./lookup.ts');
        const { movedLines } = await import('./view.ts');
        const to = parseTime(words.join(' '), cli.config.timeZone);
        const occurrence = await occurrenceNamed(cli, typed, options.on);
        cli.show(await cli.aweek.routines.move({ ...occurrence, to }), movedLines);
      }),
    );
}
