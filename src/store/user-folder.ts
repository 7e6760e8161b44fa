import { join } from 'node:path';
import type { Environment } from '../files/environment.ts';
import { homeOf } from '../files/home.ts';

/**
 * Where aweek keeps things outside a project. It ignores XDG_DATA_HOME: a terminal, a plugin's hook and a scheduler
 * must all arrive at the same folder.
 */
export function userFolder(env: Environment): string {
  return join(homeOf(env), '.local/share/aweek');
}
