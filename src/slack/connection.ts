// Keeps one socket open for one pair of tokens, and the outbox moving, until it is stopped.
import { setTimeout as pause } from 'node:timers/promises';
import { messageOf } from '../core/errors.ts';
import { MINUTE, SECOND } from '../core/time/instant.ts';
import type { Environment } from '../files/environment.ts';
import { deliverOutbox } from '../notify/deliver.ts';
import { describeFailure, isDeadToken, refusalOf, retryAfterMs, slackClient } from '../notify/slack/api.ts';
import { createAweek } from '../skills/registry.ts';
import { log } from '../store/log.ts';
import type { Project } from '../store/project.ts';
import { Dispatcher } from './dispatcher.ts';
import { readInbound } from './inbound.ts';
import { SlackChannel } from './slack-channel.ts';
import { holdSocket } from './socket.ts';
import type { BridgeState } from './state.ts';

export interface Credentials {
  botToken: string;
  appToken: string;
  apiUrl?: string;
}

const FIRST_RETRY_MS = 200;
const LONGEST_RETRY_MS = MINUTE;
const OUTBOX_EVERY_MS = SECOND;
const CHECK_BOT_EVERY_MS = 5 * MINUTE;

const SHARED =
  'Another process is connected to this Slack app, and each message reaches only one of them. Give each project its own app.';
const DROPPED: BridgeState = {
  status: 'reconnecting',
  message: 'The connection to Slack closed. Reconnecting.',
  warnings: [],
};

function stateAfter(error: unknown, token: string): BridgeState {
  const cause = describeFailure(error);
  return refusalOf(error)
    ? {
        status: 'refused',
        message: `Slack refuses the ${token} token (${cause}).`,
        mend: 'aweek slack-init',
        warnings: [],
      }
    : { status: 'reconnecting', message: `Slack cannot be reached (${cause}). Trying again.`, warnings: [] };
}

export class Connection {
  readonly credentials: Credentials;
  readonly #report: (state: BridgeState) => void;
  readonly #stopping = new AbortController();
  readonly #channel: SlackChannel;
  readonly #dispatcher: Dispatcher;
  readonly #delivering: Promise<void>;
  #socket = new AbortController();

  constructor(project: Project, env: Environment, credentials: Credentials, report: (state: BridgeState) => void) {
    this.credentials = credentials;
    this.#report = (state) => this.#stopping.signal.aborted || report(state);
    // The socket outlives a revoked bot token. Closing it has the tokens checked again, and the state corrected.
    const onFailure = (error: unknown): void => void (isDeadToken(error) && this.#socket.abort());
    this.#channel = new SlackChannel(
      slackClient(credentials.botToken, credentials.apiUrl),
      this.#stopping.signal,
      onFailure,
    );
    this.#dispatcher = new Dispatcher({
      project,
      env,
      aweek: createAweek({ projectDir: project.dir, env }),
      channel: this.#channel,
    });
    const deliver = (): Promise<void> =>
      deliverOutbox(project, env, ['slack']).catch((error: unknown) => {
        log(project, env, `Could not go through the outbox: ${messageOf(error)}`);
        return this.#pause(LONGEST_RETRY_MS);
      });
    this.#delivering = this.#every(OUTBOX_EVERY_MS, deliver);
    // These two change nothing once stopped, so a stop does not wait for a Slack that hangs to answer them.
    void this.#keepConnected();
    void this.#every(CHECK_BOT_EVERY_MS, () => this.#identify().catch(() => {}));
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    this.#socket.abort();
    await Promise.all([this.#delivering, this.#dispatcher.close()]);
  }

  #pause(ms: number): Promise<void> {
    return pause(ms, undefined, { signal: this.#stopping.signal }).catch(() => {});
  }

  async #every(ms: number, work: () => Promise<unknown>): Promise<void> {
    for (await this.#pause(ms); !this.#stopping.signal.aborted; await this.#pause(ms)) await work();
  }

  #identify(): Promise<{ team?: string; user?: string; user_id?: string }> {
    return this.#channel.call(({ auth }) => auth.test(), 0);
  }

  async #keepConnected(): Promise<void> {
    for (let wait = FIRST_RETRY_MS; !this.#stopping.signal.aborted; await this.#pause(wait)) {
      this.#socket = new AbortController();
      let token = 'bot';
      try {
        const { team, user, user_id: botUserId = '' } = await this.#identify();
        this.#channel.botUserId = botUserId;
        token = 'app-level';
        const message = `Connected to ${team} as @${user}.`;
        await holdSocket({
          ...this.credentials,
          signal: this.#socket.signal,
          onHello: (sockets) => this.#report({ status: 'connected', message, warnings: sockets > 1 ? [SHARED] : [] }),
          onEnvelope: (payload) => {
            const inbound = readInbound(payload, botUserId);
            if (inbound) this.#dispatcher.receive(inbound);
          },
        });
        this.#report(DROPPED);
        wait = FIRST_RETRY_MS;
      } catch (error) {
        this.#report(stateAfter(error, token));
        const backOff = Math.min(LONGEST_RETRY_MS, refusalOf(error) ? LONGEST_RETRY_MS : wait * 2);
        wait = Math.max(backOff, retryAfterMs(error) ?? 0);
      }
    }
  }
}
