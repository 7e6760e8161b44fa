import { Argument } from '@commander-js/extra-typings';
import { invalidInput } from '../../core/errors.ts';
import { choice, examples, withSession } from '../define.ts';
import { given } from '../given.ts';
import type { Program } from '../global-options.ts';

function jobArgument() {
  const description = 'the heartbeat, or `aweek serve` as a login service';
  return new Argument('[job]', description).choices(['heartbeat', 'serve']).default('heartbeat');
}

export function addServiceCommands(program: Program): void {
  const service = program
    .command('service')
    .helpCommand(false)
    .description('Install or remove the heartbeat or the login service')
    .addHelpText('after', examples('aweek service install', 'aweek service install serve', 'aweek service remove'));

  service
    .command('install')
    .description("Put a job in the system's scheduler, or bring it up to date")
    .addArgument(jobArgument())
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
    .action(
      withSession(async (cli, job, { scheduler, port }) => {
        if (job === 'heartbeat' && port !== undefined)
          throw invalidInput(
            'The heartbeat has no port.',
            'For the dashboard, run `aweek service install serve --port N`.',
          );
        const { parsePort } = await import('../typed.ts');
        const { installJob } = await import('./install.ts');
        await installJob(cli, job, scheduler, given(port, parsePort));
      }),
    );

  service
    .command('remove')
    .description("Take a job out of the system's scheduler")
    .addArgument(jobArgument())
    .addHelpText('after', examples('aweek service remove', 'aweek service remove serve --yes'))
    .action(
      withSession(async (cli, job) => {
        const { confirmAndRemove } = await import('./removal.ts');
        await confirmAndRemove(cli, job === 'serve' ? 'login-service' : job);
      }),
    );
}
