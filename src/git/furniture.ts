// A worktree's furniture is what aweek put there to make it ready, such as the output of `worktreeSetup`. It is no part
// of the task's work. Its list lies beside the worktree, where no agent can write, and says that the worktree is ready.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { exists } from '../files/text-file.ts';
import { entriesOf } from './git.ts';

const furnitureFile = (path: string): string => `${path}.ready`;

export const isFurnished = (path: string): boolean => exists(furnitureFile(path));
export const noteFurniture = (path: string, files: string[]): void =>
  writeFileSync(furnitureFile(path), files.join('\0'));

/** How a worktree was before it was furnished. It lies there only while that is under way, or after a kill. */
export const beforeFurnishingFile = (path: string): string => `${path}.before`;

export function forgetFurniture(path: string): void {
  for (const file of [furnitureFile(path), beforeFurnishingFile(path)]) rmSync(file, { force: true });
}

/** A folder that git ignores is one entry, with a final slash. */
export function furnitureOf(path: string): string[] {
  return isFurnished(path) ? entriesOf(readFileSync(furnitureFile(path), 'utf8')) : [];
}

/** Tells whether a path is one of the entries, or lies in one. */
export function amongEntries(entries: readonly string[]): (path: string) => boolean {
  const [all, folders] = [new Set(entries), entries.filter((entry) => entry.endsWith('/'))];
  return (path) => all.has(path) || folders.some((folder) => path.startsWith(folder));
}
