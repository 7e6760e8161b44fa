// Parsing and validating a file cost far more than looking at it, so an unchanged file gives the same value again.
import type { Stats } from 'node:fs';
import { MEBIBYTE, readBytes, statFile } from '../files/text-file.ts';

const MAX_REMEMBERED = 32 * MEBIBYTE;
/** Two writes within a file system's tick can leave the same times, so until then only the bytes tell them apart. */
const SETTLES_AFTER_MS = 2000;

interface Entry {
  stamp: string;
  size: number;
  /** Kept until the file has settled. */
  bytes?: Buffer;
  kind: unknown;
  value: unknown;
}

const entries = new Map<string, Entry>();
let totalSize = 0;

const stampOf = ({ ino, size, ctimeMs }: Stats): string => `${ino} ${size} ${ctimeMs}`;

function remember(file: string, entry: Entry): void {
  totalSize += entry.size - (entries.get(file)?.size ?? 0);
  entries.set(file, entry);
  if (totalSize <= MAX_REMEMBERED) return;
  for (const [oldest, { size }] of entries) {
    // A file too large to keep beside others would otherwise be parsed again at every read.
    if (oldest === file) continue;
    entries.delete(oldest);
    totalSize -= size;
    if (totalSize <= MAX_REMEMBERED / 2) break;
  }
}

/** Undefined when there is no such file. `kind` stands for what `parse` does. The value is shared: never mutate it. */
export function readRemembered<Value>(
  file: string,
  maxBytes: number,
  kind: unknown,
  parse: (bytes: Buffer) => Value,
): Value | undefined {
  const now = Date.now();
  const stats = statFile(file);
  if (!stats) return undefined;
  const stamp = stampOf(stats);
  const known = entries.get(file);
  if (known && known.kind === kind && known.stamp === stamp && !known.bytes) return known.value as Value;

  const bytes = readBytes(file, maxBytes, stats);
  if (!bytes) return undefined;
  const value = known && known.kind === kind && known.bytes?.equals(bytes) ? (known.value as Value) : parse(bytes);
  const settled = now - stats.ctimeMs > SETTLES_AFTER_MS;
  remember(file, { stamp, size: bytes.length, bytes: settled ? undefined : bytes, kind, value });
  return value;
}
