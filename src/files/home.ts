import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Environment } from './environment.ts';

/** An empty variable counts as unset. */
export function homeOf(env: Environment): string {
  return env.HOME || homedir();
}

export function configHome(env: Environment): string {
  return env.XDG_CONFIG_HOME || join(homeOf(env), '.config');
}

export function cacheHome(env: Environment): string {
  return env.XDG_CACHE_HOME || join(homeOf(env), '.cache');
}
