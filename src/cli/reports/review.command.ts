import { agentArgument, examples, weekOption, withSession } from '../define.ts';
import type { Program } from '../global-options.ts';

export function addReviewCommand(program: Program): void {
  program
    .command('review')
    .description('Show how a week or a day went, then decide on what waits')
    .addArgument(agentArgument('[agent]', 'left out, the whole team'))
    .addOption(weekOption('unset, last week on a Monday and this week otherwise').conflicts('day'))
    .option('--day <day>', 'today, yesterday or 2026-12-24')
    .addHelpText(
      'after',
      '\nOn a terminal, with no --week or --day, it goes on through your inbox:\none key for each decision.',
    )
    .addHelpText('after', examples('aweek review', 'aweek review writer --week last', 'aweek review --day yesterday'))
    .action(
      withSession(async (cli, agent, { week, day }) => {
        const { parseWeek } = await import('../typed.ts');
        const { defaultReviewWeek, parseDay } = await import('./review-period.ts');
        const { reviewLines } = await import('./review-view.ts');
        const { timeZone } = cli.config;
        const chosen = week ?? defaultReviewWeek(timeZone);
        const result = await (day === undefined
          ? cli.aweek.reviews.weekly({ agent, week: parseWeek(chosen, timeZone) })
          : cli.aweek.reviews.daily({ agent, date: parseDay(day, timeZone) }));
        const isDefault = week === undefined && day === undefined;
        cli.show(result, (shown) => reviewLines(shown, agent, isDefault && chosen === 'last'));
        if (cli.interactive && isDefault) await (await import('../results/walk.ts')).walkThroughInbox(cli, agent);
      }),
    );
}
