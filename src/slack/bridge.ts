// The bridge as `aweek serve` sees it. It follows the credentials, and loads Slack's SDKs only once there are some.
import { existsSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { describeError } from '../core/errors.ts';
import { SECOND } from '../core/time/instant.ts';
import type { Environment } from '../files/environment.ts';
import { undeliveredWarnings } from '../notify/slack/channel.ts';
import { type Lock, tryLock } from '../store/locks.ts';
import { Project } from '../store/project.ts';
import { readSlackSettings, type SlackSettings } from '../store/records/slack-settings.ts';
import { loadMask } from '../store/secrets.ts';
import type { Connection } from './connection.ts';
import type { BridgeState } from './state.ts';

export type { BridgeState };

export interface BridgeOptions {
  projectDir: string;
  env: Environment;
  onChange?(state: BridgeState): void;
}

export interface Bridge {
  readonly state: BridgeState;
  /** Closes the socket and ends the turns under way. */
  stop(): Promise<void>;
}

const POLL_MS = SECOND;
const CONNECTING: BridgeState = { status: 'connecting', message: 'Connecting to Slack.', warnings: [] };
const STANDBY: BridgeState = {
  status: 'standby',
  message: 'Another `aweek serve` of this project holds the Slack connection. This one takes over when it stops.',
  warnings: [],
};
const NOBODY_ALLOWED = 'The allowlist is empty, so nobody may chat or press a button. Set it with `aweek slack-init`.';

function stateWithout({ botToken, appToken }: SlackSettings): BridgeState {
  const missing = botToken ? 'app-level' : 'bot';
  const message = botToken || appToken ? `Slack's ${missing} token is missing.` : 'Slack is not set up.';
  return { status: 'off', message, mend: 'aweek slack-init', warnings: [] };
}

/** Returns at once and never throws: whatever goes wrong becomes the state. */
export function startBridge({ projectDir, env, onChange }: BridgeOptions): Bridge {
  const project = new Project(projectDir);
  const stopping = new AbortController();
  let settings = readSlackSettings(project, env);
  let link = settings.botToken && settings.appToken ? CONNECTING : stateWithout(settings);
  let undelivered: string[] = [];
  let state = compose();
  let held: { lock: Lock; connection: Connection } | undefined;

  function compose(): BridgeState {
    const nobody = link.status !== 'off' && settings.allowedUsers.length === 0 ? [NOBODY_ALLOWED] : [];
    return { ...link, warnings: [...settings.warnings, ...nobody, ...link.warnings, ...undelivered] };
  }

  function report(next = link): void {
    link = next;
    if (isDeepStrictEqual(state, compose())) return;
    state = compose();
    onChange?.(state);
  }

  async function disconnect(): Promise<void> {
    await held?.connection.stop();
    held?.lock.release();
    held = undefined;
  }

  async function refresh(): Promise<void> {
    settings = readSlackSettings(project, env);
    const { botToken, appToken, apiUrl } = settings;
    const credentials = botToken && appToken && existsSync(project.dataDir) && { botToken, appToken, apiUrl };
    if (held && !isDeepStrictEqual(held.connection.credentials, credentials)) await disconnect();
    if (!credentials) return report(stateWithout(settings));
    undelivered = undeliveredWarnings(project);
    if (held) return report();

    const { Connection } = await import('./connection.ts');
    const lock = tryLock(project.lockFile('slack'));
    if (!lock) return report(STANDBY);
    report(CONNECTING);
    held = {
      lock,
      connection: new Connection(project, env, credentials, (next) => report(loadMask(project, env)(next))),
    };
  }

  async function poll(): Promise<void> {
    // Yield first, so that `startBridge` returns before `onChange` is ever called.
    await Promise.resolve();
    while (!stopping.signal.aborted) {
      await refresh().catch((error: unknown) => {
        const { message, hint } = describeError(error);
        report({ status: 'off', message: `The Slack bridge cannot start: ${message}`, mend: hint, warnings: [] });
      });
      await pause(POLL_MS, undefined, { signal: stopping.signal }).catch(() => {});
    }
    await disconnect();
  }

  const stopped = poll();
  return {
    get state() {
      return state;
    },
    stop() {
      stopping.abort();
      return stopped;
    },
  };
}
