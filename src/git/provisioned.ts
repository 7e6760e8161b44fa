// The files that aweek put into a worktree to make it ready, such as the output of `worktreeSetup`. They are not part
// of the task's work. Their list is kept beside the worktree, where no agent can write, and marks it as ready.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { exists } from '../files/text-file.ts';
import { entriesOf } from './git.ts';

const readyFile = (path: string): string => `${path}.ready`;

export const isProvisioned = (path: string): boolean => exists(readyFile(path));
export const recordProvisionedFiles = (path: string, files: string[]): void =>
  writeFileSync(readyFile(path), files.join('\0'));

/** Records a worktree's state before provisioning. It exists only while that is under way, or after a kill. */
export const beforeProvisioningFile = (path: string): string => `${path}.before`;

export function forgetProvisioning(path: string): void {
  for (const file of [readyFile(path), beforeProvisioningFile(path)]) rmSync(file, { force: true });
}

/** A folder that git ignores is one entry, with a final slash. */
export function provisionedFiles(path: string): string[] {
  return isProvisioned(path) ? entriesOf(readFileSync(readyFile(path), 'utf8')) : [];
}

/** Tells whether a path is one of the entries, or lies in one. */
export function amongEntries(entries: readonly string[]): (path: string) => boolean {
  const [all, folders] = [new Set(entries), entries.filter((entry) => entry.endsWith('/'))];
  return (path) => all.has(path) || folders.some((folder) => path.startsWith(folder));
}
