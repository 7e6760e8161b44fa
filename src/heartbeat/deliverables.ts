import { existsSync, lstatSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { decodeText, MEBIBYTE, readBytes } from '../store/text-file.ts';
import type { Job } from './job.ts';

const MAX_FILES_LISTED = 200;

/** Changes whenever the file is written. Empty when there is none. */
export function stampOf(path: string): string {
  const stats = existsSync(path) ? statSync(path, { bigint: true }) : undefined;
  return stats ? `${stats.ino}:${stats.size}:${stats.mtimeNs}` : '';
}

/** The plain files in the task's deliverables folder. Links are not followed. */
export function stampDeliverables(job: Job): Map<string, string> {
  const entries = existsSync(job.deliverablesDir)
    ? readdirSync(job.deliverablesDir, { recursive: true, withFileTypes: true })
    : [];
  const paths = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  return new Map(paths.map((path) => [path, stampOf(path)]));
}

/** What the run made, relative to the project. Secrets in its deliverables are masked on the way. */
export function collectFiles(job: Job, before: ReadonlyMap<string, string>, written: readonly string[]): string[] {
  const delivered = [...stampDeliverables(job)]
    .filter(([path, stamp]) => before.get(path) !== stamp)
    .map(([path]) => path);
  for (const path of delivered) maskFile(job, path);
  const inProject = written
    .map((path) => resolve(job.folder, path))
    .filter((path) => lstatSync(path, { throwIfNoEntry: false }));
  const named = [...new Set([...delivered.sort(), ...inProject])].slice(0, MAX_FILES_LISTED);
  return named.map((path) => relative(path.startsWith(job.project.dataDir) ? job.project.dir : job.folder, path));
}

function maskFile(job: Job, path: string): void {
  let text: string;
  try {
    text = decodeText(readBytes(path, 16 * MEBIBYTE) ?? Buffer.alloc(0), path);
  } catch {
    // Only text can be masked without damage.
    return;
  }
  const masked = job.mask(text);
  if (masked !== text) writeFileSync(path, masked);
}
