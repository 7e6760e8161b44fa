import { examples, withSession } from '../define.ts';
import type { Program } from '../global-options.ts';

export function addWorktreesCommand(program: Program): void {
  program
    .command('worktrees')
    .description('List the git worktrees that runs have left')
    .addHelpText('after', examples('aweek worktrees'))
    .action(
      withSession(async (cli) => {
        const { worktreeLines } = await import('./view.ts');
        cli.show(await cli.aweek.runs.worktrees(), worktreeLines);
      }),
    );
}
