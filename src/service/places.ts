import { join } from 'node:path';
import type { Environment } from '../files/environment.ts';
import { userFolder } from '../store/user-folder.ts';

/** A link to the copy of aweek that jobs run. */
export function currentCopy(env: Environment): string {
  return join(userFolder(env), 'current');
}
