import type { Command } from 'commander';
import { actionsIn, examples } from '../define.ts';

const config = actionsIn(() => import('../actions/config.ts'));

export function addConfigCommands(program: Command): void {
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
}
