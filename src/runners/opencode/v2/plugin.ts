// aweek's plugin for one run of OpenCode 2, and the worker's end of it. OpenCode's own permission questions miss some
// calls, but a plugin sees every call and every model request, in subagents too, and can hold or refuse each.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import type { ModelRef } from '@opencode/client';
import { toolGrants } from '../../policy/judge.ts';
import type { TurnRequest } from '../../runner.ts';
import { DEFERRED_TOOLS_SOURCE } from './deferred-tools.ts';
import type { ToolCall } from './protocol.ts';
import { mayExecute, OWN_TOOLS } from './tools.ts';

export const PLUGIN_ID = 'aweek';

/** A call comes a second time, with `isOwnersAsk`, if a rule of the owner's asks about it. */
export type CallQuestion = ToolCall & { isOwnersAsk?: boolean };

/** One of OpenCode's rules asks about a call that has been judged. Only an MCP tool's comes with its `input`. */
export interface PermissionQuestion {
  type: 'permission';
  sessionID: string;
  id?: string;
  agent: string;
  action: string;
  resources: string[];
  input?: object;
}

export type Question =
  | ({ type: 'call' } & ToolCall)
  | PermissionQuestion
  /** A step's request is being put together, and has this size. */
  | { type: 'context'; sessionID: string; bytes: number }
  | { type: 'step'; sessionID: string; model: ModelRef };

/** Lets the call or the step go ahead, perhaps with another `input`, or refuses it with a message for the model. A `note` is added to the context. */
export type Reply = (answer?: { refusal?: string; input?: object; note?: string }) => void;

/** If the worker cannot be reached, `ask` throws, which refuses the call or the step. */
const SOURCE = `
const matches = (sources, name) => sources.some((source) => new RegExp(source).test(name));

// Of a large MCP server OpenCode lists 8 kB of tools, picked by length, in every request. The model can search them all.
const withoutSamples = (text) =>
  text.includes('The catalog is partial.')
    ? text.replace(/\\n  - tools\\.[^]*?(?=\\n(?:  - tools\\.|- |\\n)|$)/g, '').replace(/, \\d+ shown\\)/g, ', none shown)')
    : text;

// A picture costs far less than its bytes.
const sizeOf = (value) =>
  Buffer.byteLength(JSON.stringify(value, (_, part) => (part?.type === 'media' ? ' '.repeat(6000) : part)));
${DEFERRED_TOOLS_SOURCE}
async function ask(question) {
  const response = await fetch(run.url, { method: 'POST', body: JSON.stringify(question), timeout: false });
  const answer = await response.json();
  if (answer.refusal) throw new Error(answer.refusal);
  return answer;
}

export default {
  id: run.id,
  async setup(ctx) {
    const [compacted, registered] = [new Set(), new Set()];
    let serverNames;
    await ctx.tool.transform((tools) => {
      for (const { id, options } of tools.list()) {
        registered.add(options?.namespace);
        const offered = matches(run.own, id) || (matches(run.granted, id) && !matches(run.withheld, id));
        if (!offered) tools.remove(id);
        else if (!run.mayExecute) tools.update(id, (tool) => void (tool.options = { ...options, codemode: false }));
      }
      if (!run.mayExecute) tools.add(finder);
    });
    // A server's tools are registered a moment after it has connected. One that has no tools costs the whole wait.
    await ctx.session.hook('prompt', async () => {
      if (serverNames) return;
      const connected = (await ctx.mcp.list()).data.filter(({ status }) => status.status === 'connected');
      serverNames = connected.map(({ name }) => name.replace(/[^\\w-]/g, '_'));
      for (let poll = 0; poll < 200; poll++) {
        await ctx.tool.list();
        if (serverNames.every((name) => registered.has(name))) return;
        await new Promise((resolve) => setTimeout(resolve, 10));
      }
    });
    await ctx.tool.hook('execute.before', async (call) => {
      // Background work would outlive the turn, and the owner's service would pick it up.
      if (call.input?.background && /^(shell|subagent)$/.test(call.tool)) call.input = { ...call.input, background: false };
      const { input } = await ask({ type: 'call', sessionID: call.sessionID, id: call.id, tool: call.tool, input: call.input });
      if (input) call.input = input;
    });
    await ctx.permission.hook('evaluate', async (permission) => {
      // The call was judged above. What the owner denies never gets here.
      if (permission.effect !== 'ask') return;
      const { sessionID, source, agent, action, resources, metadata } = permission;
      await ask({ type: 'permission', sessionID, id: source?.id, agent, action, resources, input: metadata?.input }).then(
        () => Object.assign(permission, { effect: 'allow' }),
        ({ message }) => Object.assign(permission, { effect: 'deny', message }),
      );
    });
    await ctx.session.hook('model.request', async ({ sessionID, kind, model }) => {
      await ask({ type: 'step', sessionID, model });
      if (kind === 'compaction') compacted.add(sessionID);
    });
    await ctx.session.hook('context', async ({ sessionID, agent, system, messages, tools }) => {
      system.splice(0, system.length, ...system.map((part) => ({ ...part, text: withoutSamples(part.text) })));
      if (run.brief && agent === run.agent && compacted.has(sessionID)) system.push({ type: 'text', text: run.brief });
      deferTools({ sessionID, messages, tools }, serverNames);
      const { note } = await ask({ type: 'context', sessionID, bytes: sizeOf([system, messages, tools]) });
      if (note) messages.push({ role: 'user', content: [{ type: 'text', text: note }] });
    });
  },
};
`;

/** These wait for a person, or reach past the run: into the owner's sessions, worktrees, schedules and browser. */
const NEVER_OFFERED = ['question', 'opencode_*', 'browser*'];

const asRegExp = (pattern: string): string => `^${pattern.replace(/[^\w*]/g, '\\$&').replaceAll('*', '.*')}$`;

export function pluginSource(request: TurnRequest, agent: string, url: string): string {
  const { allow, deny } = toolGrants(request.bounds);
  const run = {
    id: PLUGIN_ID,
    url,
    agent,
    brief: request.brief,
    mayExecute: mayExecute(request),
    own: [...OWN_TOOLS, 'aweek_*'].map(asRegExp),
    granted: allow.map(asRegExp),
    withheld: [...deny, ...NEVER_OFFERED].map(asRegExp),
  };
  return `const run = ${JSON.stringify(run)};\n${SOURCE}`;
}

/** Where the plugin's questions arrive. Each waits until it is given its reply. */
export class PluginGate {
  onQuestion: (question: Question, reply: Reply) => void = (_, reply) => reply({ refusal: 'The run has not begun.' });
  readonly #path = `/${randomUUID()}`;
  readonly #listener = createServer({ requestTimeout: 0 }, (request, response) => {
    if (request.url !== this.#path) return void response.destroy();
    json(request).then(
      (question) => this.onQuestion(question as Question, (answer = {}) => response.end(JSON.stringify(answer))),
      () => response.destroy(),
    );
  });

  /** Gives the address for the plugin. */
  async listen(): Promise<string> {
    // A connection that is closed while idle could be the one that the next question is being sent on.
    this.#listener.keepAliveTimeout = 0;
    await once(this.#listener.listen(0, '127.0.0.1'), 'listening');
    return `http://127.0.0.1:${(this.#listener.address() as AddressInfo).port}${this.#path}`;
  }

  close(): void {
    this.#listener.close().closeAllConnections();
  }
}
