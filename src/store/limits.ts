// The most that aweek reads of each kind of file in the data folder, and so the most that it writes.
import { FileError } from '../core/errors.ts';
import { MEBIBYTE } from '../files/text-file.ts';

/** In MiB. The first match counts, and any other file has 1. */
const LIMITS: [path: RegExp, mebibytes: number][] = [
  [/^(agents\/[^/]+\/artifacts\/|channels\/slack\/config\.json$)/, 1],
  // A transcript is read a window at a time.
  [/^agents\/[^/]+\/transcripts\//, Number.POSITIVE_INFINITY],
  [/^agents\/[^/]+\/cache\/search/, 256],
  [/\.json$/, 64],
  [/^(agents\/[^/]+\/)?(memory|reviews)\//, 16],
];

/** In bytes, by path under the data folder. */
export function sizeLimitOf(path: string): number {
  return (LIMITS.find(([kind]) => kind.test(path))?.[1] ?? 1) * MEBIBYTE;
}

/** A write that was refused, because the file could not have been read again. */
export class FileFull extends FileError {
  override readonly code = 'EFILE_FULL';

  constructor(file: string, limit: number) {
    super(
      file,
      `would pass its limit of ${limit / MEBIBYTE} MiB.`,
      'Add less, or first remove some of what it holds. Nothing was written.',
    );
  }
}
