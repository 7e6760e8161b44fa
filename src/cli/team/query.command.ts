import { choice, choiceList, examples, withSession } from '../define.ts';
import type { Program } from '../global-options.ts';

const STATE_WORDS = ['active', 'running', 'idle', 'paused', 'out-of-budget', 'outage', 'held'] as const;

export function addQueryCommand(program: Program): void {
  program
    .command('query')
    .description('Find agents by role, status, persona or budget')
    .option('--role <text>', 'words in its slug or description')
    .option('--keyword <text>', 'words in those or in its system prompt')
    .addOption(choiceList('--status <status,…>', 'any of these', STATE_WORDS))
    .addOption(choice('--budget <standing>', 'near is from 80%', ['under', 'near', 'over', 'no-limit']))
    .option('--slugs', 'print only the slugs, one a line')
    .addHelpText('after', examples('aweek query --role research --status active', 'aweek query --budget over --slugs'))
    .action(
      withSession(async (cli, { role, keyword, status, budget, slugs }) => {
        const { matchTable, slugLines } = await import('./query-view.ts');
        cli.show(await cli.aweek.query.find({ role, keyword, status, budget }), slugs ? slugLines : matchTable);
      }),
    );
}
