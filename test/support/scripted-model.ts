// A model server on loopback, in Anthropic's dialect or OpenAI's, whose answers come from a script. The tests and the demo share it.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { type Call, report, resolveCall } from './scripted-model-calls.ts';
import { asMessages, type ChatBody, streamChat } from './scripted-model-openai.ts';
import { type MessagesBody, type ModelRequest, readRequest } from './scripted-model-request.ts';

export * from './scripted-model-calls.ts';
export type { ModelRequest } from './scripted-model-request.ts';

export interface Tokens {
  input: number;
  output: number;
  cacheWrite: number;
  cacheRead: number;
}

export interface Answer {
  /** A list streams piece by piece, and a promise in it holds the stream at that point. */
  text?: string | (string | Promise<unknown>)[];
  calls?: Call[];
  /** Counts that are left out are zero. With no `usage` at all, an answer costs `STEP_TOKENS`. */
  usage?: Partial<Tokens>;
  /** `dropped` cuts the connection before the final counts. */
  stop?: 'max_tokens' | 'refusal' | 'dropped';
  headers?: Record<string, string>;
}

export interface HttpError {
  status: number;
  message?: string;
  headers?: Record<string, string>;
}

/** A string is an answer with only that text. */
export type Reply = string | Answer | HttpError;
export type Script = (request: ModelRequest) => Reply | Promise<Reply>;

export const STEP_TOKENS: Tokens = { input: 100, output: 10, cacheWrite: 0, cacheRead: 0 };

export interface ScriptedModel {
  url: string;
  /** May be replaced at any time. */
  script: Script;
  /** Answers aweek's reminder to report. Unless it is replaced, it ignores the reminder, and reports no usage. */
  onReminder: Script;
  /** All but the reminders. */
  requests: ModelRequest[];
  reminders: ModelRequest[];
  /** The sum of what the answers have reported. */
  reported: Tokens;
  /** The first request, past or future, that `matches`. */
  requested(matches?: (request: ModelRequest) => boolean): Promise<ModelRequest>;
  /** Rejects with the first error that the script threw. */
  close(): Promise<void>;
}

/** A script that gives one reply per step of a turn, and then repeats the last. A lone call needs no wrapping. */
export function steps(...replies: (Reply | Call | Script)[]): Script {
  return (request) => {
    const reply = replies[Math.min(request.step, replies.length - 1)] ?? 'Done.';
    if (typeof reply === 'function') return reply(request);
    return typeof reply === 'object' && 'spellings' in reply ? { calls: [reply] } : reply;
  };
}

export const reportsDone: Script = steps(report('done', 'Done.'), 'Done.');

/** A script that never answers. */
export const silence: Script = () => new Promise(() => {});

export const LOGGED_OUT: HttpError = { status: 401, message: 'invalid x-api-key' };
export const NO_CREDIT: HttpError = {
  status: 400,
  message: 'Your credit balance is too low to access the Anthropic API.',
};

/** A 429 as a subscription gets it, lifting after `seconds`. */
export function usageLimit(seconds: number): HttpError {
  const reset = String(Math.round(Date.now() / 1000) + seconds);
  const headers = {
    'retry-after': String(seconds),
    'anthropic-ratelimit-unified-status': 'rejected',
    'anthropic-ratelimit-unified-reset': reset,
    'anthropic-ratelimit-unified-representative-claim': 'five_hour',
    'anthropic-ratelimit-unified-5h-utilization': '1',
    'anthropic-ratelimit-unified-5h-reset': reset,
  };
  return { status: 429, headers };
}

/** Headers for an answer that reports how much of a subscription's windows is used, from 0 to 1. */
export function quotaHeaders(fiveHour: number, sevenDay: number): Record<string, string> {
  const now = Math.round(Date.now() / 1000);
  return {
    'anthropic-ratelimit-unified-status': 'allowed',
    'anthropic-ratelimit-unified-5h-utilization': String(fiveHour),
    'anthropic-ratelimit-unified-5h-reset': String(now + 3600),
    'anthropic-ratelimit-unified-7d-utilization': String(sevenDay),
    'anthropic-ratelimit-unified-7d-reset': String(now + 86_400),
  };
}

