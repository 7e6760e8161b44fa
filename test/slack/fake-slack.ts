// Slack on loopback: the Web API methods that aweek calls, with their documented refusals, and Socket Mode.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer as readBody } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { type WebSocket, WebSocketServer } from 'ws';
import { eventually } from '../support/sandbox.ts';

export const [OWNER, STRANGER, BOT] = ['U0OWNER', 'U0STRANGER', 'U0BOT'];
export const [BOT_TOKEN, APP_TOKEN] = ['xoxb-1-bot-token-value', 'xapp-1-A0APP-app-token-value'];
export const REFRESH_TOKEN = 'xoxe-1-first-refresh-token';

const STREAM_BYTES = 11_000;
/** The scopes of an app that was made from the first release's manifest. */
export const FIRST_SCOPES = ['app_mentions:read', 'chat:write', 'im:history'];
const HISTORY_SCOPES = { C: 'channels:history', G: 'groups:history', D: 'im:history' };

export interface Posted {
  channel: string;
  ts: string;
  thread_ts?: string;
  /** As it was sent, escapes included. */
  text: string;
  blocks?: { type: string; elements?: { action_id: string; value: string }[] }[];
  /** Present on a streamed message. */
  stream?: 'open' | 'stopped';
  rows?: Record<string, { title: string; status: string }>;
}

export interface Upload {
  id: string;
  name: string;
  length: number;
  bytes?: Buffer;
  /** Set once it is shared. */
  channel?: string;
  thread_ts?: string;
}

/** In place of a method's answer: Slack's `error`, or an HTTP status. */
type Failure = string | { status: number; retryAfter?: number };
type Arguments = Record<string, string>;
export type FakeSlack = Awaited<ReturnType<typeof fakeSlack>>;

export const dmOf = (user: string) => `D${user.slice(1)}`;
export const buttonsOf = (message: Posted) =>
  message.blocks?.find(({ type }) => type === 'actions')?.elements.map(({ action_id }) => action_id) ?? [];

