// How OpenCode is configured for a run. Nothing is written to the owner's configuration.

import type { Agent, PermissionRule } from '@opencode-ai/sdk/v2/types';
import type { Environment } from '../../../files/environment.ts';
import { isSealed } from '../../policy/files.ts';
import { toolGrants } from '../../policy/judge.ts';
import type { TurnRequest } from '../../runner.ts';
import type { Shims } from '../shims.ts';
import { inheritedConfig, proxyExceptions } from '../surroundings.ts';
import { grantedShell } from './granted-shell.ts';

/**
 * Matches every permission, as `*` does. Configurations merge key by key and the last matching rule decides,
 * so a key that nobody else uses is what puts aweek's rule after theirs.
 */
export const EVERYTHING = '***';
/** aweek's own skills are the owner's, and listing them to an agent would only cost tokens. */
const NO_OWNER_SKILLS = { 'skill***': { 'aweek-*': 'deny' } };

/** These tools wait for a person. A subagent's session inherits the rules. */
export const SESSION_RULES = ['question', 'plan_enter', 'plan_exit'].map(
  (permission): PermissionRule => ({ permission, pattern: '*', action: 'deny' }),
);

/** Not the bare slug, or a file of that name would be merged into it. */
export function agentName({ identity }: TurnRequest): string | undefined {
  return identity && `aweek:${identity.slug}`;
}

/** The subagents whose own rules would let a tool run without aweek being asked. */
export function unboundSubagents(agents: Agent[]): string[] {
  const allowsItself = ({ permission: rules }: Agent): boolean =>
    rules
      .slice(rules.findLastIndex(({ permission }) => permission === EVERYTHING) + 1)
      .some(({ permission, action }) => action === 'allow' && permission !== 'external_directory');
  // Any agent can be called as a subagent, whatever its mode.
  return agents.filter(allowsItself).map(({ name }) => name);
}

/**
 * Has OpenCode ask about every call. A tool that is denied outright is not sent to the model, and the name of every
 * MCP tool has an underscore, so the owner's tools are denied but for those that a grant could cover.
 */
function askingRules({ bounds }: TurnRequest): Record<string, string> {
  const { allow, deny } = toolGrants(bounds);
  const rules = (action: string, patterns: readonly string[]): [string, string][] =>
    patterns.map((pattern) => [pattern.replace(/\*+$/, EVERYTHING), action]);
  const granted = allow.includes('*') ? [] : [...rules('deny', ['*_*']), ...rules('ask', allow)];
  const withheld = rules(
    'deny',
    deny.filter((pattern) => pattern.includes('_')),
  );
  const own = rules('ask', ['aweek_*', 'external_directory*', 'doom_loop*']);
  return Object.fromEntries([[EVERYTHING, 'ask'], ...granted, ...withheld, ...own]);
}

export function environmentFor(request: TurnRequest, shims: Shims, gateUrl: string, unbound: string[]): Environment {
  const { env, identity, tools } = request;
  const inherited = inheritedConfig(env);
  const ask = askingRules(request);
  const shell = grantedShell(request, shims);
  const agents: Record<string, object> = Object.fromEntries(unbound.map((name) => [name, { permission: ask }]));
  if (identity) {
    // A banner that comes with the prompt is lost when the conversation is shortened.
    const prompt = `{file:${shims.keep('identity.md', `${identity.systemPrompt}\n\n${request.banner}`)}}`;
    agents[`aweek:${identity.slug}`] = { mode: 'primary', prompt };
  }
  const theirs: object | string | undefined = inherited.permission;
  const server = tools && { type: 'local', command: tools.command, environment: tools.env, enabled: true };
  const config = {
    ...inherited,
    agent: { ...inherited.agent, ...agents },
    permission: {
      ...(typeof theirs === 'string' ? { '*': theirs } : theirs),
      ...ask,
      ...(identity && NO_OWNER_SKILLS),
    },
    instructions: [inherited.instructions ?? [], gateUrl].flat(),
    mcp: { ...inherited.mcp, aweek: server },
    experimental: { ...inherited.experimental, continue_loop_on_deny: true },
    ...(shell && { shell }),
    share: 'disabled',
    // A snapshot runs git over the whole project at every step, for an undo that nobody is there to use.
    snapshot: false,
  };
  return {
    ...env,
    ...proxyExceptions(env),
    PATH: shims.path,
    OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
    ...(request.webSearch && { OPENCODE_ENABLE_EXA: '1' }),
    ...(isSealed(request.bounds) && { OPENCODE_DISABLE_PROJECT_CONFIG: '1' }),
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_EXPERIMENTAL_BACKGROUND_SUBAGENTS: 'false',
    OPENCODE_EXPERIMENTAL_DISABLE_FILEWATCHER: 'true',
  };
}
