// How OpenCode 2 is configured for a run. Nothing is written to the owner's configuration.

import { dirname } from 'node:path';
import type { Environment } from '../../../files/environment.ts';
import { isSealed } from '../../policy/files.ts';
import type { TurnRequest } from '../../runner.ts';
import type { Shims } from '../shims.ts';
import { inheritedConfig, proxyExceptions } from '../surroundings.ts';
import { pluginSource } from './plugin.ts';
import { mayExecute } from './tools.ts';

/**
 * The owner's background service resumes any unfinished session that it finds, without aweek's plugin. It cannot resume
 * one whose agent exists only in this run's configuration, so even a chat turn gets an agent of its own.
 */
export function agentName({ identity }: TurnRequest): string {
  return identity ? `aweek:${identity.slug}` : 'aweek-chat:owner';
}

export function environmentFor(request: TurnRequest, shims: Shims, gateUrl: string, freeModels: boolean): Environment {
  const { env, identity, tools } = request;
  const inherited = inheritedConfig(env);
  const agent = agentName(request);
  // Text from a file is taken as it is, while inline text would have its `{env:…}` expanded.
  const system = identity && `{file:${shims.keep('identity.md', identity.systemPrompt)}}`;
  const plugin = shims.keep('plugin/index.js', pluginSource(request, agent, gateUrl));
  const aweek = tools && { type: 'local', command: tools.command, environment: tools.env, codemode: false };
  const { servers }: { servers?: object } = inherited.mcp ?? {};
  const config = {
    ...inherited,
    agents: { ...inherited.agents, [agent]: { mode: 'primary', system } },
    mcp: { ...inherited.mcp, servers: { ...servers, aweek } },
    plugins: [inherited.plugins ?? [], { package: dirname(plugin) }].flat(),
    // Both of these call the model outside any step.
    warming: false,
    experimental: { ...inherited.experimental, background_compaction: false },
    ...(request.webSearch && { websearch: { provider: 'random' } }),
    ...(request.confinement && { shell: request.confinement.shell }),
    share: 'disabled',
    snapshots: false,
  };
  return {
    ...env,
    ...proxyExceptions(env),
    PATH: shims.path,
    OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
    ...(isSealed(request.bounds) && { OPENCODE_DISABLE_PROJECT_CONFIG: '1' }),
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_FILEWATCHER: '1',
    ...(!freeModels && { OPENCODE_DISABLE_FREE_MODELS: '1' }),
  };
}

/** A subagent's session inherits these. */
export function sessionRules(request: TurnRequest, hasOwnersServers: boolean): object[] {
  const denied = [
    ...(hasOwnersServers && mayExecute(request) ? [] : [['execute', '*']]),
    // These skills are for the owner, and listing them to an agent would only cost tokens.
    ...(request.identity ? ['aweek-*', 'opencode', 'report'].map((skill) => ['skill', skill]) : []),
  ];
  return denied.map(([action, resource]) => ({ action, resource, effect: 'deny' }));
}
