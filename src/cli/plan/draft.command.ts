import { agentArgument, examples, type Subcommand, weekOption, withSession } from '../define.ts';
import { givenWeek } from '../given.ts';

export function addDraftCommands(plan: Subcommand): void {
  plan
    .command('draft')
    .description('Have an agent draft its next week now')
    .addArgument(agentArgument('<agent>'))
    .addOption(weekOption('next unless given: this, or 2026-W52'))
    .addHelpText('after', examples('aweek plan draft writer', 'aweek plan draft writer --week this'))
    .action(
      withSession(async (cli, agent, options) => {
        const { runInForeground, showEnding } = await import('../tasks/foreground.ts');
        const { print } = await import('../terminal.ts');
        const { showPlan } = await import('./approval.ts');
        const week = await givenWeek(cli, options.week ?? 'next');
        const shown = await runInForeground(cli, agent, () => cli.aweek.planning.draft({ agent, week }));
        if (shown.task.status !== 'completed') return showEnding(cli, shown);
        if (!cli.options.json) print('');
        await showPlan(cli, agent, week);
      }),
    );

  plan
    .command('apply-edits')
    .description('Apply the edits to plan.md that an agent suggested with its draft')
    .addArgument(agentArgument('<agent>'))
    .addOption(weekOption('unset, those of its latest plan'))
    .addHelpText('after', examples('aweek plan apply-edits writer'))
    .action(
      withSession(async (cli, agent, options) => {
        const week = options.week && (await givenWeek(cli, options.week));
        const result = await cli.confirming((confirmed) => cli.aweek.planning.applyEdits({ agent, week, confirmed }));
        cli.show(result, ({ diff }) => [diff, `Saved the strategy of ${agent}. Its next run reads it.`]);
      }),
    );
}
