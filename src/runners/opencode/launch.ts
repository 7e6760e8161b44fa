// How OpenCode is configured for a run. Nothing is written to the owner's configuration.
import { join } from 'node:path';
import { configHome, homeOf } from '../../store/home.ts';
import { parseObject } from '../output.ts';
import type { Environment, RunRequest } from '../runner.ts';
import type { Agent, Rule } from './protocol.ts';
import type { Shims } from './shims.ts';

/**
 * Matches every permission, as `*` does. Configurations merge key by key and the last matching rule decides,
 * so a key that nobody else uses is what puts aweek's rule after theirs.
 */
export const EVERYTHING = '***';
const ASK = { [EVERYTHING]: 'ask' };
/** aweek's own skills are the owner's, and listing them to an agent would only cost tokens. */
const NO_OWNER_SKILLS = { 'skill***': { 'aweek-*': 'deny' } };

/** These tools wait for a person. A subagent's session inherits the rules. */
export const SESSION_RULES = ['question', 'plan_enter', 'plan_exit'].map(
  (permission): Rule => ({ permission, pattern: '*', action: 'deny' }),
);

/** Not the bare slug, or a file of that name would be merged into it. */
export function agentName({ identity }: RunRequest): string | undefined {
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

export function environmentFor(request: RunRequest, shims: Shims, gateUrl: string, unbound: string[]): Environment {
  const { env, identity, tools } = request;
  const inherited = parseObject<Record<string, object>>(env.OPENCODE_CONFIG_CONTENT?.trim() ?? '') ?? {};
  const agents: Record<string, object> = Object.fromEntries(unbound.map((name) => [name, { permission: ASK }]));
  if (identity) {
    const prompt = `{file:${shims.keep('identity.md', identity.systemPrompt)}}`;
    agents[`aweek:${identity.slug}`] = { mode: 'primary', prompt };
  }
  const theirs: object | string | undefined = inherited.permission;
  const server = tools && { type: 'local', command: tools.command, environment: tools.env, enabled: true };
  const config = {
    ...inherited,
    agent: { ...inherited.agent, ...agents },
    permission: {
      ...(typeof theirs === 'string' ? { '*': theirs } : theirs),
      ...ASK,
      ...(identity && NO_OWNER_SKILLS),
    },
    instructions: [inherited.instructions ?? [], gateUrl].flat(),
    mcp: { ...inherited.mcp, aweek: server },
    experimental: { ...inherited.experimental, continue_loop_on_deny: true },
    ...(shims.shell && { shell: shims.shell }),
    share: 'disabled',
    // A snapshot runs git over the whole project at every step, for an undo that nobody is there to use.
    snapshot: false,
  };
  return {
    ...env,
    ...aroundProxy(env),
    PATH: shims.path,
    OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_EXPERIMENTAL_BACKGROUND_SUBAGENTS: 'false',
    OPENCODE_EXPERIMENTAL_DISABLE_FILEWATCHER: 'true',
  };
}

/** A proxy could not reach the step gate, which listens on this machine's loopback. */
function aroundProxy({ http_proxy, HTTP_PROXY, no_proxy, NO_PROXY }: Environment): Environment {
  const hosts = [no_proxy || NO_PROXY, '127.0.0.1'].filter(Boolean).join(',');
  return http_proxy || HTTP_PROXY ? { no_proxy: hosts, NO_PROXY: hosts } : {};
}

/** The folders outside the project that OpenCode sends the model to. See `Scope.cliFolders`. */
export function cliFolders(request: RunRequest): string[] {
  const home = homeOf(request.env);
  const data = request.env.XDG_DATA_HOME || join(home, '.local/share');
  const skills = [join(configHome(request.env), 'opencode'), join(home, '.claude'), join(home, '.agents')];
  return [join(data, 'opencode/tool-output'), ...skills.map((folder) => join(folder, 'skills'))];
}
