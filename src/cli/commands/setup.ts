import { Argument, type Command } from 'commander';
import { actionsIn, choice, examples } from '../define.ts';

const setup = actionsIn(() => import('../actions/setup.ts'));
const service = actionsIn(() => import('../actions/service.ts'));
const doctor = actionsIn(() => import('../actions/doctor.ts'));
const config = actionsIn(() => import('../actions/config.ts'));
const legacy = actionsIn(() => import('../actions/import.ts'));

function job(): Argument {
  const description = 'the heartbeat, or `aweek serve` as a login service';
  return new Argument('[job]', description).choices(['heartbeat', 'serve']).default('heartbeat');
}

function addServiceCommands(parent: Command): void {
  parent
    .command('install')
    .description("Put a job in the system's scheduler, or bring it up to date")
    .addArgument(job())
    .addOption(
      choice('--scheduler <name>', "unset, the one in use or this system's usual one", ['launchd', 'systemd', 'cron']),
    )
    .option('--port <port>', "the dashboard's port, for serve")
    .addHelpText(
      'after',
      examples(
        'aweek service install',
        'aweek service install --scheduler systemd --yes',
        'aweek service install serve --port 4000',
      ),
    )
    .action(service('install'));

  parent
    .command('remove')
    .description("Take a job out of the system's scheduler")
    .addArgument(job())
    .addHelpText('after', examples('aweek service remove', 'aweek service remove serve --yes'))
    .action(service('remove'));
}

export function addSetupCommands(program: Command): void {
  program
    .command('setup')
    .alias('init')
    .description('Set this project up, and offer the heartbeat')
    .option('--time-zone <zone>', "the calendar's zone; unset, this system's")
    .addOption(choice('--runner <name>', 'the agent CLI; unset, the one on PATH', ['opencode', 'claude']))
    .option('--no-heartbeat', 'turn the heartbeat down, which --yes would install')
    .addHelpText(
      'after',
      examples('aweek setup', 'aweek setup --yes', 'aweek setup --time-zone Asia/Seoul --runner claude --no-heartbeat'),
    )
    .action(setup('setup'));

  addServiceCommands(
    program
      .command('service')
      .helpCommand(false)
      .description('Install or remove the heartbeat or the login service')
      .addHelpText('after', examples('aweek service install', 'aweek service install serve', 'aweek service remove')),
  );

  program
    .command('doctor')
    .description('Check the heartbeat, the logins and the data')
    .addHelpText('after', examples('aweek doctor', 'aweek doctor --json'))
    .action(doctor('doctor'));

  program
    .command('teardown')
    .description("Remove the heartbeat, the project's data or both")
    .addArgument(new Argument('[what]', 'left out, you are asked').choices(['heartbeat', 'data', 'all']))
    .addHelpText('after', examples('aweek teardown', 'aweek teardown heartbeat', 'aweek teardown all --yes'))
    .action(service('teardown'));

  program
    .command('config')
    .description("Show or change the project's settings")
    .argument('[setting]', 'left out, all are listed')
    .argument('[value]', 'its new value, or default')
    .addHelpText(
      'after',
      examples(
        'aweek config',
        'aweek config timeZone Europe/Berlin',
        'aweek config heartbeatIntervalSec 5m',
        'aweek config teamTokenLimit 10M --yes',
        'aweek config model default',
      ),
    )
    .action(config('config'));

  program
    .command('import')
    .description("Convert aweek 0.2's folder, after a backup")
    .addHelpText('after', examples('aweek import', 'aweek import --yes --project-dir ~/code/shop'))
    .action(legacy('importLegacy'));
}
