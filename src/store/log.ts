import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { MEBIBYTE } from '../files/text-file.ts';
import type { Files } from './files.ts';
import { loadMask } from './secrets.ts';

export const LOG = 'heartbeat/faults.log';

/** Notes a fault that has no terminal to go to. Two files of 1 MiB are kept. */
export function log(files: Files, env: Record<string, string | undefined>, message: string): void {
  const file = files.path(LOG);
  try {
    if (!statSync(files.path('heartbeat'), { throwIfNoEntry: false }))
      mkdirSync(files.path('heartbeat'), { mode: 0o700 });
    if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MEBIBYTE) renameSync(file, `${file}.1`);
    appendFileSync(file, `${new Date().toISOString()} ${loadMask(files, env)(message)}\n`, { mode: 0o600 });
  } catch {
    // The fault may be the disk itself, and then there is nowhere left to note it.
  }
}
