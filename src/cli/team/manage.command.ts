import { Option } from '@commander-js/extra-typings';
import { agentArgument, examples, withSession } from '../define.ts';
import { given } from '../given.ts';
import type { Program } from '../global-options.ts';
import { budgetOption } from './options.ts';

export function addManageCommands(program: Program): void {
  program
    .command('pause')
    .description('Have an agent start nothing until it is resumed')
    .addArgument(agentArgument('[agent]'))
    .option('--all', 'every agent')
    .option('--until <time>', 'when it ends by itself')
    .option('--reason <text>', 'shown wherever the pause is')
    .addHelpText(
      'after',
      examples('aweek pause writer --reason "Until the launch"', 'aweek pause --all --until "tomorrow 9am"'),
    )
    .action(withSession(async (cli, agent, options) => (await import('./time-off.ts')).pause(cli, agent, options)));

  program
    .command('resume')
    .description('Lift a pause')
    .addArgument(agentArgument('[agent]'))
    .option('--all', "every agent's")
    .addHelpText('after', examples('aweek resume writer', 'aweek resume --all'))
    .action(withSession(async (cli, agent, { all }) => (await import('./time-off.ts')).resume(cli, agent, all)));

  program
    .command('away')
    .description('Hold all scheduled work while you are away')
    .addOption(new Option('--until <time>', 'when you are back').conflicts('end'))
    .option('--end', 'you are back now')
    .addHelpText('after', examples('aweek away --until "next mon"', 'aweek away --end'))
    .action(withSession(async (cli, options) => (await import('./time-off.ts')).away(cli, options)));

  program
    .command('top-up')
    .description('Let an agent spend its weekly budget again')
    .addArgument(agentArgument('<agent>'))
    .addOption(budgetOption())
    .addHelpText('after', examples('aweek top-up writer', 'aweek top-up writer --budget 3M --yes'))
    .action(
      withSession(async (cli, agent, options) => {
        const { parseTokens } = await import('../typed.ts');
        const { toppedUpLines, topUpConsequence } = await import('./manage-view.ts');
        const weeklyTokenLimit = given(options.budget, parseTokens);
        const { budget } = await cli.aweek.summary.agent({ agent });
        const limit = weeklyTokenLimit ?? budget.limit;
        const confirmed = await cli.confirm(topUpConsequence(agent, budget, limit));
        const result = await cli.aweek.manage.topUp({ agent, weeklyTokenLimit, confirmed });
        cli.show(result, (shown) => toppedUpLines(agent, limit, shown));
      }),
    );

  program
    .command('delete')
    .description('Delete an agent with its plans, runs and deliverables')
    .addArgument(agentArgument('<agent>'))
    .option('--identity', "also delete its identity file, if that is the project's")
    .addHelpText('after', examples('aweek delete writer', 'aweek delete writer --identity --yes'))
    .action(
      withSession(async (cli, agent, { identity }) => {
        const { agentSlugs, readAgent } = await import('../../store/records/agents.ts');
        const { deletedLines } = await import('./manage-view.ts');
        // An unknown name is refused before the question, while an agent whose file is damaged can still be deleted.
        if (cli.config && !agentSlugs(cli.project).includes(agent)) readAgent(cli.project, agent);
        const also = identity ? ', and its identity file' : '';
        const confirmed = await cli.confirm(
          `This deletes ${agent} with its plans, runs, memory and deliverables${also}.`,
        );
        const result = await cli.progress(`Deleting ${agent}`, () =>
          cli.aweek.manage.delete({ agent, deleteIdentity: identity, confirmed }),
        );
        cli.show(result, (shown) => deletedLines(agent, shown, identity));
      }),
    );
}
