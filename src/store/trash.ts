// A commit removes a folder by moving it here, which is quick and does not depend on what the folder holds.
import { renameSync } from 'node:fs';
import { basename, join } from 'node:path';
import { makeFolderIn, removeTree } from '../files/folders.ts';
import { randomSuffix } from '../files/ids.ts';
import { listFolder } from '../files/text-file.ts';

export const TRASH = '.trash';

/** What this process has moved and not yet deleted. */
const moved: string[] = [];

export function moveToTrash(dataDir: string, path: string): void {
  makeFolderIn(dataDir, TRASH);
  const place = join(dataDir, TRASH, `${basename(path)}-${randomSuffix()}`);
  renameSync(path, place);
  moved.push(place);
}

export function listTrash(dataDir: string): string[] {
  return listFolder(join(dataDir, TRASH)).map((name) => join(dataDir, TRASH, name));
}

/** Call it once the write lock is released, since a large folder takes long. Doctor names whatever is left. */
export function emptyTrash(): void {
  for (const path of moved.splice(0)) removeTree(path);
}
