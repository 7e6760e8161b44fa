import { examples, withSession } from '../define.ts';
import type { Program } from '../global-options.ts';

export function addImportCommand(program: Program): void {
  program
    .command('import')
    .description("Convert aweek 0.2's folder, after a backup")
    .addHelpText('after', examples('aweek import', 'aweek import --yes --project-dir ~/code/shop'))
    .action(
      withSession(async (cli) => {
        const { requireLegacyData } = await import('../../import/project.ts');
        const { importLines } = await import('./import-view.ts');
        requireLegacyData(cli.project);
        const confirmed = await cli.confirm(
          `This removes aweek 0.2's heartbeat, backs up ${cli.project.dataDir} and converts it in place.`,
        );
        cli.show(await cli.progress('Importing', () => cli.aweek.setup.import({ confirmed })), importLines);
      }),
    );
}
