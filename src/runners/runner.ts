// The one interface behind which OpenCode and Claude Code sit. Scheduled runs and Slack turns both use it.

import type { Usage } from '../core/budget/usage.ts';
import type { Access } from '../core/fields.ts';
import type { Ending } from '../core/outcome/ending.ts';
import type { Denial } from '../core/outcome/run.ts';
import type { QuotaWindow } from '../core/schedule/outage.ts';
import type { Environment } from '../files/environment.ts';
import type { ProcessIdentity } from '../process/process-table.ts';

export interface Bounds {
  access: Access;
  /** Command patterns, `*` matching anything, that run at any level. */
  allow: readonly string[];
  /** Command patterns that never run. They beat `allow`. */
  deny: readonly string[];
  /** Lines such as `deny bash`, which narrow the level further. An `allow` pattern beats them. */
  toolLimits?: readonly string[];
  /** Patterns for the calls that wait for the owner's yes, at any level. They beat `allow`. */
  ask?: readonly string[];
  /**
   * What the owner has said to single calls, by fingerprint. An approval holds once. This is absent where no call can
   * wait for the owner, as in chat, and a call that needs their yes is then refused.
   */
  decisions?: readonly { id: string; isDenied?: boolean; outside?: boolean }[];
  /** Folders outside the project that may be read. */
  readPaths?: readonly string[];
  /** Present if commands run in the sandbox. With `onlyAllowed`, each still needs an `allow` pattern or an approval. */
  sandbox?: { hosts: readonly string[]; onlyAllowed?: boolean };
  /**
   * The work comes from another machine, so nothing of it runs outside the sandbox: no allowed or approved command, no
   * MCP tool, and no hook, plugin or server that the project's own CLI settings name.
   */
  sealed?: boolean;
  /** The folder that holds `.aweek/`. It differs from the request's `folder` in a worktree, and is then read-only. */
  projectDir: string;
  /** The one folder under `.aweek/` that file tools may change. */
  deliverablesDir?: string;
}

/** An MCP server on stdio, offered as `aweek`. Its tools are granted at every level. */
export interface ToolServer {
  command: readonly string[];
  env: Record<string, string>;
}

/**
 * How a turn's steps are held to its limits. A thread is one conversation, the main agent's or a subagent's, and has one
 * step at a time.
 */
export interface Pace {
  /** The thread has a step, held or under way, whose cost has not been reported. */
  open(thread: string): void;
  /** That step will end only after the subagents that it has called. */
  calling(thread: string): void;
  /** Call it after the `usage` event that holds the step. */
  close(thread: string): void;
  /** An open step is about to call the model. `begin` is called once there is room for it. */
  hold(begin: () => void): void;
}

export interface TurnRequest {
  /** Unique to this run. Every process of the run carries it, which is how `endProcesses` proves ownership. */
  mark: string;
  /** Absent for a chat turn, which runs as the CLI's own assistant. */
  identity?: { slug: string; systemPrompt: string };
  /** Extra system text. Claude Code keeps the first one for a whole conversation, so put nothing here that changes. */
  banner: string;
  /** Reaches the model as text: no slash command or `@file` in it is expanded. */
  prompt: string;
  /** What the model must never lose, such as its task. It is sent again once the CLI has shortened the conversation. */
  brief?: string;
  folder: string;
  model?: string;
  /** Lets a CLI that has no key go on without one, even on a free public model that nobody has named. */
  keyless?: boolean;
  /** Turns web search on, where that sends queries to someone other than the model's provider. */
  webSearch?: boolean;
  bounds: Bounds | 'bypass';
  /** The CLI's whole environment, PATH included. */
  env: Environment;
  /** The names of the variables in `env` that come from the agent's own `.env`. */
  ownVariables?: readonly string[];
  /** Set by `runCli` while the sandbox holds this turn's commands. */
  confinement?: { shell: string; letOut(command: string): void };
  conversationId?: string;
  tools?: ToolServer;
  pace?: Pace;
  /** Whether the provider gave true counts in an earlier turn of this run. */
  providerCounts?: boolean;
  /** Stops the run. Its last usage and an `end` still follow. */
  signal: AbortSignal;
}

export type TurnEvent =
  /** Sent again if the CLI has to be started again. */
  | { type: 'process'; process: ProcessIdentity }
  /** Sent once the conversation can be resumed. */
  | { type: 'conversation'; id: string }
  /** Part of the main agent's text, as it streams. The whole follows as `text`. */
  | { type: 'text-delta'; text: string }
  | { type: 'text'; text: string; subagent?: boolean }
  | { type: 'tool-call'; id: string; tool: string; input: unknown; subagent?: boolean }
  /** `wrote` holds the paths that a file tool changed, absolute or relative to the run's folder. */
  | { type: 'tool-result'; id: string; output: string; isError: boolean; wrote?: string[]; subagent?: boolean }
  /**
   * All that this run's finished steps have spent, one entry per model, subagents included. It replaces the one before.
   * `ifCut` adds an estimate for the steps in progress: it is what to charge if no further event is ever seen.
   */
  | { type: 'usage'; total: Usage[]; ifCut?: Usage[] }
  /** `callId` is the call in whose course the sandbox blocked something. */
  | ({ type: 'denial'; callId?: string } & Denial)
  /** The call with this fingerprint is about to run on the owner's approval. It waits until this event is taken. */
  | { type: 'approval-used'; id: string }
  /** The model is being warned that it repeats itself. */
  | { type: 'repeating'; subagent?: boolean }
  | { type: 'quota'; windows: QuotaWindow[] }
  /** The CLI showed life that no other event carries, such as thinking. It resets the silence limit. */
  | { type: 'activity' }
  /** Always the last event, sent once no process of the run is alive. */
  | { type: 'end'; ending: Ending };

export interface Login {
  /** Where the CLI was found on the environment's PATH. */
  path?: string;
  version?: string;
  /** Why aweek cannot drive it, and what to install. */
  unfit?: string;
  /** It has no credential, and would fall back to free public models. */
  onlyFree?: boolean;
  /** Whether a credential is present. Neither CLI can tell whether it is valid without calling a model. */
  loggedIn: boolean;
  /** Which account or key will be billed, in words, never the secret itself. */
  billed: string;
  /** Whether runs on this credential report plan utilisation. */
  reportsQuota: boolean;
}

export interface Runner {
  /** Never throws: every failure is an `end`. */
  run(request: TurnRequest): AsyncIterable<TurnEvent>;
  checkLogin(env: Environment, folder: string): Promise<Login>;
}
