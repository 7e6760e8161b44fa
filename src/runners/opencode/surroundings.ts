// What both versions of OpenCode need from the machine around them.
import { join } from 'node:path';
import type { Environment } from '../../files/environment.ts';
import { configHome, homeOf } from '../../files/home.ts';
import { parseObject } from '../../process/output.ts';
import type { TurnRequest } from '../runner.ts';

/** The configuration that the owner gave through the environment, which a run's own is laid over. */
export function inheritedConfig(env: Environment): Record<string, object | undefined> {
  return parseObject(env.OPENCODE_CONFIG_CONTENT?.trim() ?? '') ?? {};
}

/** A proxy could not reach aweek's gate, which listens on this machine's loopback. */
export function proxyExceptions(env: Environment): Environment {
  const hosts = [env.no_proxy || env.NO_PROXY, '127.0.0.1'].filter(Boolean).join(',');
  const proxied = Object.keys(env).some((name) => /^(http|all)_proxy$/i.test(name) && env[name]);
  return proxied ? { no_proxy: hosts, NO_PROXY: hosts } : {};
}

/** The folders outside the project that OpenCode sends the model to. See `Scope.cliFolders`. */
export function cliFolders({ env }: TurnRequest): string[] {
  const home = homeOf(env);
  const data = join(env.XDG_DATA_HOME || join(home, '.local/share'), 'opencode');
  const skills = [join(configHome(env), 'opencode'), join(home, '.claude'), join(home, '.agents')];
  return [join(data, 'tool-output'), join(data, 'shell'), ...skills.map((folder) => join(folder, 'skills'))];
}
