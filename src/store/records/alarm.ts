// The instant at which the sleeper, or `aweek heartbeat --watch`, ticks next. The sleeper loads no other record.
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeFolderIn } from '../../files/folders.ts';

const alarmFile = (projectDir: string): string => join(projectDir, '.aweek/heartbeat/alarm');

export function readAlarm(projectDir: string): number | undefined {
  try {
    return Date.parse(readFileSync(alarmFile(projectDir), 'utf8').trim()) || undefined;
  } catch {
    return undefined;
  }
}

/** The caller holds the write lock. A lost alarm only delays work until the next tick, so it is not synced. */
export function setAlarm(projectDir: string, at: number | undefined): void {
  const file = alarmFile(projectDir);
  if (at === readAlarm(projectDir)) return;
  if (at === undefined) {
    rmSync(file, { force: true });
    return;
  }
  makeFolderIn(join(projectDir, '.aweek'), 'heartbeat');
  writeFileSync(`${file}.new`, `${new Date(at).toISOString()}\n`, { mode: 0o600 });
  renameSync(`${file}.new`, file);
}
