import { agentArgument, examples, weekOption, withSession } from '../define.ts';
import { givenWeek } from '../given.ts';
import type { Program } from '../global-options.ts';
import { addDraftCommands } from './draft.command.ts';
import { addEditCommands } from './edit.command.ts';
import { addStrategyCommand } from './strategy.command.ts';

export function addPlanCommands(program: Program): void {
  const plan = program
    .command('plan')
    .description("Write, show and approve an agent's week")
    .helpCommand(false)
    .addHelpText(
      'after',
      examples(
        'aweek plan add writer "Draft the release notes" --at "mon 9am"',
        'aweek plan show',
        'aweek plan approve',
      ),
    );

  plan
    .command('show')
    .description('Show a planned week with its price and its commands')
    .addArgument(agentArgument('[agent]', 'left out, every draft'))
    .addOption(weekOption())
    .addHelpText('after', examples('aweek plan show', 'aweek plan show writer --week next'))
    .action(
      withSession(async (cli, agent, options) => {
        const { showDrafts, showPlan } = await import('./approval.ts');
        const week = await givenWeek(cli, options.week);
        await (agent ? showPlan(cli, agent, week) : showDrafts(cli, week));
      }),
    );

  addEditCommands(plan);

  plan
    .command('approve')
    .description('Approve drafts, so that they run')
    .addArgument(agentArgument('[agent]', "left out, the whole team's"))
    .addOption(weekOption('unset, every week with a draft'))
    .addHelpText('after', examples('aweek plan approve', 'aweek plan approve writer --week next'))
    .action(
      withSession(async (cli, agent, { week }) => {
        const { approveDrafts } = await import('./approval.ts');
        await approveDrafts(cli, agent, await givenWeek(cli, week));
      }),
    );

  plan
    .command('reject')
    .description("Discard an agent's draft")
    .addArgument(agentArgument('<agent>'))
    .addOption(weekOption('unset, every week with a draft'))
    .addHelpText('after', examples('aweek plan reject writer --week next'))
    .action(
      withSession(async (cli, agent, { week }) => {
        const { rejectDrafts } = await import('./approval.ts');
        await rejectDrafts(cli, agent, await givenWeek(cli, week));
      }),
    );

  addStrategyCommand(plan);
  addDraftCommands(plan);
}
