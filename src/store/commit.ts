// All-or-nothing writes. New contents go to temporary files first, so a full disk fails before anything has changed.
// One file then commits by its rename. Several commit by the rename of a commit log that lists their renames, which the
// next writer replays after a crash. The caller holds the write lock.
import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';

const STAGING = '.staging';
const COMMIT_LOG = join(STAGING, 'journal.json');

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

function replay(dataDir: string, commitLog: CommitLog): void {
  const folders = new Set<string>();
  for (const [path, temporary] of Object.entries(commitLog)) {
    const target = join(dataDir, path);
    if (temporary === null) rmSync(target, { recursive: true, force: true });
    else if (existsSync(join(dataDir, temporary))) renameSync(join(dataDir, temporary), target);
    folders.add(dirname(target));
  }
  for (const folder of folders) if (existsSync(folder)) syncFolder(folder);
}

/** The commit that a crash left half applied, if any. */
export function readUnfinished(dataDir: string): CommitLog | undefined {
  try {
    return JSON.parse(readFileSync(join(dataDir, COMMIT_LOG), 'utf8')) as CommitLog;
  } catch {
    return undefined;
  }
}

/** Finishes a commit that was cut short, and drops the temporary files of one that never happened. */
export function recover(dataDir: string): void {
  const staging = join(dataDir, STAGING);
  const leftovers = existsSync(staging) ? readdirSync(staging) : [];
  if (leftovers.length > 0) replay(dataDir, readUnfinished(dataDir) ?? {});
  for (const name of leftovers) rmSync(join(staging, name), { force: true });
}

/** `changes` holds each path's new text, or null to remove that file or folder. */
export function commit(dataDir: string, changes: ReadonlyMap<string, string | null>): void {
  if (changes.size === 0) return;
  const commitLog: CommitLog = {};
  try {
    mkdirSync(join(dataDir, STAGING), { recursive: true, mode: 0o700 });
    for (const [path, text] of changes) {
      if (text !== null) mkdirSync(dirname(join(dataDir, path)), { recursive: true, mode: 0o700 });
      commitLog[path] = text === null ? null : stage(dataDir, text);
    }
    if (changes.size === 1) replay(dataDir, commitLog);
    else {
      renameSync(join(dataDir, stage(dataDir, JSON.stringify(commitLog))), join(dataDir, COMMIT_LOG));
      syncFolder(join(dataDir, STAGING));
    }
  } finally {
    recover(dataDir);
  }
}
