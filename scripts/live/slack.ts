// Checks of a real Slack app, in one thread of the owner's DM. They use the bridge's own manifest, stream, socket and
// buttons, and no model.
import { setTimeout as pause } from 'node:timers/promises';
import { WebAPIPlatformError, type WebClient } from '@slack/web-api';
import { codeOf, invalidInput } from '../../src/core/errors.ts';
import { SECOND } from '../../src/core/time/instant.ts';
import type { Environment } from '../../src/files/environment.ts';
import { NO_PREVIEWS, slackClient } from '../../src/notify/slack/api.ts';
import { messageFor } from '../../src/notify/slack/blocks.ts';
import { buttonFor } from '../../src/notify/slack/buttons.ts';
import { BOT_SCOPES } from '../../src/notify/slack/scopes.ts';
import { addressOf, threadKeyOf } from '../../src/notify/slack/text.ts';
import { UPLOAD_TIMEOUT_MS } from '../../src/notify/slack/upload.ts';
import { GET_MEMBER_ID, manifestFor } from '../../src/skills/slack-init/manifest.ts';
import type { Message, Press } from '../../src/slack/channel.ts';
import { readInbound } from '../../src/slack/inbound.ts';
import { SlackChannel } from '../../src/slack/slack-channel.ts';
import { holdSocket } from '../../src/slack/socket.ts';
import { StreamedReply } from '../../src/slack/streamed-reply.ts';
import { isUserId, splitUserIds } from '../../src/store/records/slack-settings.ts';
import { type Check, Finding, must } from './rows.ts';

export interface SlackAccess {
  botToken: string;
  appToken: string;
  owner: string;
  /** An app configuration access token. A refresh token is never used, since that would spend it. */
  configToken?: string;
  apiUrl?: string;
}

export interface Workspace extends SlackAccess {
  pressWithinSec: number;
  signal: AbortSignal;
  tell(text: string): void;
  /** Posted when a check first needs it. */
  thread?: Promise<Message>;
}

/** Undefined when there are no tokens. */
export function slackAccessIn(env: Environment): SlackAccess | undefined {
  const { SLACK_BOT_TOKEN: botToken, SLACK_APP_TOKEN: appToken, SLACK_ALLOWED_USERS: users = '' } = env;
  if (!botToken && !appToken) return undefined;
  const [owner = ''] = splitUserIds(users);
  if (!botToken || !appToken || !isUserId(owner))
    throw invalidInput(
      'The Slack checks need SLACK_BOT_TOKEN, SLACK_APP_TOKEN and your member id in SLACK_ALLOWED_USERS.',
      `Set all three, or neither token. ${GET_MEMBER_ID}`,
    );
  return { botToken, appToken, owner, configToken: env.SLACK_CONFIG_TOKEN, apiUrl: env.SLACK_API_URL };
}

/** Slack's own error codes, and where in a manifest they point. Other errors' messages may hold an address. */
export function explainSlackError(error: unknown): string {
  if (!(error instanceof WebAPIPlatformError)) return `Slack could not be used (${codeOf(error) ?? 'no answer'}).`;
  const { errors } = error.data as { errors?: { pointer?: string }[] };
  const places = Array.isArray(errors) ? errors.flatMap((each) => each.pointer ?? []).join(', ') : '';
  return `Slack answered ${error.data.error}${places && ` at ${places}`}.`;
}

const botOf = ({ botToken, apiUrl }: Workspace, timeout?: number): WebClient => slackClient(botToken, apiUrl, timeout);

function threadIn(workspace: Workspace): Promise<Message> {
  workspace.thread ??= (async () => {
    const { chat, auth } = botOf(workspace);
    const { team_id: team = '' } = await auth.test();
    const text = "aweek's live suite is checking this app. Its messages follow in this thread.";
    const { channel = '', ts = '' } = await chat.postMessage({ channel: workspace.owner, ...messageFor(text) });
    const place = { threadKey: threadKeyOf(channel, ts), messageId: ts, user: workspace.owner, team };
    return { type: 'message', ...place, text, addressed: true, isDirect: true, hasFiles: false, forwarded: [] };
  })();
  return workspace.thread;
}

const manifest: Check<Workspace> = {
  name: 'slack-manifest',
  shows: "Slack finds aweek's manifest valid.",
  async run({ configToken, apiUrl }) {
    if (!configToken) throw new Finding('skip', 'It needs an app configuration access token in SLACK_CONFIG_TOKEN.');
    await slackClient(configToken, apiUrl).apps.manifest.validate({ manifest: manifestFor() });
  },
};

const scopes: Check<Workspace> = {
  name: 'slack-scopes',
  shows: 'The installed app has every scope of the manifest.',
  async run(workspace) {
    const granted = (await botOf(workspace).auth.test()).response_metadata?.scopes;
    must(granted, 'Slack did not say which scopes the app has.');
    const missing = BOT_SCOPES.filter((scope) => !granted.includes(scope));
    must(missing.length === 0, `The app lacks ${missing.join(', ')}.`);
  },
};

