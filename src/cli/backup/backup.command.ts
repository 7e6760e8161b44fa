import { examples, withSession } from '../define.ts';
import type { Program } from '../global-options.ts';

const view = () => import('./view.ts');

/** Anything else is taken for an archive's path. */
const SNAPSHOT_ID = /^[0-9a-f]{12}$/;

export function addBackupCommands(program: Program): void {
  const group = program
    .command('backup')
    .description('Write an archive of the project, or list its snapshots')
    .addHelpText('after', examples('aweek backup', 'aweek backup ~/team.bundle --secrets', 'aweek backup list'));

  group
    .command('create', { isDefault: true })
    .description('Write one archive that restores on any machine')
    .argument('[file]', "left out, it goes beside the project's snapshots")
    .option('--secrets', "include each .env, Slack's tokens, notifyCommand and pingUrl")
    .addHelpText('after', examples('aweek backup create ~/team.bundle'))
    .action(
      withSession(async (cli, file, { secrets }) => {
        const result = await cli.confirming((confirmed) => cli.aweek.backup.create({ file, secrets, confirmed }));
        cli.show(result, (await view()).archiveLines);
      }),
    );

  group
    .command('list')
    .description('List the snapshots that aweek has taken by itself')
    .addHelpText('after', examples('aweek backup list'))
    .action(withSession(async (cli) => cli.show(await cli.aweek.backup.list(), (await view()).snapshotLines)));

  program
    .command('restore')
    .description('Put back what has vanished, or return to a backup')
    .argument('[backup]', "a snapshot's id or an archive; left out, only what is missing comes back")
    .addHelpText('after', examples('aweek restore', 'aweek restore 1a2b3c4d5e6f', 'aweek restore ~/team.bundle'))
    .action(
      withSession(async (cli, named) => {
        const source = named === undefined ? {} : SNAPSHOT_ID.test(named) ? { id: named } : { file: named };
        const result = await cli.confirming((confirmed) => cli.aweek.backup.restore({ ...source, confirmed }));
        cli.show(result, (await view()).restoredLines);
      }),
    );
}
