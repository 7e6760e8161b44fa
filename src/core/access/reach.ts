// What the settings of a project and an agent come to together.
import type { Agent } from '../agent.ts';
import type { Config } from '../config.ts';
import { inOwnForm, namesOnlyTools } from './patterns.ts';

/** Whether the sandbox is on for the agent. It holds `read` and `edit`, so it matters to `shell` only in delegated work. */
export function isSandboxed(agent: Pick<Agent, 'sandbox'>, config: Pick<Config, 'sandbox'>): boolean {
  return agent.sandbox ?? config.sandbox;
}

/** Undefined where commands are not confined. */
export function sandboxOf(
  agent: Pick<Agent, 'access' | 'sandbox' | 'hosts'>,
  config: Config,
): { hosts: string[] } | undefined {
  const hosts = [...new Set([...config.sandboxHosts, ...(agent.hosts ?? [])])];
  return agent.access !== 'shell' && isSandboxed(agent, config) ? { hosts } : undefined;
}

export interface WayOut {
  agent: string;
  pattern: string;
}

/** The `allow` patterns whose commands run outside the sandbox, where it is on. */
export function waysOut(agents: readonly Agent[], config: Pick<Config, 'sandbox'>): WayOut[] {
  return agents
    .filter((agent) => agent.access !== 'shell' && isSandboxed(agent, config))
    .flatMap(({ slug, allow = [] }) => allow.map((pattern) => ({ agent: slug, pattern })))
    .filter(({ pattern }) => !namesOnlyTools(inOwnForm(pattern)));
}
