import { examples, withSession } from '../define.ts';
import type { Program } from '../global-options.ts';

export function addProjectsCommand(program: Program): void {
  program
    .command('projects')
    .description('List your projects, with what waits and their spend')
    .addHelpText('after', examples('aweek projects', 'aweek projects --json'))
    .action(
      withSession(async (cli) => cli.show(await cli.aweek.projects.list(), (await import('./view.ts')).projectLines)),
    );
}
