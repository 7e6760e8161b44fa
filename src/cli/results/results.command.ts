import { InvalidArgumentError } from '@commander-js/extra-typings';
import { examples, taskArgument, withSession } from '../define.ts';
import type { Program } from '../global-options.ts';
import type { Session } from '../session.ts';

const resultNamed = async (cli: Session, typed: string): Promise<string> =>
  (await import('./lookup.ts')).resultNamed(cli, typed);

function versionNumber(typed: string): number {
  if (/^v?[1-9]\d*$/.test(typed.trim())) return Number(typed.trim().replace('v', ''));
  throw new InvalidArgumentError("Give a version's number. The first is 1.");
}

export function addResultCommands(program: Program): void {
  program
    .command('show')
    .description('Read a result: summary, check, cost, files and diff')
    .addArgument(taskArgument())
    .option('--changes', 'only what its last revision changed')
    .option('--earlier <version>', 'a version that was sent back; the first is 1', versionNumber)
    .addHelpText('after', "\nA routine's id or title stands for its latest occurrence that ran.")
    .addHelpText(
      'after',
      examples('aweek show task-1a2b3c4d5e6f', 'aweek show task-1a2b3c4d5e6f --changes', 'aweek show "Weekly brief"'),
    )
    .action(
      withSession(async (cli, typed, { changes, earlier }) => {
        const id = await resultNamed(cli, typed);
        const { showResult } = await import('./view.ts');
        showResult(cli, await cli.aweek.results.show({ id, version: earlier }), { onlyChanges: changes });
      }),
    );

  program
    .command('revise')
    .description('Send a result back, and say what to change')
    .addArgument(taskArgument())
    .argument('[words...]', 'on a terminal they are asked for')
    .addHelpText('after', examples('aweek revise task-1a2b3c4d5e6f "Shorter, and leave the prices out"'))
    .action(
      withSession(async (cli, typed, words) =>
        (await import('./decide.ts')).revise(cli, await resultNamed(cli, typed), words),
      ),
    );

  program
    .command('accept')
    .description('Accept a result, and merge its change')
    .addArgument(taskArgument())
    .option('--pr', 'push it and open a pull request through gh instead')
    .option('--head <commit>', 'the commit that you have read, if not with `aweek show`')
    .option('--into <branch>', 'another branch than its base')
    .addHelpText('after', examples('aweek accept task-1a2b3c4d5e6f', 'aweek accept task-1a2b3c4d5e6f --pr'))
    .action(
      withSession(async (cli, typed, { pr, head, into }) =>
        (await import('./decide.ts')).accept(cli, { id: await resultNamed(cli, typed), pullRequest: pr, head, into }),
      ),
    );

  program
    .command('discard')
    .description('Drop a result, or clear a failure from the inbox')
    .addArgument(taskArgument())
    .argument('[reason...]', "for the agent's later runs")
    .option('--undo', 'bring a discarded result back')
    .addHelpText(
      'after',
      examples('aweek discard task-1a2b3c4d5e6f "We stay on version 4"', 'aweek discard task-1a2b3c4d5e6f --undo'),
    )
    .action(
      withSession(async (cli, typed, words, { undo }) => {
        const id = await resultNamed(cli, typed);
        const { discard, restore } = await import('./decide.ts');
        await (undo ? restore(cli, id) : discard(cli, id, words));
      }),
    );
}