export async function fakeSlack() {
  const tokens = new Map([
    [BOT_TOKEN, 'bot'],
    [APP_TOKEN, 'app'],
  ]);
  const failures = new Map<string, { failure: Failure; times: number; after: number }>();
  const sockets = new Set<WebSocket>();
  const acks = new Set<string>();
  const uploads = new Map<string, Upload>();
  /** What people and other apps have said. */
  const said: { channel: string; ts: string; thread_ts?: string }[] = [];
  let [serial, refreshToken] = [0, REFRESH_TOKEN];
  const newTs = () => `1767225600.${String(++serial).padStart(6, '0')}`;
  const find = ({ channel, ts }: Arguments) =>
    slack.messages.find((each) => each.channel === channel && each.ts === ts);

  function post({ channel, thread_ts }: Arguments, fields: Partial<Posted>) {
    const message = {
      channel: channel.startsWith('U') ? dmOf(channel) : channel,
      thread_ts,
      ts: newTs(),
      text: '',
      ...fields,
    };
    slack.messages.push(message);
    return message;
  }

  function append(message: Posted | undefined, args: Arguments, then = message?.stream) {
    if (message?.stream !== 'open') return 'message_not_in_streaming_state';
    const chunks = JSON.parse(args.chunks ?? '[]');
    const text = message.text + chunks.map((chunk) => chunk.text ?? '').join('');
    const rows = { ...message.rows, ...Object.fromEntries(chunks.filter(({ id }) => id).map((row) => [row.id, row])) };
    if (Buffer.byteLength(text + JSON.stringify(rows)) > STREAM_BYTES) return 'msg_too_long';
    Object.assign(message, { text, rows, stream: then });
    return { channel: message.channel, ts: message.ts };
  }

  function replies({ channel, ts, latest, limit, cursor }: Arguments) {
    if (!slack.scopes.includes(HISTORY_SCOPES[channel[0]])) return 'missing_scope';
    const own = slack.messages.map((message) => ({ ...message, user: BOT, bot_id: 'B0BOT' }));
    const [first, ...rest] = [...said, ...own]
      .filter((each) => each.channel === channel && (each.thread_ts ?? each.ts) === ts && each.ts < latest)
      .sort((a, b) => a.ts.localeCompare(b.ts));
    if (!first) return 'thread_not_found';
    const [from, to] = [Number(cursor ?? 0), Number(cursor ?? 0) + Number(limit)];
    const next_cursor = to < rest.length ? String(to) : '';
    return { messages: [first, ...rest.slice(from, to)], response_metadata: { next_cursor } };
  }

  function startUpload({ filename, length }: Arguments) {
    if (!slack.scopes.includes('files:write')) return 'missing_scope';
    if (!Number(length)) return 'missing_argument';
    const id = `F${++serial}`;
    uploads.set(id, { id, name: filename, length: Number(length) });
    return { file_id: id, upload_url: `http://${host}/upload/${id}` };
  }

  function completeUpload({ files, channel_id, thread_ts }: Arguments) {
    const named: Upload[] = JSON.parse(files).map(({ id }) => uploads.get(id));
    if (named.some((each) => !each || each.channel || each.bytes?.length !== each.length)) return 'file_not_found';
    // Unlike a message, a file cannot be sent to a member's id.
    if (!/^[CDG]/.test(channel_id)) return 'invalid_channel';
    for (const upload of named) slack.files.push(Object.assign(upload, { channel: channel_id, thread_ts }));
    return { files: named.map(({ id }) => ({ id })) };
  }

  /** By method: the kind of token that it takes, and its answer. A string is a refusal. */
  const methods: Record<string, [string | undefined, (args: Arguments) => object | string]> = {
    'auth.test': ['bot', () => ({ team: 'Acme', team_id: 'T0ACME', user: 'aweek', user_id: BOT })],
    'apps.connections.open': ['app', () => ({ url: `ws://${host}/link` })],
    'assistant.threads.setStatus': ['bot', () => ({})],
    'chat.postEphemeral': ['bot', () => ({})],
    'chat.postMessage': [
      'bot',
      (args) => {
        const blocks = args.blocks && JSON.parse(args.blocks);
        if (!args.text?.trim()) return 'no_text';
        return blocks?.some(({ text }) => text?.text.length > 3000)
          ? 'invalid_blocks'
          : post(args, { text: args.text, blocks });
      },
    ],
    'chat.update': [
      'bot',
      (args) => (find(args) ? Object.assign(find(args), { blocks: JSON.parse(args.blocks) }) : 'message_not_found'),
    ],
    'chat.startStream': [
      'bot',
      (args) =>
        args.channel.startsWith('D') || (args.recipient_user_id && args.recipient_team_id)
          ? append(post(args, { stream: 'open' }), args)
          : 'missing_recipient_team_id',
    ],
    'conversations.replies': ['bot', replies],
    'files.getUploadURLExternal': ['bot', startUpload],
    'files.completeUploadExternal': ['bot', completeUpload],
    'views.open': ['bot', ({ trigger_id }) => (trigger_id ? {} : 'invalid_trigger_id')],
    'chat.appendStream': ['bot', (args) => append(find(args), args)],
    'chat.stopStream': ['bot', (args) => append(find(args), args, 'stopped')],
    'tooling.tokens.rotate': [
      undefined,
      (args) => {
        if (args.refresh_token !== refreshToken) return 'invalid_refresh_token';
        refreshToken = `xoxe-1-refresh-token-${++serial}`;
        const token = `xoxe.xoxp-1-access-token-${serial}`;
        tokens.set(token, 'configuration');
        return { token, refresh_token: refreshToken, user_id: OWNER };
      },
    ],
    'apps.manifest.create': [
      'configuration',
      () => ({ app_id: 'A0APP', credentials: { signing_secret: 'signing-secret-value' } }),
    ],
    'apps.manifest.validate': [
      'configuration',
      (args) => {
        const { settings } = JSON.parse(args.manifest);
        // Events and buttons need an address or Socket Mode.
        return settings.socket_mode_enabled ? {} : 'invalid_manifest';
      },
    ],
    'apps.token.create': ['configuration', () => ({ token: APP_TOKEN })],
  };

  function answer(method: string, token: string, args: Arguments): object | Failure {
    const planned = failures.get(method) ?? failures.get('*');
    if (planned && planned.after-- <= 0 && planned.times-- > 0) return planned.failure;
    if (!methods[method]) return 'unknown_method';
    const [kind, handle] = methods[method];
    if (!kind || tokens.get(token) === kind) return handle(args);
    return { revoked: 'token_revoked', undefined: 'invalid_auth' }[tokens.get(token)] ?? 'not_allowed_token_type';
  }

  const server = createServer(async (request, response) => {
    const body = await readBody(request).catch(() => Buffer.alloc(0));
    const upload = uploads.get(request.url.replace('/upload/', ''));
    if (upload) {
      const form = await new Response(body, {
        headers: { 'content-type': request.headers['content-type'] },
      }).formData();
      upload.bytes = Buffer.from(await (form.get('body') as Blob).arrayBuffer());
      return response.end(`OK - ${upload.bytes.length}`);
    }
    const method = request.url.replace('/api/', '');
    const args = Object.fromEntries(new URLSearchParams(body.toString()));
    slack.calls.push({ method, args });
    const result = answer(method, request.headers.authorization?.replace('Bearer ', ''), args);
    if (typeof result === 'object' && 'status' in result)
      return response.writeHead(result.status, result.retryAfter ? { 'retry-after': result.retryAfter } : {}).end();
    response.setHeader('content-type', 'application/json');
    response.setHeader('x-oauth-scopes', slack.scopes.join());
    response.end(JSON.stringify(typeof result === 'string' ? { ok: false, error: result } : { ok: true, ...result }));
  });
  new WebSocketServer({ server }).on('connection', (socket) => {
    sockets.add(socket);
    slack.opened++;
    slack.mostAtOnce = Math.max(slack.mostAtOnce, sockets.size);
    socket.on('close', () => sockets.delete(socket));
    socket.on('message', (frame) => acks.add(JSON.parse(String(frame)).envelope_id));
    socket.send(JSON.stringify({ type: 'hello', num_connections: sockets.size + slack.socketsElsewhere }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  onTestFinished(() => {
    slack.dropSockets();
    server.close().closeAllConnections();
  });

  const slack = {
    url: `http://${host}/api/`,
    calls: [] as { method: string; args: Arguments }[],
    messages: [] as Posted[],
    /** The files that have been shared. */
    files: [] as Upload[],
    scopes: [...FIRST_SCOPES, 'files:write', 'channels:history', 'groups:history', 'mpim:history'],
    sockets,
    opened: 0,
    mostAtOnce: 0,
    /** Connections of other processes, which a hello counts. */
    socketsElsewhere: 0,
    refreshToken: () => refreshToken,
    callsOf: (method: string) => slack.calls.filter((call) => call.method === method).map(({ args }) => args),
    /** The next `times` calls of the method, or of any for `*`, fail, once `after` more have succeeded. */
    fail: (method: string, failure: Failure, times = Number.POSITIVE_INFINITY, after = 0) =>
      void failures.set(method, { failure, times, after }),
    mend: () => failures.clear(),
    issue: (token: string, kind: 'bot' | 'app' | 'configuration') => void tokens.set(token, kind),
    revoke: (token: string) => void tokens.set(token, 'revoked'),
    connected: () => eventually(() => sockets.size > 0),
    dropSockets() {
      for (const socket of sockets) socket.terminate();
      sockets.clear();
    },

    /** Resolves once the envelope is acknowledged. */
    async deliver(type: string, payload: unknown, more = {}) {
      await slack.connected();
      const id = `envelope-${++serial}`;
      [...sockets].at(-1).send(JSON.stringify({ type, envelope_id: id, payload, ...more }));
      await eventually(() => acks.has(id));
    },
    /** A message in a channel that the bot is not told of. */
    aside(text: string, fields: Record<string, unknown> = {}) {
      const message = { channel: 'C0TEAM', user: STRANGER, ts: newTs(), ...fields, text };
      said.push(message);
      return message;
    },
    /** A DM from the owner, unless `fields` say otherwise. Send the result again for a redelivery. */
    async send(text: string, fields: Record<string, unknown> = {}) {
      const user = (fields.user as string) ?? OWNER;
      const event = { type: 'message', channel: dmOf(user), user, ts: newTs(), ...fields, text };
      said.push(event);
      await slack.deliver('events_api', {
        type: 'event_callback',
        event_id: `Ev${event.ts}`,
        team_id: 'T0ACME',
        event,
      });
      return event as typeof event & { thread_ts?: string };
    },
    /** The owner's next message in the thread of `to`. */
    reply: (to: { channel: string; ts: string; thread_ts?: string }, text: string, fields = {}) =>
      slack.send(text, { channel: to.channel, thread_ts: to.thread_ts ?? to.ts, ...fields }),
    press: (message: Posted, action: string, user = OWNER) =>
      slack.deliver('interactive', {
        type: 'block_actions',
        user: { id: user },
        channel: { id: message.channel },
        message,
        trigger_id: `trigger-${++serial}`,
        actions: [{ action_id: action, value: action }],
      }),
    /** Types into the one field of the modal that was opened last, and submits it. */
    async submit(value: string, user = OWNER) {
      const opened = await eventually(() => slack.callsOf('views.open').at(-1));
      const view = JSON.parse(opened.view);
      const { block_id, element } = view.blocks.find(({ type }) => type === 'input');
      const state = { values: { [block_id]: { [element.action_id]: { type: element.type, value } } } };
      await slack.deliver('interactive', {
        type: 'view_submission',
        user: { id: user },
        view: { ...view, id: `V${opened.trigger_id}`, state },
      });
    },

    /** What the bot has posted in the thread of a message. */
    thread: ({ ts, thread_ts = ts }: { ts: string; thread_ts?: string }) =>
      slack.messages.filter((message) => message.thread_ts === thread_ts),
    /** The first finished message, past or future, that has this text. */
    posted: (text: string | RegExp) =>
      eventually(() =>
        slack.messages.find(
          (message) =>
            message.stream !== 'open' &&
            (typeof text === 'string' ? message.text.includes(text) : text.test(message.text)),
        ),
      ),
  };
  return slack;
}
