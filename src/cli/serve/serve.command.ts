import { examples, withSession } from '../define.ts';
import type { Program } from '../global-options.ts';

export function addServeCommand(program: Program): void {
  program
    .command('serve')
    .description('Serve the read-only dashboard, and the Slack bridge if it is set up')
    .option('--port <port>', '0 takes any free one', '3000')
    .option('--host <address>', 'any address but loopback requires a token', '127.0.0.1')
    .option('--no-open', 'do not open a browser')
    .option('--build-dir <dir>', "serve this build of the dashboard in place of aweek's own")
    .addHelpText('after', examples('aweek serve', 'aweek serve --port 8080 --no-open', 'aweek serve --host 0.0.0.0'))
    .action(
      withSession(async (cli, options) => {
        cli.requireOwner('the dashboard');
        const { parseHost, parsePort } = await import('../typed.ts');
        const host = parseHost(options.host);
        const { findDashboard, serveUntilStopped } = await import('./serving.ts');
        const dashboard = findDashboard(options.buildDir);
        await serveUntilStopped(cli, dashboard, { host, port: parsePort(options.port), browse: options.open });
      }),
    );
}
