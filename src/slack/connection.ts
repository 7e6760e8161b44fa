// Keeps one socket open for one pair of tokens, until it is stopped.
import { setTimeout as pause } from 'node:timers/promises';
import { MINUTE } from '../core/instant.ts';
import { describeFailure, refusalOf, retryAfterMs, slackClient } from '../notify/slack-api.ts';
import type { Environment } from '../runners/runner.ts';
import type { Project } from '../store/project.ts';
import { holdSocket } from './socket.ts';
import type { BridgeState } from './state.ts';

export interface Credentials {
  botToken: string;
  appToken: string;
  apiUrl?: string;
}
export interface Connection {
  credentials: Credentials;
  stop(): Promise<void>;
}

export function connect(
  _project: Project,
  _env: Environment,
  credentials: Credentials,
  report: (state: BridgeState) => void,
): Connection {
  const stopping = new AbortController();
  const { signal } = stopping;
  async function keepConnected(): Promise<void> {
    while (!signal.aborted) {
      let wait = 200;
      try {
        const { team } = await slackClient(credentials.botToken, credentials.apiUrl).auth.test();
        const onHello = (): void => report({ status: 'connected', message: `Connected to ${team}.`, warnings: [] });
        await holdSocket({ ...credentials, signal, onHello, onEnvelope: () => {} });
      } catch (error) {
        wait = retryAfterMs(error) ?? MINUTE;
        report({
          status: refusalOf(error) ? 'refused' : 'reconnecting',
          message: `Slack failed: ${describeFailure(error)}.`,
          warnings: [],
        });
      }
      await pause(wait, undefined, { signal }).catch(() => {});
    }
  }
  const stopped = keepConnected();
  return {
    credentials,
    stop() {
      stopping.abort();
      return stopped;
    },
  };
}