export async function startModel(script: Script = () => 'Done.', port = 0): Promise<ScriptedModel> {
  const scriptErrors: unknown[] = [];
  const server = createServer((incoming, response) => {
    serve(incoming, response).catch((error) => {
      if (incoming.complete) scriptErrors.push(error);
      if (response.headersSent) response.destroy();
      else sendError(response, { status: 400, message: `The script failed: ${error}` });
    });
  });
  // A client may send on an idle connection just as the server closes it, and the stand-in does not try again.
  server.keepAliveTimeout = 0;
  await once(server.listen(port, '127.0.0.1'), 'listening');

  const model: ScriptedModel = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    script,
    onReminder: () => ({ text: 'Done.', usage: {} }),
    requests: [],
    reminders: [],
    reported: { input: 0, output: 0, cacheWrite: 0, cacheRead: 0 },
    async requested(matches = () => true) {
      for (;;) {
        const found = model.requests.find(matches);
        if (found) return found;
        await once(server, 'recorded');
      }
    },
    async close() {
      server.close().closeAllConnections();
      if (scriptErrors.length > 0) throw scriptErrors[0];
    },
  };

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const isChat = incoming.url?.endsWith('/chat/completions');
    if (!isChat && !/\/messages(\?|$)/.test(incoming.url ?? '')) return sendError(response, { status: 404 });
    const body = (await json(incoming)) as MessagesBody & ChatBody;
    const request = { ...readRequest(isChat ? asMessages(body) : body, incoming.headers), body };
    (request.isReminder ? model.reminders : model.requests).push(request);
    server.emit('recorded');
    const reply = await (request.isReminder ? model.onReminder : model.script)(request);
    if (response.destroyed) return;
    if (typeof reply === 'object' && 'status' in reply) return sendError(response, reply);
    const answer = typeof reply === 'string' ? { text: reply } : reply;
    if (isChat) {
      const composed = compose(request, answer);
      count(model.reported, composed.tokens);
      return streamChat(response, composed);
    }
    await (body.stream ? streamAnswer : sendAnswer)(response, request, answer, model.reported);
  }

  return model;
}

const ERROR_TYPES: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  402: 'billing_error',
  403: 'permission_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

function sendError(response: ServerResponse, { status, message, headers }: HttpError): void {
  const error = { type: ERROR_TYPES[status] ?? 'api_error', message: message ?? `Scripted ${status}` };
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(JSON.stringify({ type: 'error', error }));
}

function compose(request: ModelRequest, answer: Answer) {
  const tokens = answer.usage ? { input: 0, output: 0, cacheWrite: 0, cacheRead: 0, ...answer.usage } : STEP_TOKENS;
  const uses = (answer.calls ?? []).map((call) => ({
    type: 'tool_use',
    id: `toolu_${randomUUID().replaceAll('-', '')}`,
    ...resolveCall(call, request),
  }));
  const message = {
    id: `msg_${randomUUID().replaceAll('-', '')}`,
    type: 'message',
    role: 'assistant',
    model: request.model,
    stop_reason: answer.stop ?? (uses.length > 0 ? 'tool_use' : 'end_turn'),
    usage: {
      input_tokens: tokens.input,
      output_tokens: tokens.output,
      cache_creation_input_tokens: tokens.cacheWrite,
      cache_read_input_tokens: tokens.cacheRead,
    },
  };
  return { tokens, uses, message, pieces: [answer.text ?? []].flat() };
}

function count(reported: Tokens, tokens: Partial<Tokens>): void {
  for (const [name, amount] of Object.entries(tokens)) reported[name as keyof Tokens] += amount;
}

async function sendAnswer(response: ServerResponse, request: ModelRequest, answer: Answer, reported: Tokens) {
  if (answer.stop === 'dropped') return void response.destroy();
  const { tokens, uses, message, pieces } = compose(request, answer);
  const text = pieces.filter((piece) => typeof piece === 'string').join('');
  count(reported, tokens);
  response.writeHead(200, { 'content-type': 'application/json', ...answer.headers });
  response.end(JSON.stringify({ ...message, content: [...(text ? [{ type: 'text', text }] : []), ...uses] }));
}

/** As with the real service, the output count is a placeholder of 1 until the last event but one. */
async function streamAnswer(response: ServerResponse, request: ModelRequest, answer: Answer, reported: Tokens) {
  const { tokens, uses, message, pieces } = compose(request, answer);
  const send = (type: string, fields: object = {}): void =>
    void response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
  response.writeHead(200, { 'content-type': 'text/event-stream', ...answer.headers });
  const opening = { ...message.usage, output_tokens: Math.min(1, tokens.output) };
  send('message_start', { message: { ...message, content: [], stop_reason: null, usage: opening } });
  count(reported, { ...tokens, output: 0 });
  let index = 0;
  if (pieces.length > 0) {
    send('content_block_start', { index, content_block: { type: 'text', text: '' } });
    for (const text of pieces) {
      if (typeof text === 'string') send('content_block_delta', { index, delta: { type: 'text_delta', text } });
      else await text;
    }
    if (answer.stop !== 'dropped') send('content_block_stop', { index: index++ });
  }
  if (answer.stop === 'dropped' || response.destroyed) return void response.write('\n', () => response.destroy());
  for (const use of uses) {
    send('content_block_start', { index, content_block: { ...use, input: {} } });
    send('content_block_delta', {
      index,
      delta: { type: 'input_json_delta', partial_json: JSON.stringify(use.input) },
    });
    send('content_block_stop', { index: index++ });
  }
  count(reported, { output: tokens.output });
  send('message_delta', { delta: { stop_reason: message.stop_reason }, usage: message.usage });
  send('message_stop');
  response.end();
}
