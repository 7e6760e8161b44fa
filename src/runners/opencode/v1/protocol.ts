// The parts of OpenCode's server API that aweek reads. Events of other types are ignored.
import type { Spent } from '../amounts.ts';

export interface Rule {
  permission: string;
  pattern: string;
  action: 'allow' | 'ask' | 'deny';
}

export interface Agent {
  name: string;
  mode: 'primary' | 'subagent' | 'all';
  /** The last rule that matches decides. */
  permission: Rule[];
}

export interface Session {
  id: string;
  directory: string;
}

export interface Config {
  model?: string;
  instructions?: string[];
}

/** A provider that OpenCode can use. `env` lists the variables that may hold its key. */
export interface Provider {
  id: string;
  name: string;
  source: 'env' | 'config' | 'api' | 'custom';
  env: string[];
  key?: string;
  /** The key is "public" for free models. */
  options: { apiKey?: string };
}

export interface ServerError {
  name: string;
  data?: {
    message?: string;
    statusCode?: number;
    isRetryable?: boolean;
    responseHeaders?: Record<string, string>;
    responseBody?: string;
    /** The file at fault and what is wrong with it, for an error in the configuration. */
    path?: string;
    issues?: { message: string; path?: string[] }[];
  };
}

export interface Message {
  id: string;
  sessionID: string;
  role: 'user' | 'assistant';
  agent: string;
  providerID: string;
  modelID: string;
  finish?: string;
  /** Set on a summary that OpenCode asked for to shorten the conversation. */
  summary?: unknown;
}

interface PartOf {
  id: string;
  sessionID: string;
  messageID: string;
}

export interface ToolInput {
  command?: string;
  workdir?: string;
  filePath?: string;
  path?: string;
  pattern?: string;
  prompt?: string;
  patchText?: string;
  /** In a call to `invalid`: the tool that the model asked for. */
  tool?: string;
}

export interface ToolPart extends PartOf {
  type: 'tool';
  tool: string;
  callID: string;
  state: {
    status: 'pending' | 'running' | 'completed' | 'error';
    input: ToolInput;
    output?: string;
    error?: string;
    metadata?: { exit?: number | null };
  };
}

export interface StepFinishPart extends PartOf, Spent {
  type: 'step-finish';
  reason: string;
}

export type Part =
  | ToolPart
  | StepFinishPart
  | (PartOf & { type: 'step-start' })
  | (PartOf & { type: 'text'; text: string; time?: { end?: number } });

export interface Question {
  id: string;
  sessionID: string;
  permission: string;
  patterns: string[];
  /** `files` are all those that a patch touches. */
  metadata: { command?: string; filepath?: string; files?: { filePath: string; movePath?: string }[] };
  tool?: { callID: string };
}

export interface Retry {
  type: 'retry';
  attempt: number;
  message: string;
  /** In epoch milliseconds. */
  next: number;
  /** Set when a plan of OpenCode's own has run out. */
  action?: { reason: string };
}

export type ServerEvent =
  | { type: 'server.connected' }
  | { type: 'tui.toast.show'; properties: { message: string } }
  | { type: 'message.updated'; properties: { info: Message } }
  | { type: 'message.part.updated'; properties: { part: Part } }
  | { type: 'message.part.delta'; properties: { sessionID: string; partID: string; delta: string } }
  | { type: 'permission.asked'; properties: Question }
  | { type: 'session.status'; properties: { sessionID: string; status: Retry | { type: 'busy' | 'idle' } } }
  | { type: 'session.error'; properties: { sessionID?: string; error?: ServerError } }
  | { type: 'session.idle'; properties: { sessionID: string } };
