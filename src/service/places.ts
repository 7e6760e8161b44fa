import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../files/environment.ts';
import { type Lock, waitForLock } from '../store/locks.ts';
import { userFolder } from '../store/user-folder.ts';

/** A link to the copy of aweek that jobs run. */
export function currentCopy(env: Environment): string {
  return join(userFolder(env), 'current');
}

/** For what all of this user's projects share. */
export function lockForUser(env: Environment, name: string): Promise<Lock> {
  mkdirSync(userFolder(env), { recursive: true, mode: 0o700 });
  return waitForLock(join(userFolder(env), `${name}.lock`));
}
