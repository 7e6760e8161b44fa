import { once } from 'node:events';
import { createServer } from 'node:http';
import { dirname } from 'node:path';
import type { Duplex } from 'node:stream';
import { getRequestListener } from '@hono/node-server';
import { RUNNER_NAMES } from '../core/fields.ts';
import type { Environment } from '../files/environment.ts';
import { type BridgeState, startBridge } from '../slack/bridge.ts';
import type { Project } from '../store/project.ts';
import { discoverIdentityFiles } from '../subagents/discovery.ts';
import { listen, namesOf } from './addresses.ts';
import { TOKEN_VARIABLE, tokenFor } from './admission.ts';
import { Answers, configIfReadable } from './answers.ts';
import { createApp, malformed } from './app.ts';
import { type Change, watchProject } from './changes.ts';
import { feed } from './feed.ts';
import { WatchedProject } from './watched-project.ts';

/** A port on another machine, whose connections are brought here. */
export interface Tunnel {
  port: number;
  /** That machine's names, as `namesOf` gives them. */
  names: string[];
  onConnection(accept: (connection: Duplex) => void): void;
}

export interface ServerOptions {
  project: Project;
  env: Environment;
  host: string;
  /** 0 takes any free port. */
  port: number;
  /** The token of the server that this one takes over from. */
  token?: string;
  buildDir: string;
  /** With one, `host` is the other machine's, and no port is opened here. */
  tunnel?: Tunnel;
  onSlackChange(state: BridgeState): void;
}

export interface RunningServer {
  /** With the token, if this server made one. The owner's own token is never shown, since output ends up in logs. */
  url: string;
  /** The same under each of this machine's other addresses. The last of all is the one for this machine itself. */
  otherUrls: string[];
  port: number;
  token: string | undefined;
  tokenIsNew: boolean;
  /** The bridge's state at the start. */
  slack: BridgeState;
  close(): Promise<void>;
}

/** One commit is several file events, and a run commits at every step. Browsers hear of them together. */
const DEBOUNCE_MS = 200;

function identityFolders(project: Project, env: Environment): string[] {
  try {
    return discoverIdentityFiles({ projectDir: project.dir, runner: RUNNER_NAMES[0], env }).map(({ path }) =>
      dirname(path),
    );
  } catch {
    // The operations report a folder that cannot be listed. It is no reason to stop serving.
    return [];
  }
}

export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { project, env, host, port, buildDir, tunnel } = options;
  const token = options.token ?? tokenFor(host, env);
  const tokenIsNew = token !== undefined && token !== env[TOKEN_VARIABLE]?.trim();
  const answers = new Answers(() => new WatchedProject(project.dir, watch), env);
  const listeners = new Set<(change: Change) => void>();
  const gathered = new Set<Change>();

  function announce(change: Change): void {
    if (change === 'change') answers.forget();
    if (gathered.has(change)) return;
    gathered.add(change);
    setTimeout(() => {
      gathered.delete(change);
      for (const listener of listeners) listener(change);
    }, DEBOUNCE_MS).unref();
  }

  const app = createApp({
    buildDir,
    admission: { host, token, allowedHosts: () => configIfReadable(project)?.allowedHosts ?? [] },
    sources: {
      read: (module, name, input) => answers.read(module, name, input),
      download: (query, headOnly) => answers.download(query, headOnly),
      stringify: (value) => answers.stringify(value),
      slack: () => bridge.state,
      subscribe(listener) {
        listeners.add(listener);
        return () => listeners.delete(listener);
      },
    },
  });
  const mask = <Value>(value: Value): Value => JSON.parse(answers.stringify(value));
  app.route('/', feed({ projectDir: project.dir, token, tokenIsNew, mask }));
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false, errorHandler: malformed }));
  const boundPort = tunnel?.port ?? (await listen(server, host, port));
  const watch = watchProject(project.dataDir, () => identityFolders(project, env), announce);
  // Only now, so that a server which finds its port busy never takes the Slack connection.
  const bridge = startBridge({
    projectDir: project.dir,
    env,
    onChange(state) {
      announce('change');
      options.onSlackChange(state);
    },
  });

  tunnel?.onConnection((connection) => server.emit('connection', connection));

  const query = tokenIsNew ? `?token=${token}` : '';
  const [url = '', ...otherUrls] = (tunnel?.names ?? namesOf(host)).map(
    (name) => `http://${name}:${boundPort}/${query}`,
  );
  return {
    url,
    otherUrls,
    port: boundPort,
    token,
    tokenIsNew,
    slack: bridge.state,
    async close() {
      watch.stop();
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await Promise.all([closed, bridge.stop()]);
    },
  };
}
