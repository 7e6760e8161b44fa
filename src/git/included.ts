// The owner's ignored files that a worktree needs, as .worktreeinclude names them in gitignore's syntax.
import { constants, copyFileSync, mkdirSync, readlinkSync, realpathSync, symlinkSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { FileError } from '../core/errors.ts';
import { decodeText, MEBIBYTE, readBytes, statFile } from '../files/text-file.ts';
import { statsOf } from '../files/walk.ts';
import { type Checkout, gitIn } from './commits.ts';
import { askGit, entriesOf } from './git.ts';

const LIST = '.worktreeinclude';
/** A line such as `.env` would also match every agent's secrets. */
const AWEEKS_OWN = /(^|\/)\.aweek\//;

/** The files to copy, from the repository's top. `inside` is the project's place below that. */
export async function includedFiles(top: Checkout, inside: string): Promise<string[]> {
  const lists = [...new Set([join(top.projectDir, LIST), join(top.projectDir, inside, LIST)])];
  if (!lists.some(namesAnything)) return [];
  const named = await gitIn(top, 'ls-files', '-z', '--others', '--ignored', `--exclude-per-directory=${LIST}`);
  return ignoredAmong(
    top,
    entriesOf(named).filter((path) => !AWEEKS_OWN.test(path) && !path.endsWith('/')),
  );
}

/** Git would take a list in another encoding, or with CR alone as its line end, for one that names nothing. */
function namesAnything(list: string): boolean {
  const text = decodeText(readBytes(list, MEBIBYTE) ?? Buffer.alloc(0), list);
  if (text.includes('\0')) throw new FileError(list, 'is not UTF-8 text.', 'Save it as UTF-8.');
  if (text.includes('\r') && !text.includes('\n'))
    throw new FileError(list, 'ends its lines with CR alone, which git does not read.', 'Save it with LF or CRLF.');
  return Boolean(text.trim());
}

export async function ignoredAmong(top: Checkout, paths: readonly string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const stdin = paths.map((path) => `./${path}\0`).join('');
  const { stdout } = await askGit(top.projectDir, { ...top, stdin }, 'check-ignore', '-z', '--stdin');
  return entriesOf(stdout).map((path) => path.replace(/^\.\//, ''));
}

/** Never overwrites a file, and never writes through a link, which an agent's commit may hold. */
export function copyInto(tree: string, top: string, path: string): void {
  const parts = path.split('/');
  const isBlocked = parts
    .slice(1)
    .some((_, at) => statsOf(join(tree, ...parts.slice(0, at + 1)))?.isDirectory() === false);
  const [from, to] = [join(top, path), join(tree, path)];
  if (isBlocked || statsOf(to) || !statFile(from)) return;
  mkdirSync(dirname(to), { recursive: true });
  const target = statsOf(from)?.isSymbolicLink() ? readlinkSync(from) : undefined;
  const staysInside = target && !isAbsolute(target) && realpathSync(from).startsWith(`${realpathSync(top)}/`);
  if (staysInside) symlinkSync(target, to);
  else if (statFile(from)?.isFile()) copyFileSync(from, to, constants.COPYFILE_FICLONE);
}
