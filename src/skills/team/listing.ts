// Which of a stranger's files are read. A folder and a git repository are held to the same rules.
import { FileError } from '../../core/errors.ts';
import { MEBIBYTE } from '../../files/text-file.ts';
import { isTeamFile, README_PATH, type Texts } from './layout.ts';

export const MAX_FILE_BYTES = MEBIBYTE;
export const MAX_ENTRIES = 5000;
const MAX_TOTAL_BYTES = 16 * MEBIBYTE;

export interface Listed {
  path: string;
  /** False for a link, a submodule, a pipe and the like. */
  isPlain: boolean;
  size: number;
}

export interface Contents {
  texts: Texts;
  /** Files that look as if they were meant for the team, but have no place in it. */
  ignored: string[];
}

export function tooMany(folder: string): FileError {
  const cause = `holds more than ${MAX_ENTRIES} files or ${MAX_TOTAL_BYTES / MEBIBYTE} MiB, or cannot be listed whole.`;
  return new FileError(folder, cause, "Keep only the team's files in agents/.");
}

/** Refuses links and huge files before anything is read. */
export function chooseFiles<File extends Listed>(
  all: readonly File[],
  folder: string,
): { chosen: File[]; ignored: string[] } {
  const near = all
    .filter(({ path }) => /^(agents(\/|$)|settings\.\w+$)/.test(path) && !path.includes('/.'))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
  for (const { path, isPlain, size } of near) {
    const file = `${folder}/${path}`;
    if (!isPlain) throw new FileError(file, 'is a link or a special file.', 'Put a plain file or folder in its place.');
    if (isTeamFile(path) && size > MAX_FILE_BYTES)
      throw new FileError(file, `is larger than the limit of ${MAX_FILE_BYTES / MEBIBYTE} MiB.`, 'Shorten it.');
  }
  const chosen = near.filter(({ path }) => isTeamFile(path));
  if (near.length > MAX_ENTRIES || chosen.reduce((sum, { size }) => sum + size, 0) > MAX_TOTAL_BYTES)
    throw tooMany(folder);
  const readme = all.filter(({ path, isPlain, size }) => path === README_PATH && isPlain && size <= MAX_FILE_BYTES);
  return { chosen: [...chosen, ...readme], ignored: near.flatMap(({ path }) => (isTeamFile(path) ? [] : path)) };
}
