import type { Command } from 'commander';
import { actionsIn, examples } from '../define.ts';

const run = actionsIn(() => import('../actions/serve.ts'));

export function addServeCommands(program: Command): void {
  program
    .command('serve')
    .description('Serve the read-only dashboard, and the Slack bridge if it is set up')
    .option('--port <port>', '0 takes any free one', '3000')
    .option('--host <address>', 'any address but loopback requires a token', '127.0.0.1')
    .option('--no-open', 'do not open a browser')
    .option('--build-dir <dir>', "serve this build of the dashboard in place of aweek's own")
    .addHelpText('after', examples('aweek serve', 'aweek serve --port 8080 --no-open', 'aweek serve --host 0.0.0.0'))
    .action(run('serve'));
}
