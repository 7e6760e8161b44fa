import { type Static, Type } from '@sinclair/typebox';
import { Hosts } from './access/hosts.ts';
import { ToolLimits } from './access/tool-limits.ts';
import type { Config } from './config.ts';
import {
  ACCESS_LEVELS,
  Access,
  Described,
  Exactly,
  Hours,
  Instant,
  Model,
  OneOf,
  RunnerName,
  Slug,
  Text,
} from './fields.ts';

export const DEFAULT_TOKEN_LIMIT = 2_000_000;
export const MAX_PATTERN = 500;

export const Isolation = OneOf(['none', 'worktree'], {
  description: 'With "worktree", runs get a git worktree and branch of their own',
});
export const Reviewer = Described(Slug, 'The agent that judges each result before the owner sees it');
export const TokenLimit = Type.Integer({
  minimum: 0,
  maximum: 1e12,
  expected: 'a whole number of tokens, or 0 for no limit',
});
const Patterns = (description: string): ReturnType<typeof Type.Array<ReturnType<typeof Text>>> =>
  Type.Array(Text(MAX_PATTERN), { maxItems: 200, description });

/** What the owner can set for one agent. */
export const AgentSettings = Exactly({
  weeklyTokenLimit: TokenLimit,
  access: Access,
  runner: Type.Optional(RunnerName),
  model: Type.Optional(Model),
  allow: Type.Optional(
    Patterns('Command patterns, such as "npm test*", that run at any access level, and outside the sandbox'),
  ),
  deny: Type.Optional(Patterns('Command patterns that never run')),
  ask: Type.Optional(
    Patterns("Commands and tools whose every call waits for the owner's yes; a leading ! makes an exception"),
  ),
  toolLimits: Type.Optional(ToolLimits),
  sandbox: Type.Optional(
    Type.Boolean({ description: "Whether its commands run in the sandbox; unset, the project's setting" }),
  ),
  hosts: Type.Optional(Hosts('Hosts that its sandboxed commands may reach: a name, a *.name or an address:port')),
  readPaths: Type.Optional(
    Type.Array(Text(4096), { maxItems: 200, description: 'Folders outside the project that it may read' }),
  ),
  weeklyUsdLimit: Type.Optional(
    Type.Number({ minimum: 0, description: 'Dollars a week, at list price; 0 means no limit' }),
  ),
  taskTokenLimit: Type.Optional(Described(TokenLimit, 'Tokens for one task, over all its attempts')),
  isolation: Type.Optional(Isolation),
  reviewer: Type.Optional(Reviewer),
  autoPullRequest: Type.Optional(
    Type.Boolean({ description: 'Push each change whose check passes, and open a pull request for it' }),
  ),
  workingHours: Type.Optional(Described(Hours, "When its scheduled runs may start; unset, the team's hours")),
  yieldMinutes: Type.Optional(
    Type.Integer({
      minimum: 0,
      maximum: 1440,
      description: 'It starts no work in the checkout for this long after the owner has changed a file there',
    }),
  ),
  fallback: Type.Optional(
    Type.Array(Text(300), {
      maxItems: 10,
      description: 'What to run on during an outage, in order: a runner, a model, or runner:model',
    }),
  ),
  machines: Type.Optional(
    Type.Array(Slug, {
      maxItems: 32,
      description:
        'Where it runs, in order of preference: the names of workers, and "home" for the project\'s own machine',
    }),
  ),
  trusts: Type.Optional(
    Type.Array(Slug, { description: "Agents whose delegated work runs at this agent's own access level" }),
  ),
  planning: Type.Optional(Type.Boolean({ description: 'false leaves it out of the weekly planning runs' })),
  autoApprove: Type.Optional(
    Type.Boolean({ description: 'Approve its own drafts when they fit its budget and hold no commands' }),
  ),
});
export type AgentSettings = Static<typeof AgentSettings>;

/** An agent's scheduling state. Its name, description and prompt stay in its identity file. */
export const Agent = Exactly({
  slug: Slug,
  hiredAt: Instant,
  ...AgentSettings.properties,
  /** The owner's pause, which ends by itself at `until`. A budget pause is not stored: it follows from the run records. */
  pause: Type.Optional(Exactly({ at: Instant, reason: Type.String(), until: Type.Optional(Instant) })),
  /** A hash of the model and limits in its identity file when the owner last took or declined them. */
  identitySeen: Type.Optional(Type.String()),
  /** Spend before this mark no longer counts toward the week's limit. */
  toppedUpAt: Type.Optional(Instant),
});
export type Agent = Static<typeof Agent>;

/** The project's model applies only on the project's runner, since each CLI names models in its own way. */
export function runnerAndModel(agent: Agent, config: Config): { runner: RunnerName; model?: string } {
  const runner = agent.runner ?? config.runner;
  return { runner, model: agent.model ?? (runner === config.runner ? config.model : undefined) };
}

export function lowerAccess(one: Access, other: Access): Access {
  return ACCESS_LEVELS.indexOf(one) <= ACCESS_LEVELS.indexOf(other) ? one : other;
}

/** Empty when the name has no Latin letter or digit. */
export function slugFrom(name: string): string {
  const words = name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .replaceAll('ß', 'ss')
    .match(/[a-z0-9]+/g);
  return (words ?? []).join('-').slice(0, 64).replace(/-$/, '');
}
