// The files that a task made, apart from those in its change. An agent wrote them, so no link is followed.
import { closeSync, constants, openSync, readSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import type { Task } from '../core/task/task.ts';
import { isRealFolder, statsOf, walk } from '../files/walk.ts';
import type { Files } from '../store/files.ts';
import { deliverablesDir } from '../store/records/agents.ts';
import { runsOfTask } from '../store/records/runs.ts';

export const MAX_FILES = 200;

export interface ResultFile {
  /** Relative to the project, as a run's `files` name it. */
  path: string;
  /** Inside the task's deliverables folder, or else the same as `path`. */
  name: string;
  size: number;
  /** False for a file that it wrote in the project itself. */
  isDeliverable: boolean;
}

/** The plain files below a folder in `.aweek/`, without hidden ones. */
export function filesUnder(files: Files, folder: string, isDeliverable = true): ResultFile[] {
  const { entries } = walk(files.dataDir, relative(files.dataDir, folder), {
    skip: (name) => isDeliverable && name.startsWith('.'),
  });
  return entries
    .filter(({ stats }) => stats.isFile())
    .map(({ path, stats }) => {
      const file = join(files.dataDir, path);
      return { path: relative(files.dir, file), name: relative(folder, file), size: stats.size, isDeliverable };
    });
}

/** Its deliverables, and what its file tools wrote in the project if it had no worktree. */
export function resultFiles(files: Files, task: Task): ResultFile[] {
  const written = runsOfTask(files, task).flatMap((run) => (run.worktree ? [] : (run.files ?? [])));
  const inProject = [...new Set(written)].flatMap((path): ResultFile[] => {
    const isOwners = !/^(\.aweek|\.\.)\//.test(path) && isRealFolder(files.dir, dirname(path).replace(/^\.$/, ''));
    const stats = isOwners ? statsOf(join(files.dir, path)) : undefined;
    return stats?.isFile() ? [{ path, name: path, size: stats.size, isDeliverable: false }] : [];
  });
  return [...filesUnder(files, deliverablesDir(files, task.agent, task.id)), ...inProject];
}

/** Its first bytes. Undefined if it cannot be read. */
export function bytesOf(files: Files, { path, size }: ResultFile, maxBytes: number): Buffer | undefined {
  try {
    const fd = openSync(join(files.dir, path), constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    try {
      const bytes = Buffer.alloc(Math.min(size, maxBytes));
      return bytes.subarray(0, readSync(fd, bytes));
    } finally {
      closeSync(fd);
    }
  } catch {
    return undefined;
  }
}

/** Undefined unless it is text. A longer one is cut between lines, since half a secret would slip past the mask. */
export function textOf(
  files: Files,
  file: ResultFile,
  maxBytes: number,
): { text: string; truncated: boolean } | undefined {
  const bytes = bytesOf(files, file, maxBytes);
  if (!bytes || bytes.includes(0) || bytes.subarray(0, 5).toString() === '%PDF-') return undefined;
  const text = new TextDecoder().decode(bytes);
  if (file.size <= maxBytes) return { text, truncated: false };
  return { text: text.slice(0, text.lastIndexOf('\n') + 1) || `${text}…`, truncated: true };
}
