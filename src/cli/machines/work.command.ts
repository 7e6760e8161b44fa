import { ACCESS_LEVELS } from '../choices.ts';
import { agentName, choice, examples, withSession } from '../define.ts';
import type { Program } from '../global-options.ts';

export function addWorkCommand(program: Program): void {
  program
    .command('work')
    .description("Run another machine's agents on this one")
    .requiredOption('--name <name>', "what agents' --machines call this machine", agentName)
    .addOption(
      choice('--max-access <level>', 'the most that a run may do here', ACCESS_LEVELS).default('edit' as const),
    )
    .option('--slots <count>', 'how many runs it takes at once', '1')
    .option('--install', 'keep it running as a login service')
    .option('--remove', 'stop that service and remove it')
    .addOption(
      choice('--scheduler <name>', "for --install; unset, this system's usual one", ['launchd', 'systemd', 'cron']),
    )
    .addHelpText(
      'after',
      examples('aweek work --name mac', 'aweek work --name builder --max-access shell --slots 2 --install'),
    )
    .action(
      withSession(async (cli, options) => {
        cli.requireOwner('a worker');
        await (await import('./work.ts')).work(cli, options);
      }),
    );
}
