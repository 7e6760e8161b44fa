import type { Dimension } from '../../core/budget/breakdown.ts';
import { DIMENSIONS } from '../choices.ts';
import { agentArgument, choiceList, examples, weekOption, withSession } from '../define.ts';
import type { Program } from '../global-options.ts';

const WEEKS_SHOWN = 12;

export function addUsageCommand(program: Program): void {
  program
    .command('usage')
    .description('Break spend down by agent, model, source and week')
    .addArgument(agentArgument('[agent]', 'left out, the whole team'))
    .addOption(choiceList('--by <what,…>', 'one table of these together', DIMENSIONS))
    .addOption(weekOption('only this week: this, last or 2026-W52').conflicts(['from', 'to']))
    .option('--from <week>', 'the first week; unset, the first on record')
    .option('--to <week>', 'the last week')
    .option('--csv', 'print CSV, for a spreadsheet')
    .addHelpText(
      'after',
      examples(
        'aweek usage --week this',
        'aweek usage --by week,agent --from 2026-W40',
        'aweek usage --csv > spend.csv',
      ),
    )
    .action(
      withSession(async (cli, agent, { by, week, csv, ...range }) => {
        const { warn } = await import('../terminal.ts');
        const { parseWeek } = await import('../typed.ts');
        const { usageLines } = await import('./usage-view.ts');
        const [from, to] = [range.from ?? week, range.to ?? week].map(
          (typed) => typed && parseWeek(typed, cli.config.timeZone),
        );
        if (csv) {
          const result = await cli.aweek.usage.csv({ agent, from, to, by });
          if (cli.options.json) return cli.show(result, () => []);
          for (const { message } of result.issues) warn(message);
          return void process.stdout.write(result.csv);
        }
        const breakdown = (dimensions: Dimension[]) => cli.aweek.usage.breakdown({ agent, from, to, by: dimensions });
        if (cli.options.json) return cli.show(await breakdown(by ?? [...DIMENSIONS]), () => []);

        // Weeks are asked for apart, since crossing them with the rest makes thousands of rows that no table shows.
        const result = await breakdown(by ?? ['agent', 'model', 'source']);
        const weeks = by ? undefined : (await breakdown(['week'])).rows.slice(-WEEKS_SHOWN);
        cli.show(result, (shown) => usageLines(shown, { from, to }, weeks));
      }),
    );
}
