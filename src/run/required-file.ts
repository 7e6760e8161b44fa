// What counts as work in a file or folder that a task must produce.
import { readFileSync, type Stats, statSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../files/ids.ts';
import { stampOf } from '../files/stamp.ts';
import { walk } from '../files/walk.ts';

/** Only a small file is read to see whether it holds just white space. */
const BLANK_BELOW = 4096;

/** A file that cannot be read is judged by its size. */
function holdsWork(path: string, stats: Stats): boolean {
  try {
    return stats.isFile() && (stats.size >= BLANK_BELOW || readFileSync(path, 'utf8').trim() !== '');
  } catch {
    return stats.size > 0;
  }
}

function workIn(folder: string): string[] {
  return walk(folder).entries.flatMap(({ path, stats }) =>
    holdsWork(join(folder, path), stats) ? join(folder, path) : [],
  );
}

/** A folder's own stamp would miss a file that is rewritten, and count an empty one that is added. */
export function stampOfWork(path: string): string {
  const stamp = stampOf(path);
  return stamp && statSync(path).isDirectory() ? digest(workIn(path).map(stampOf).join()) : stamp;
}

/** A name that ends in a slash asks for a folder. Either kind must hold something. */
export function flawOfContent(name: string, path: string): string | undefined {
  if (name.endsWith('/')) return workIn(path).length > 0 ? undefined : `${name} is not a folder with anything in it.`;
  const stats = statSync(path);
  if (stats.isDirectory()) return `${name} is a folder, not a file. To ask for a folder, the task must name ${name}/.`;
  return holdsWork(path, stats) ? undefined : `${name} is empty.`;
}
