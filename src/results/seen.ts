// Which head of a change the owner was last shown. It is noted outside the project, so that looking changes nothing.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readTextFile } from '../files/text-file.ts';
import { type Repository, stateFolder } from '../git/locate.ts';

const fileOf = (repository: Repository, taskId: string): string => join(stateFolder(repository, 'seen'), taskId);

/** The two ends of the diff. */
interface Seen {
  head: string;
  fork?: string;
}

export function lastSeen(repository: Repository, taskId: string): Seen | undefined {
  const [head, fork] = readTextFile(fileOf(repository, taskId))?.split(' ') ?? [];
  return head ? { head, fork } : undefined;
}

export function noteSeen(repository: Repository, taskId: string, { head, fork }: Required<Seen>): void {
  const file = fileOf(repository, taskId);
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(file, `${head} ${fork}`);
  } catch {
    // The owner can still name the head when they accept it.
  }
}

export const forgetSeen = (repository: Repository, taskId: string): void =>
  rmSync(fileOf(repository, taskId), { force: true });
