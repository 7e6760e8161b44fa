// The JSON API. Each route is one operation that reads; its path and query make up the operation's input.
import { type Context, type Handler, Hono, type TypedResponse } from 'hono';
import { streamSSE } from 'hono/streaming';
import type { ModuleName, Operations } from '../skills/registry.ts';
import type { BridgeState } from '../slack/state.ts';
import type { Change } from './changes.ts';

export interface Sources {
  /** The operation's result as JSON. */
  read(module: ModuleName, name: string, input: Record<string, string>): Promise<Uint8Array<ArrayBuffer>>;
  /** A deliverable's own bytes. */
  download(query: Record<string, string>, headOnly: boolean): Promise<Response>;
  /** As JSON text, without secrets. */
  stringify(value: unknown): string;
  slack(): BridgeState;
  /** Returns the function that ends the subscription. */
  subscribe(listener: (change: Change) => void): () => void;
}

export type ApiEnv = { Variables: { sources: Sources } };
type Query<Input> = { [Key in keyof Input]?: string };
type Route<Operation> = Operation extends (input: infer Input) => Promise<infer Result>
  ? Handler<ApiEnv, string, { in: { query?: Query<NonNullable<Input>> } }, Promise<TypedResponse<Result, 200, 'json'>>>
  : never;

export const AS_JSON = { 'Content-Type': 'application/json' };
const RECONNECT_MS = 500;

/** `fixed` is input that no request can change. */
function read<Module extends ModuleName, Name extends keyof Operations[Module] & string>(
  module: Module,
  name: Name,
  fixed: Record<string, string> = {},
): Route<Operations[Module][Name]> {
  const handler = async (c: Context<ApiEnv>): Promise<Response> =>
    c.body(await c.var.sources.read(module, name, { ...c.req.query(), ...c.req.param(), ...fixed }), 200, AS_JSON);
  return handler as unknown as Route<Operations[Module][Name]>;
}

/** The bridge lives in this process, so no operation knows its state. */
function slack(c: Context<ApiEnv>): TypedResponse<BridgeState, 200, 'json'> {
  const { sources } = c.var;
  return c.body(sources.stringify(sources.slack()), 200, AS_JSON) as never;
}

function file(c: Context<ApiEnv>): Promise<Response> {
  return c.var.sources.download({ ...c.req.query(), ...c.req.param() }, c.req.method === 'HEAD');
}

/** Begins with a `change`, so that a client which reconnects catches up on what it missed. */
function events(c: Context<ApiEnv>): Response {
  if (c.req.method === 'HEAD') return c.body(null, 200, { 'Content-Type': 'text/event-stream' });
  return streamSSE(c, async (stream) => {
    const send = (event: Change): Promise<void> => stream.writeSSE({ event, data: '{}', retry: RECONNECT_MS });
    const unsubscribe = c.var.sources.subscribe(send);
    const closed = new Promise<void>((resolve) => stream.onAbort(resolve));
    await send('change');
    await closed;
    unsubscribe();
  });
}

export const api = new Hono<ApiEnv>()
  .basePath('/api')
  .get('/agents', read('summary', 'team'))
  .get('/agents/:agent', read('summary', 'agent'))
  .get('/agents/:agent/strategy', read('plan', 'readStrategy'))
  .get('/agents/:agent/deliverable', read('deliverables', 'read'))
  .get('/agents/:agent/file', file)
  .get('/agents/:agent/routines', read('routines', 'list'))
  .get('/calendar', read('calendar', 'week'))
  .get('/tasks/:id', read('tasks', 'show'))
  .get('/results', read('results', 'list'))
  // Without `peek`, a GET would record the change as seen, which `aweek accept` trusts.
  .get('/results/:id', read('results', 'show', { peek: 'true' }))
  .get('/runs', read('runs', 'list'))
  .get('/runs/:id', read('runs', 'transcript'))
  .get('/deliverables', read('deliverables', 'list'))
  .get('/usage', read('usage', 'breakdown'))
  .get('/forecasts', read('planning', 'forecasts'))
  .get('/review', read('reviews', 'weekly'))
  .get('/memory', read('memory', 'read'))
  .get('/search', read('memory', 'search'))
  .get('/inbox', read('inbox', 'list'))
  .get('/settings', read('config', 'show'))
  .get('/slack', slack)
  .get('/events', events);

/** For `hc<Api>('/')`. Any refusal is an `ApiError` with a status of 400 or more. */
export type Api = typeof api;
export type ApiError = { error: { code: string; message: string; hint: string } };
