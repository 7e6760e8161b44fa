import { once } from 'node:events';
import { join, resolve } from 'node:path';
import { type AweekError, messageOf } from '../../core/errors.ts';
import { packageRoot } from '../../process/installation.ts';
import { TOKEN_VARIABLE } from '../../serve/admission.ts';
import { missingBuild } from '../../serve/pages.ts';
import { startServer } from '../../serve/server.ts';
import type { BridgeState } from '../../slack/state.ts';
import { loadMask } from '../../store/secrets.ts';
import { crossing } from '../crossing.ts';
import { type Handover, keepRunning } from '../restart.ts';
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
  const buildDir = resolve(crossing.laptop?.dashboard?.buildDir ?? named ?? join(packageRoot, 'dist/spa'));
  const missing = missingBuild(buildDir);
  if (missing && named !== undefined) throw missing;
  return { buildDir, missing };
}

function showSlack(cli: Session, { message, mend, warnings }: BridgeState): void {
  if (!cli.options.json) print(safe(mend ? `${message} To connect: ${mend}` : message));
  for (const warning of warnings) warn(warning);
}

interface Place {
  host: string;
  port: number;
  token?: string;
  browse: boolean;
}

export function serveUntilStopped(cli: Session, dashboard: Dashboard, place: Place): Promise<void> {
  return keepRunning((signal, from) => {
    const kept = from && { port: from.port ?? place.port, token: from.token, browse: false };
    return serve(cli, dashboard, { ...place, ...kept }, signal);
  });
}

async function serve(
  cli: Session,
  { buildDir, missing }: Dashboard,
  { host, port, token, browse }: Place,
  signal: AbortSignal,
): Promise<Handover> {
  const { env } = process;
  const { project } = cli;
  const onSlackChange = (state: BridgeState): void => showSlack(cli, state);
  const { tunnel, browse: open = openBrowser } = crossing.laptop?.dashboard ?? {};
  const server = await startServer({ project, env, host, port, token, buildDir, tunnel, onSlackChange });
  // Slack's SDKs throw from their own timers and sockets. The server holds no state that such a fault could spoil.
  process.on('uncaughtException', (error) => warn(loadMask(project, env)(`Still serving after: ${messageOf(error)}`)));
  process.stderr.on('error', () => {});
  cli.show(
    { url: server.url, otherUrls: server.otherUrls, projectDir: project.dir },
    ({ url, otherUrls, projectDir }) => [
      `The dashboard for ${projectDir}${crossing.laptop ? ` on ${crossing.laptop.host}` : ''} is at ${bold(url)}`,
      ...otherUrls.map((other) => dim(`Also at ${other}`)),
      server.token !== undefined && !server.tokenIsNew && dim(`It asks for the token in ${TOKEN_VARIABLE}.`),
      server.tokenIsNew &&
        dim(`The token in that address lasts until the server stops. Set ${TOKEN_VARIABLE} to keep one.`),
      cli.interactive && dim('Press Ctrl-C to stop.'),
    ],
  );
  showSlack(cli, server.slack);
  if (missing) warn(`${missing.message} Only the API is served. ${missing.hint}`);
  else if (browse) open(server.otherUrls.at(-1) ?? server.url);
  if (!signal.aborted) await once(signal, 'abort');
  await server.close();
  return { projectDir: project.dir, port: server.port, token: server.token };
}
