import { Argument } from '@commander-js/extra-typings';
import { examples, withSession } from '../define.ts';
import type { Program } from '../global-options.ts';

export function addTeardownCommand(program: Program): void {
  program
    .command('teardown')
    .description("Remove the heartbeat, the project's data or its backups")
    .addArgument(new Argument('[what]', 'left out, you are asked').choices(['heartbeat', 'data', 'backups', 'all']))
    .option('--backups', 'also delete the backups, which are otherwise left')
    .addHelpText('after', examples('aweek teardown', 'aweek teardown heartbeat', 'aweek teardown all --backups --yes'))
    .action(
      withSession(async (cli, what, { backups }) => {
        const { chooseRemoval, confirmAndRemove } = await import('./removal.ts');
        await confirmAndRemove(cli, what ?? (await chooseRemoval(cli)), backups);
      }),
    );
}
