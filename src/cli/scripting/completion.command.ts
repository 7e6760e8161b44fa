import { Argument } from '@commander-js/extra-typings';
import { examples } from '../define.ts';
import type { Program } from '../global-options.ts';

export function addCompletionCommands(program: Program): void {
  program
    .command('completion')
    .description('Print the script that completes commands in a shell')
    .addArgument(new Argument('<shell>').choices(['bash', 'zsh', 'fish']))
    .addHelpText(
      'after',
      examples(
        'eval "$(aweek completion bash)"    # in ~/.bashrc',
        'eval "$(aweek completion zsh)"     # in ~/.zshrc, after compinit',
        'aweek completion fish | source     # in ~/.config/fish/config.fish',
      ),
    )
    .action(async (shell) => (await import('./completion.ts')).printScript(shell));

  program
    .command('__complete', { hidden: true })
    .argument('[words...]')
    .action(async (words) => (await import('./completion.ts')).complete(program, words));
}
