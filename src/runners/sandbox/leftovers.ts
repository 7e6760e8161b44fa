// What sandboxes keep between runs.
import { join } from 'node:path';
import type { Environment } from '../../files/environment.ts';
import { cacheHome } from '../../files/home.ts';
import { digest } from '../../files/ids.ts';
import { listFolder } from '../../files/text-file.ts';

/** Where a project keeps the locks on its working folders' placeholders. */
export const LOCKS = '.aweek/.locks';
export const LOCK_PREFIX = 'sandbox-';

export function sandboxCaches(projectDir: string, env: Environment): string {
  return join(cacheHome(env), 'aweek/sandbox', digest(projectDir));
}

/** Removes the placeholders of sandboxes that died with no process left to do it. Those in use stay. */
export async function clearSandboxLeftovers(projectDir: string): Promise<void> {
  for (const name of listFolder(join(projectDir, LOCKS)).filter((each) => each.startsWith(LOCK_PREFIX))) {
    const { clearAbandoned } = await import('../../process/sandbox/placeholders.ts');
    await clearAbandoned(join(projectDir, LOCKS, name));
  }
}
