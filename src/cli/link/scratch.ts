// A private folder for files on their way across a link. It goes when the process ends.
import { closeSync, mkdirSync, mkdtempSync, openSync, readSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const PIECE_BYTES = 4 * 1024 * 1024;

let folder: string | undefined;

export function clearScratch(): void {
  if (folder) rmSync(folder, { recursive: true, force: true });
}

export function scratchPath(name: string): string {
  if (!folder) {
    folder = mkdtempSync(join(tmpdir(), 'aweek-link-'));
    process.on('exit', clearScratch);
  }
  const path = join(folder, join('/', name));
  mkdirSync(dirname(path), { recursive: true });
  return path;
}

/** Empty at the file's end. */
export function pieceOf(file: string, offset: number): Buffer {
  const [fd, buffer] = [openSync(file, 'r'), Buffer.allocUnsafe(PIECE_BYTES)];
  try {
    return buffer.subarray(0, readSync(fd, buffer, 0, PIECE_BYTES, offset));
  } finally {
    closeSync(fd);
  }
}
