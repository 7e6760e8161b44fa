import { examples, withSession } from '../define.ts';
import type { Program } from '../global-options.ts';

export function addTeamFileCommands(program: Program): void {
  program
    .command('export')
    .description('Write the team to a folder, to keep in git')
    .argument('<folder>', 'it is made if it is missing')
    .addHelpText('after', examples('aweek export team/'))
    .action(
      withSession(async (cli, folder) => {
        const result = await cli.confirming((confirmed) => cli.aweek.team.export({ folder, confirmed }));
        cli.show(result, (await import('./view.ts')).exportedLines);
      }),
    );

  program
    .command('apply')
    .description("Make the project match a team's files")
    .argument('<source>', 'a folder or a git address')
    .option('--dry-run', 'only show the difference')
    .option('--prune', "remove those routines of the files' agents that the files lack")
    .addHelpText('after', examples('aweek apply team/', 'aweek apply team/ --dry-run', 'aweek apply team/ --prune'))
    .action(withSession(async (cli, source, options) => (await import('./apply.ts')).apply(cli, source, options)));
}
