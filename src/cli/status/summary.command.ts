import { agentArgument, examples, withSession } from '../define.ts';
import type { Program } from '../global-options.ts';

export function addSummaryCommand(program: Program): void {
  program
    .command('summary')
    .alias('status')
    .description('Show the team, or one agent, at a glance')
    .addArgument(agentArgument('[agent]'))
    .addHelpText('after', examples('aweek summary', 'aweek summary writer'))
    .action(
      withSession(async (cli, agent) => {
        const { showAgent, showTeam } = await import('./summary.ts');
        await (agent ? showAgent(cli, agent) : showTeam(cli));
      }),
    );
}
