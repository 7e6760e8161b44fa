import { once } from 'node:events';
import { join, resolve } from 'node:path';
import { type AweekError, messageOf } from '../../core/errors.ts';
import { packageRoot } from '../../process/installation.ts';
import { TOKEN_VARIABLE } from '../../serve/admission.ts';
import { missingBuild } from '../../serve/pages.ts';
import { startServer } from '../../serve/server.ts';
import type { BridgeState } from '../../slack/state.ts';
import { loadMask } from '../../store/secrets.ts';
import type { Session } from '../session.ts';
import { bold, dim, print, safe, warn } from '../terminal.ts';
import { openBrowser } from './browser.ts';

interface Dashboard {
  buildDir: string;
  /** Set when the folder holds no build. */
  missing?: AweekError;
}

/** A folder that the owner named must hold a build. Without aweek's own, the API is still served. */
export function findDashboard(named: string | undefined): Dashboard {
  const buildDir = resolve(named ?? join(packageRoot, 'dist/spa'));
  const missing = missingBuild(buildDir);
  if (missing && named !== undefined) throw missing;
  return { buildDir, missing };
}

function showSlack(cli: Session, { message, mend, warnings }: BridgeState): void {
  if (!cli.options.json) print(safe(mend ? `${message} To connect: ${mend}` : message));
  for (const warning of warnings) warn(warning);
}

export async function serveUntilStopped(
  cli: Session,
  { buildDir, missing }: Dashboard,
  { host, port, browse }: { host: string; port: number; browse: boolean },
): Promise<void> {
  const { env } = process;
  const { project } = cli;
  const onSlackChange = (state: BridgeState): void => showSlack(cli, state);
  const server = await startServer({ project, env, host, port, buildDir, onSlackChange });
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
  else if (browse) openBrowser(server.url);
  await stopped;
  await server.close();
}
