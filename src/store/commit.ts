// All-or-nothing writes. New contents go to temporary files first, so a full disk fails before anything has changed.
// One file then commits by its rename. Several commit by the rename of a commit log that lists their renames, which the
// next writer replays after a crash. The caller holds the write lock.
import {
  accessSync,
  chmodSync,
  closeSync,
  constants,
  fsyncSync,
  lstatSync,
  openSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { AweekError, codeOf, describeError, FileError, ReadError } from '../core/errors.ts';
import { makeFolderIn, removeTree } from '../files/folders.ts';
import { exists, listFolder, MEBIBYTE, readBytes } from '../files/text-file.ts';
import { moveToTrash } from './trash.ts';

const STAGING = '.staging';
export const COMMIT_LOG = join(STAGING, 'journal.json');
const MAX_COMMIT_LOG = 256 * MEBIBYTE;

/** By path under the data folder: the temporary file that replaces it, or null to remove it. */
export type CommitLog = Record<string, string | null>;

let staged = 0;

function stage(dataDir: string, text: string): string {
  const name = join(STAGING, `${process.pid}-${Date.now()}-${staged++}`);
  writeFileSync(join(dataDir, name), text, { mode: 0o600, flush: true });
  return name;
}

function syncFolder(folder: string): void {
  const fd = openSync(folder, 'r');
  try {
    fsyncSync(fd);
  } finally {
    closeSync(fd);
  }
}

/** Gives one of aweek's folders its permissions back if it has lost them. Throws if it is another user's. */
function unlock(folder: string): void {
  try {
    accessSync(folder, constants.R_OK | constants.W_OK | constants.X_OK);
  } catch (error) {
    if (codeOf(error) !== 'EACCES') throw error;
    chmodSync(folder, 0o700);
  }
}

/** Makes sure that one rename or unlink can replace or remove the path. Returns what is there now. */
function clearWay(dataDir: string, path: string, removing: boolean): 'folder' | 'file' | undefined {
  const target = join(dataDir, path);
  if (!exists(dirname(target))) {
    if (removing) return undefined;
    makeFolderIn(dataDir, dirname(path));
  }
  unlock(dirname(target));
  const stats = lstatSync(target, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats && 'file';
  // A folder that moves to another parent is itself written to.
  unlock(target);
  return 'folder';
}

/** Any part of the log may have been applied before, and applying it again changes nothing. */
function replay(dataDir: string, commitLog: CommitLog): void {
  const entries = Object.entries(commitLog);
  const landed = ([, temporary]: [string, string | null]): boolean =>
    temporary !== null && !exists(join(dataDir, temporary));
  for (const [index, [path, temporary]] of entries.entries()) {
    if (landed([path, temporary])) continue;
    // A folder that this commit has begun to fill again was removed already.
    if (temporary === null && entries.slice(index).some((later) => later[0].startsWith(`${path}/`) && landed(later)))
      continue;
    const target = join(dataDir, path);
    const found = clearWay(dataDir, path, temporary === null);
    if (found === 'folder') moveToTrash(dataDir, target);
    if (temporary !== null) renameSync(join(dataDir, temporary), target);
    else if (found === 'file') rmSync(target);
  }
  for (const folder of new Set(entries.map(([path]) => dirname(join(dataDir, path)))))
    if (exists(folder)) syncFolder(folder);
}

function isCommitLog(value: unknown): value is CommitLog {
  const isTemporary = (name: unknown): boolean => name === null || String(name).startsWith(`${STAGING}/`);
  return typeof value === 'object' && value !== null && Object.values(value).every(isTemporary);
}

/** The commit that a crash left half applied, if any; or why that cannot be known. */
export function readUnfinished(dataDir: string): CommitLog | FileError | undefined {
  const file = join(dataDir, COMMIT_LOG);
  try {
    const bytes = exists(file) ? readBytes(file, MAX_COMMIT_LOG) : undefined;
    const commitLog: unknown = bytes && JSON.parse(bytes.toString());
    if (commitLog === undefined || isCommitLog(commitLog)) return commitLog;
  } catch (error) {
    if (error instanceof ReadError) return error;
  }
  const hint = 'Move it away. That drops the rest of one change that a crash cut short, so then run `aweek doctor`.';
  return new FileError(file, 'is damaged.', hint);
}

/** The log stays until all of it is applied, so that no failure on the way can lose a part. */
function finish(dataDir: string, commitLog: CommitLog): void {
  try {
    replay(dataDir, commitLog);
    rmSync(join(dataDir, COMMIT_LOG));
  } catch (error) {
    const { code, message, hint } = describeError(error);
    throw new AweekError(code, `A change is stored, but cannot be put in place yet: ${message}`, hint);
  }
}

function dropTemporaries(dataDir: string, names: readonly (string | null)[]): void {
  for (const name of names) if (name !== null) removeTree(join(dataDir, name));
}

/** Finishes a commit that was cut short, and drops the temporary files of one that never happened. */
export function recover(dataDir: string): void {
  const leftovers = listFolder(join(dataDir, STAGING)).map((name) => join(STAGING, name));
  const unfinished = leftovers.includes(COMMIT_LOG) ? readUnfinished(dataDir) : undefined;
  if (unfinished instanceof FileError) throw unfinished;
  if (unfinished) finish(dataDir, unfinished);
  dropTemporaries(dataDir, leftovers);
}

/** `changes` holds each path's new text, or null to remove that file or folder. The data folder is never made here. */
export function commit(dataDir: string, changes: ReadonlyMap<string, string | null>): void {
  if (changes.size === 0) return;
  const commitLog: CommitLog = {};
  try {
    makeFolderIn(dataDir, STAGING);
    for (const [path, text] of changes) {
      // What would stop the commit halfway is met now, while it can still be refused whole.
      if (clearWay(dataDir, path, text === null) === 'folder' && text !== null)
        throw new FileError(join(dataDir, path), 'is a folder, where aweek keeps a file.');
      commitLog[path] = text === null ? null : stage(dataDir, text);
    }
    if (changes.size === 1) replay(dataDir, commitLog);
    else renameSync(join(dataDir, stage(dataDir, JSON.stringify(commitLog))), join(dataDir, COMMIT_LOG));
  } catch (error) {
    dropTemporaries(dataDir, Object.values(commitLog));
    throw error;
  }
  if (changes.size === 1) return;
  syncFolder(join(dataDir, STAGING));
  finish(dataDir, commitLog);
}
