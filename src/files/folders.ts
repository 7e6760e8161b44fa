import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../core/errors.ts';

const REMOVAL_TIMEOUT_MS = 120_000;
/** Only folders change their mode, since a file may be a hard link to one outside. `find` follows no link. */
const UNLOCK_AND_REMOVE = 'find "$0" -type d ! -perm -700 -exec chmod u+rwx {} \\; ; rm -rf "$0"';

/** Makes `base/folder`, private to its owner. Throws ENOENT when `base` is gone, where a recursive mkdir would bring it back. */
export function makeFolderIn(base: string, folder: string): void {
  let path = base;
  for (const name of folder.split('/').filter((each) => each !== '' && each !== '.')) {
    path = join(path, name);
    try {
      mkdirSync(path, { mode: 0o700 });
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
    }
  }
}

/**
 * Removes all that it can of a tree that an agent may have made, with read-only folders or paths too long to name.
 * False if something is left, such as another user's files. `path` is absolute.
 */
export function removeTree(path: string): boolean {
  try {
    rmSync(path, { recursive: true, force: true });
    return true;
  } catch {
    const { spawnSync } = process.getBuiltinModule('node:child_process');
    const env = { PATH: `/usr/bin:/bin:${process.env.PATH ?? ''}` };
    const options = { env, stdio: 'ignore', timeout: REMOVAL_TIMEOUT_MS } as const;
    return spawnSync('/bin/sh', ['-c', UNLOCK_AND_REMOVE, path], options).status === 0;
  }
}
