import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join, resolve } from 'node:path';
import { invalidInput, messageOf } from '../../core/errors.ts';
import { packageRoot } from '../../process/installation.ts';
import { TOKEN_VARIABLE } from '../../serve/admission.ts';
import { missingBuild } from '../../serve/pages.ts';
import { startServer } from '../../serve/server.ts';
import { refuseInsideRun } from '../../skills/registry.ts';
import type { BridgeState } from '../../slack/state.ts';
import { loadMask } from '../../store/secrets.ts';
import type { Session } from '../session.ts';
import { bold, dim, print, safe, warn } from '../terminal.ts';
import { parsePort } from '../typed.ts';

interface ServeOptions {
  port: string;
  host: string;
  open: boolean;
  buildDir?: string;
}

/** Where there is no browser, the printed address is enough. */
export function openBrowser(url: string): void {
  spawn(process.platform === 'darwin' ? 'open' : 'xdg-open', [url], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}

function showSlack(cli: Session, { message, mend, warnings }: BridgeState): void {
  if (!cli.options.json) print(safe(mend ? `${message} To connect: ${mend}` : message));
  for (const warning of warnings) warn(warning);
}

export async function serve(cli: Session, options: ServeOptions): Promise<void> {
  const { env } = process;
  refuseInsideRun(env, 'the dashboard');
  const host = options.host.trim().replace(/^\[(.*)\]$/, '$1');
  // Node reads an empty address as every address, which an unset shell variable must never come to mean.
  if (host === '') throw invalidInput('--host is empty.', 'Leave it out, or name an address such as 127.0.0.1.');
  const buildDir = resolve(options.buildDir ?? join(packageRoot, 'dist/spa'));
  const missing = missingBuild(buildDir);
  if (missing && options.buildDir !== undefined) throw missing;

  const { project } = cli;
  const onSlackChange = (state: BridgeState): void => showSlack(cli, state);
  const server = await startServer({ project, env, host, port: parsePort(options.port), buildDir, onSlackChange });
  // Slack's SDKs throw from their own timers and sockets. The server holds no state that such a fault could spoil.
  process.on('uncaughtException', (error) => warn(loadMask(project, env)(`Still serving after: ${messageOf(error)}`)));
  process.stderr.on('error', () => {});
  const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  cli.show({ url: server.url, projectDir: project.dir }, ({ url, projectDir }) => [
    `The dashboard for ${projectDir} is at ${bold(url)}`,
    server.tokenIsNew &&
      dim(`The token in that address lasts until the server stops. Set ${TOKEN_VARIABLE} to keep one.`),
    cli.interactive && dim('Press Ctrl-C to stop.'),
  ]);
  showSlack(cli, server.slack);
  if (missing) warn(`${missing.message} Only the API is served. ${missing.hint}`);
  else if (options.open) openBrowser(server.url);
  await stopped;
  await server.close();
}