const STREAM_METHODS = ['startStream', 'appendStream', 'stopStream'] as const;

const stream: Check<Workspace> = {
  name: 'slack-stream',
  shows: 'A reply with a tool row was started, added to and stopped.',
  async run(workspace) {
    const thread = await threadIn(workspace);
    const client = botOf(workspace);
    // A reply hides a failed stream from its reader by falling back to plain messages, so each call is watched.
    const answers = new Map<string, string>();
    let onAnswer = (): void => {};
    const firstAnswer = new Promise<void>((resolve) => {
      onAnswer = resolve;
    });
    const watched = STREAM_METHODS.map((method) => [
      method,
      async (request: Record<string, unknown>) => {
        try {
          const answer = await client.apiCall(`chat.${method}`, request);
          answers.set(method, answers.get(method) ?? 'ok');
          return answer;
        } catch (error) {
          answers.set(method, explainSlackError(error));
          throw error;
        } finally {
          onAnswer();
        }
      },
    ]);
    Object.assign(client.chat, Object.fromEntries(watched));

    const reply = new StreamedReply(new SlackChannel(client, workspace.signal, () => {}), thread, () => {});
    const row = { id: 'live', title: 'A tool call' };
    reply.write('This reply is **streamed**. ');
    reply.show({ ...row, status: 'in_progress' });
    await firstAnswer;
    reply.show({ ...row, status: 'complete' });
    reply.write('This is its second part.');
    await reply.end();
    for (const method of STREAM_METHODS)
      must(answers.get(method) === 'ok', `chat.${method}: ${answers.get(method) ?? 'It was never called.'}`);
  },
};

const upload: Check<Workspace> = {
  name: 'slack-upload',
  shows: 'A file was uploaded to the thread.',
  async run(workspace) {
    const { channel, thread_ts } = addressOf((await threadIn(workspace)).threadKey);
    const file = Buffer.from('--- a/prices.md\n+++ b/prices.md\n@@ -1 +1 @@\n-Tea: 4\n+Tea: 5\n');
    const request = { channel_id: channel, thread_ts, filename: 'live-suite.diff', file };
    await botOf(workspace, UPLOAD_TIMEOUT_MS).files.uploadV2(request);
  },
};

/** Opens the socket, calls `post` once Slack has greeted it, and resolves with the owner's press in the thread. */
function pressAfter(workspace: Workspace, threadKey: string, post: () => Promise<unknown>): Promise<Press> {
  const done = new AbortController();
  const signal = AbortSignal.any([done.signal, workspace.signal]);
  return new Promise<Press>((resolve, reject) => {
    async function waitForOwner(connections: number): Promise<void> {
      await post();
      workspace.tell(`In Slack, press Accept in the bot's new thread within ${workspace.pressWithinSec} s.`);
      await pause(workspace.pressWithinSec * SECOND, undefined, { signal });
      const shared = connections > 1 ? ' Another process is connected to this app, and may have taken it.' : '';
      throw new Finding('fail', `No press arrived within ${workspace.pressWithinSec} s.${shared}`);
    }
    workspace.signal.addEventListener('abort', () => reject(new Finding('skip', 'The suite was interrupted.')));
    holdSocket({
      ...workspace,
      signal,
      onHello: (connections) => void waitForOwner(connections).catch(reject),
      onEnvelope(payload) {
        const inbound = readInbound(payload, '');
        if (inbound?.type === 'press' && inbound.threadKey === threadKey && inbound.user === workspace.owner)
          resolve(inbound);
      },
    }).then(() => reject(new Finding('fail', 'Slack closed the socket before a press arrived.')), reject);
  }).finally(() => done.abort());
}

const button: Check<Workspace> = {
  name: 'slack-button',
  shows: 'A press arrived over Socket Mode, and its button was taken away.',
  async run(workspace) {
    const { threadKey } = await threadIn(workspace);
    const client = botOf(workspace);
    const message = messageFor('Press Accept to show that buttons work. It changes nothing.');
    message.blocks.push({ type: 'actions', elements: [buttonFor('accept', {})] });
    const request = { ...addressOf(threadKey), ...message, ...NO_PREVIEWS };
    const press = await pressAfter(workspace, threadKey, () => client.chat.postMessage(request));
    must(press.action === 'accept' && press.shown?.blocks, 'The press did not name its button and its message.');
    const failures: unknown[] = [];
    await new SlackChannel(client, workspace.signal, (error) => failures.push(error)).retireButtons(press, 'It works.');
    if (failures.length > 0) throw failures[0];
  },
};

export const SLACK_CHECKS = [manifest, scopes, stream, upload, button];
