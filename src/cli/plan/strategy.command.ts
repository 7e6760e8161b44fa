import { Option } from '@commander-js/extra-typings';
import { agentArgument, examples, type Subcommand, withSession } from '../define.ts';

export function addStrategyCommand(plan: Subcommand): void {
  plan
    .command('strategy')
    .description("Show or change an agent's goals, its plan.md")
    .addArgument(agentArgument('<agent>'))
    .addOption(new Option('--edit', 'open it in $VISUAL or $EDITOR').conflicts('file'))
    .option('--file <file>', 'replace it with a file, or with stdin for -')
    .addHelpText('after', examples('aweek plan strategy writer --edit', 'aweek plan strategy writer --file goals.md'))
    .action(
      withSession(async (cli, agent, { edit, file }) => {
        const { readInput } = await import('../input.ts');
        const { editCopy, saveStrategy } = await import('./strategy-editor.ts');
        if (file !== undefined) return saveStrategy(cli, agent, await readInput(file));
        const stored = await cli.aweek.plan.readStrategy({ agent });
        if (edit) return editCopy(cli, agent, stored.text);
        cli.show(stored, ({ text }) => text.trimEnd());
      }),
    );
}
