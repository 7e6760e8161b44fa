import { statSync } from 'node:fs';

/** Changes whenever the file is written. Empty when there is none. */
export function stampOf(path: string): string {
  try {
    const { ino, size, mtimeNs } = statSync(path, { bigint: true });
    return `${ino}:${size}:${mtimeNs}`;
  } catch {
    return '';
  }
}
