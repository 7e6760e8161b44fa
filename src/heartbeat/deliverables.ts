import { existsSync, lstatSync, readdirSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { randomSuffix } from '../store/ids.ts';
import { runsOfTask } from '../store/runs.ts';
import type { Mask } from '../store/secrets.ts';
import { decodeText, MEBIBYTE, readBytes } from '../store/text-file.ts';
import { type Job, transcribe } from './job.ts';

const MAX_FILES_LISTED = 200;

/** Changes whenever the file is written. Empty when there is none. */
export function stampOf(path: string): string {
  const stats = existsSync(path) ? statSync(path, { bigint: true }) : undefined;
  return stats ? `${stats.ino}:${stats.size}:${stats.mtimeNs}` : '';
}

/** Links are not followed. */
function plainFilesIn(folder: string): string[] {
  const entries = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
}

/** How the deliverables look that earlier runs have on record. What a crashed run left counts as the next run's. */
export function stampDeliverables({ project, task }: Job): Map<string, string> {
  const paths = runsOfTask(project, task).flatMap(({ files = [] }) => files.map((file) => resolve(project.dir, file)));
  return new Map(paths.map((path) => [path, stampOf(path)]));
}

/** What the run made, relative to the project. Secrets in its deliverables are masked on the way. */
export function collectFiles(job: Job, before: ReadonlyMap<string, string>, written: readonly string[]): string[] {
  const altered = maskDeliverables(job.deliverablesDir, job.mask);
  if (altered.length > 0) {
    const mend = 'If a value in a .env is no secret, end its line with " # public".';
    transcribe(job, 'note', `A secret was masked in ${altered.join(', ')}. ${mend}`);
  }
  const delivered = plainFilesIn(job.deliverablesDir).filter((path) => before.get(path) !== stampOf(path));
  const inProject = written
    .map((path) => resolve(job.folder, path))
    .filter((path) => lstatSync(path, { throwIfNoEntry: false }));
  const named = [...new Set([...delivered.sort(), ...inProject])].slice(0, MAX_FILES_LISTED);
  return named.map((path) => relative(path.startsWith(job.project.dataDir) ? job.project.dir : job.folder, path));
}

/** Returns the names of the files whose text it altered. */
export function maskDeliverables(folder: string, mask: Mask): string[] {
  return plainFilesIn(folder).flatMap((path) => (maskText(path, mask) ? relative(folder, path) : []));
}

/** Only for a task that has ended: until then its check and its conversation go by the names that it gave. */
export function maskNames(folder: string, mask: Mask): void {
  for (const entry of existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : []) {
    if (entry.isDirectory()) maskNames(join(folder, entry.name), mask);
    const name = mask(entry.name);
    if (name === entry.name) continue;
    const free = existsSync(join(folder, name)) ? `${randomSuffix()}-${name}` : name;
    renameSync(join(folder, entry.name), join(folder, free));
  }
}

function maskText(path: string, mask: Mask): boolean {
  let text: string;
  try {
    text = decodeText(readBytes(path, 16 * MEBIBYTE) ?? Buffer.alloc(0), path);
  } catch {
    // Only text can be masked without damage.
    return false;
  }
  const masked = mask(text);
  if (masked === text) return false;
  // Replaced rather than rewritten, since it may be read-only and the disk may be full.
  const temporary = join(dirname(path), `.masked-${randomSuffix()}`);
  writeFileSync(temporary, masked, { mode: statSync(path).mode });
  renameSync(temporary, path);
  return true;
}
