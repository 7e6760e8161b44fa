import { cpSync, lstatSync, mkdirSync, readdirSync, renameSync } from 'node:fs';
import { relative } from 'node:path';
import { removeTree } from '../files/folders.ts';
import { exists } from '../files/text-file.ts';
import type { Files } from './files.ts';
import { TRASH } from './trash.ts';

/** No agent may read a folder of the data folder whose name begins with this. */
const PREFIX = 'backup-';

/** A pipe or a socket holds no data, and would fail the copy. */
function holdsData(path: string): boolean {
  const stats = lstatSync(path);
  return stats.isFile() || stats.isDirectory() || stats.isSymbolicLink();
}

/**
 * Copies the data folder to `backup-<label>` inside it, where git ignores it and no agent can read its secrets. The
 * backup appears whole or not at all, and replaces no other. The caller holds the write lock.
 */
export function backUp(files: Files, label: string, leftOut?: RegExp): string {
  const first = files.path(PREFIX + label);
  const draft = `${first}.new`;
  removeTree(draft);
  const names = readdirSync(files.dataDir).filter(
    (name) => !name.startsWith(PREFIX) && name !== '.locks' && name !== TRASH,
  );
  let backup = first;
  for (let number = 2; exists(backup); number++) backup = `${first}-${number}`;
  try {
    mkdirSync(draft, { mode: 0o700 });
    for (const name of names)
      cpSync(files.path(name), `${draft}/${name}`, {
        recursive: true,
        preserveTimestamps: true,
        verbatimSymlinks: true,
        filter: (path) => !leftOut?.test(relative(files.dataDir, path)) && holdsData(path),
      });
    renameSync(draft, backup);
  } finally {
    removeTree(draft);
  }
  return backup;
}
