// Linux can guard only a path that exists. So while a command runs, a guarded name that is missing from the working
// folder is taken by a placeholder. Git is told to ignore it, and the last command to end removes it.
import { chmodSync, closeSync, mkdirSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { tryLock } from 'fs-native-extensions';
import { codeOf } from '../../core/errors.ts';
import { removeTree } from '../../files/folders.ts';
import { listFolder } from '../../files/text-file.ts';
import { statsOf } from '../../files/walk.ts';
import { parseObject } from '../output.ts';
import { setExcluded } from './excluded.ts';

export interface Placeholders {
  folder: string;
  /** A name with a `text` becomes a file that holds it. The others become folders, and their `litter` goes with them. */
  names: { name: string; text?: string; litter?: readonly string[] }[];
  /** Shared by every command in the folder, in any process, and taken alone to remove the placeholders. */
  lockFile: string;
  /** The repository's `info/exclude`, and the folder's path inside the repository. */
  git?: { excludeFile: string; prefix: string };
}

/** The sticky bit tells a placeholder from a folder of the owner's. */
const MARKED = 0o1755;
const LOCK_TIMEOUT_MS = 10_000;

function isPlaceholder(path: string, text: string | undefined): boolean {
  const stats = statsOf(path);
  if (text === undefined) return stats?.isDirectory() === true && (stats.mode & 0o1002) === 0o1000;
  return stats?.isFile() === true && stats.size === Buffer.byteLength(text) && readFileSync(path, 'utf8') === text;
}

/** The names at which the owner has no file or folder of their own. */
export function freeNames({ folder, names }: Placeholders): Placeholders['names'] {
  return names.filter(({ name, text }) => !statsOf(join(folder, name)) || isPlaceholder(join(folder, name), text));
}

/** Done well before the first command too, since a git that has begun does not look again at what it should ignore. */
export function hideFromGit(placeholders: Placeholders, id: string): void {
  const { git, lockFile } = placeholders;
  // This tells `clearAbandoned` what to look for.
  writeFileSync(lockFile, JSON.stringify(placeholders), { mode: 0o600 });
  const paths = freeNames(placeholders).map(({ name }) => `${git?.prefix}${name}`);
  if (git) setExcluded(git.excludeFile, id, paths);
}

/**
 * Creates the missing placeholders. The returned function releases them, waiting up to `waitMs` for a dying command.
 */
export async function holdPlaceholders(
  placeholders: Placeholders,
  id: string,
): Promise<(waitMs: number) => Promise<void>> {
  const { folder, lockFile } = placeholders;
  const fd = openSync(lockFile, 'a+', 0o600);
  const release = (waitMs: number): Promise<void> => {
    closeSync(fd);
    return removeOnceUnused(placeholders, waitMs);
  };
  try {
    for (const began = performance.now(); !tryLock(fd, { shared: true }); await pause(5))
      if (performance.now() - began > LOCK_TIMEOUT_MS) throw new Error(`Another process keeps ${lockFile} locked.`);
    hideFromGit(placeholders, id);
    for (const { name, text } of freeNames(placeholders)) make(join(folder, name), text);
  } catch (error) {
    await release(0);
    throw error;
  }
  return release;
}

function make(path: string, text: string | undefined): void {
  try {
    if (text === undefined) mkdirSync(path, MARKED);
    else writeFileSync(path, text, { flag: 'wx' });
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  }
}

/** False while a command needs them: to remove one would take its guard away. */
function removeUnused({ folder, names, lockFile }: Placeholders): boolean {
  if (!statsOf(lockFile)) return true;
  const fd = openSync(lockFile, 'a');
  try {
    if (!tryLock(fd)) return false;
    for (const { name, text, litter = [] } of names) {
      const path = join(folder, name);
      if (!isPlaceholder(path, text)) continue;
      const isOwners = text === undefined && listFolder(path).some((entry) => !litter.includes(entry));
      if (isOwners) chmodSync(path, MARKED & 0o777);
      else removeTree(path);
    }
    return true;
  } finally {
    closeSync(fd);
  }
}

async function removeOnceUnused(placeholders: Placeholders, waitMs: number): Promise<void> {
  for (const began = performance.now(); !removeUnused(placeholders) && performance.now() - began < waitMs; )
    await pause(20);
}

/**
 * For a sandbox that has ended. Waits up to `waitMs` for dying commands, and leaves placeholders that are still in use.
 */
export async function clearPlaceholders(placeholders: Placeholders, id: string, waitMs = 0): Promise<void> {
  await removeOnceUnused(placeholders, waitMs);
  if (placeholders.git) setExcluded(placeholders.git.excludeFile, id, []);
}

/** Clears what was left when every process of a run died at once, as in a power cut. */
export async function clearAbandoned(lockFile: string): Promise<void> {
  const noted = parseObject<Placeholders>(readFileSync(lockFile, 'utf8'));
  // In a copy of a project, the note is about the original's folder.
  if (noted?.lockFile !== lockFile) return;
  await clearPlaceholders(noted, '');
  if (!statsOf(noted.folder)) rmSync(lockFile, { force: true });
}
