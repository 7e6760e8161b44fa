import { RUNNER_NAMES } from '../choices.ts';
import { choice, examples, withSession } from '../define.ts';
import type { Program } from '../global-options.ts';

export function addSetupCommand(program: Program): void {
  program
    .command('setup')
    .alias('init')
    .description('Set this project up, and offer the heartbeat and the sandbox')
    .option('--time-zone <zone>', "the calendar's zone; unset, this system's")
    .addOption(choice('--runner <name>', 'the agent CLI; unset, the one on PATH', RUNNER_NAMES))
    .option('--no-heartbeat', 'turn the heartbeat down, which --yes would install')
    .option('--sandbox', 'turn the sandbox on, which --yes alone does not')
    .option('--no-sandbox', 'turn it down')
    .addHelpText(
      'after',
      examples(
        'aweek setup',
        'aweek setup --yes --sandbox',
        'aweek setup --time-zone Asia/Seoul --runner claude --no-heartbeat',
      ),
    )
    .action(
      withSession(async (cli, { timeZone, runner, heartbeat, sandbox }) => {
        const { finishSetup } = await import('./setup-flow.ts');
        const { vanishedTeamWarnings } = await import('../../skills/setup/vanished-team.ts');
        const [vanished] = cli.interactive ? vanishedTeamWarnings(cli.project, process.env, { confirmed: true }) : [];
        const agreed =
          vanished &&
          (await cli.confirm(`${vanished.message} ${vanished.mend} This sets up an empty project instead.`));
        const project = await cli.confirming((confirmed) =>
          cli.aweek.setup.init({ timeZone, runner, confirmed: agreed ?? confirmed }),
        );
        await finishSetup(cli, project, { heartbeat, sandbox });
      }),
    );
}
