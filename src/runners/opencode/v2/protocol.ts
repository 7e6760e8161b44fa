// The parts of OpenCode 2's server API that aweek reads. Events of other types are ignored.
// The makers' types, in `@opencode/client`, would install 70 MB, nearly all of it `effect`, so these are our own.
import type { Spent } from '../amounts.ts';

/** Every answer comes wrapped in this. */
export interface Answer<Data> {
  data: Data;
}

export interface ModelName {
  providerID: string;
  id: string;
  variant?: string;
}

export interface Session extends Spent {
  id: string;
  agent?: string;
  location: { directory: string };
}

export interface Provider {
  id: string;
  name: string;
  integrationID?: string;
  /** A key from the configuration, in clear. It is "public" for free models. */
  settings?: { apiKey?: string };
}

export interface Integration {
  id: string;
  /** `names` are the variables that may hold its key. */
  methods: { type: string; names?: string[] }[];
  connections: { type: 'env' | 'credential'; name?: string }[];
}

export interface Plugin {
  id?: string;
  source: { path?: string };
  state: { status: string; error?: string };
}

export interface McpServer {
  name: string;
  status: { status: string; error?: string };
}

/** One source of the configuration. A later one wins. */
export interface ConfigEntry {
  info?: { model?: { providerID: string; model: string } };
}

export interface ServerError {
  type: string;
  message: string;
  status?: number;
  retryAfterMs?: number;
}

export interface ToolInput {
  command?: string;
  workdir?: string;
  path?: string;
  pattern?: string;
  patchText?: string;
  code?: string;
}

export interface ToolCall {
  sessionID: string;
  id: string;
  tool: string;
  input: ToolInput;
}

export interface ToolSuccess {
  content?: { text?: string }[];
  metadata?: { exit?: number; signal?: string; timeout?: boolean };
}

type Of<Type extends string, Data = object> = { type: `session.${Type}`; data: { sessionID: string } & Data };

export type ServerEvent =
  | Of<'step.started' | 'text.started' | 'reasoning.started'>
  | Of<'step.ended', Spent & { finish: string }>
  | Of<'step.failed', Spent>
  | Of<'usage.updated', Spent>
  | Of<'text.delta', { delta: string }>
  | Of<'text.ended' | 'reasoning.ended', { assistantMessageID: string; text: string }>
  | Of<'tool.input.started', { id: string; name: string }>
  | Of<'tool.called', { assistantMessageID: string; id: string; input: ToolInput }>
  | Of<'tool.success', ToolSuccess & { id: string }>
  | Of<'tool.failed', { id: string; error: ServerError }>
  | Of<'retry.scheduled', { attempt: number; at: number; error: ServerError }>
  | Of<'execution.succeeded'>
  | Of<'execution.interrupted'>
  | Of<'execution.failed', { error: ServerError }>
  | { type: 'shell.created'; data: { info: { id: string; file: string } } }
  | { type: 'shell.exited'; data: { id: string } }
  | { type: 'form.created'; data: { form: { id: string; sessionID: string } } };
