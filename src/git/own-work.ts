// Saves the owner's uncommitted work as a commit on no branch. Their files, index and stash stay as they are.
import { copyFileSync, mkdtempSync, rmSync, utimesSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { AweekError, codeOf, invalidInput, messageOf } from '../core/errors.ts';
import { statsOf } from '../files/walk.ts';
import { type Checkout, commitOf, currentBranch, gitIn, makeCommit } from './commits.ts';
import { entriesOf } from './git.ts';

export interface OwnWork {
  /** Absent if HEAD is on none. */
  branch?: string;
  head: string;
  /** `head` itself if nothing is uncommitted. */
  commit: string;
  /** Submodules and nested repositories with work that no commit here can hold. */
  beyondReach: string[];
}

/** aweek's own data is never the owner's work, even where they have git track it. */
const DATA = ':(top,exclude,glob)**/.aweek/**';
const CONFLICTED = /^(U.|.U|AA|DD)/;

/** Paths are from the repository's top, and are no patterns. */
export const allBut = (paths: readonly string[]): string[] => [
  ':/',
  DATA,
  ...paths.map((path) => `:(top,exclude,literal)${path}`),
];

/** The top of the checkout that holds the folder. Undefined outside a repository, and before its first commit. */
export async function topOf(checkout: Checkout): Promise<Checkout | undefined> {
  const inEnglish = { ...checkout, env: { ...checkout.env, LC_ALL: 'C' } };
  const top = await gitIn(inEnglish, 'rev-parse', '--show-toplevel').catch((error: unknown) => {
    if (codeOf(error) === 'EGIT' && messageOf(error).includes('not a git repository')) return undefined;
    throw error;
  });
  return top && (await commitOf(checkout, 'HEAD')) ? { ...checkout, projectDir: top } : undefined;
}

/** The same for all the worktrees of one repository. */
export const repositoryFolder = (checkout: Checkout): Promise<string> =>
  gitIn(checkout, 'rev-parse', '--path-format=absolute', '--git-common-dir');

/** Two letters, a space and the path, for each file that differs. */
async function statusOf(top: Checkout, pathspecs: readonly string[]): Promise<string[]> {
  const options = ['--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules=none'];
  return entriesOf(await gitIn(top, '--no-optional-locks', 'status', ...options, '--', ...pathspecs));
}

async function requireReadable(top: Checkout, leaveOut: readonly string[]): Promise<void> {
  const status = await statusOf(top, [':/']);
  if (status.some((entry) => CONFLICTED.test(entry)))
    throw new AweekError(
      'ECONFLICT',
      `The checkout in ${top.projectDir} has conflicts that are not resolved.`,
      'Resolve them, or abort the merge or rebase, and try again. `git status` lists them.',
    );
  const stray = leaveOut.find((path) => !status.some((entry) => join(entry.slice(3), '/').startsWith(join(path, '/'))));
  if (stray !== undefined)
    throw invalidInput(
      `"${stray}" holds no uncommitted work to leave out.`,
      `Give paths from ${top.projectDir}, as \`git status --porcelain\` prints them.`,
    );
}

/** A copy knows what a fresh index would not: ignored files that were staged, and those that a sparse checkout omits. */
async function copyIndex(top: Checkout, copy: string): Promise<void> {
  const index = resolve(top.projectDir, await gitIn(top, 'rev-parse', '--git-path', 'index'));
  const stats = statsOf(index);
  if (!stats) return;
  copyFileSync(index, copy);
  // Git reads a file again only if it may have changed after the index was written.
  utimesSync(copy, stats.atime, Math.floor(stats.mtimeMs / 1000));
}

/** Takes what is staged, unstaged and untracked, but not what git ignores. */
export async function takeOwnWork(top: Checkout, message: string, leaveOut: readonly string[]): Promise<OwnWork> {
  await requireReadable(top, leaveOut);
  const [branch, head] = [await currentBranch(top), await gitIn(top, 'rev-parse', '--verify', 'HEAD')];
  const folder = mkdtempSync(join(tmpdir(), 'aweek-index-'));
  const apart = { ...top, env: { ...top.env, GIT_INDEX_FILE: join(folder, 'index') } };
  // A split index would leave its other half in the repository.
  const inCopy = (args: string[], stdin?: string): Promise<string> =>
    gitIn({ ...apart, stdin }, '-c', 'core.splitIndex=false', ...args);
  try {
    await copyIndex(top, join(folder, 'index'));
    const wanted = allBut(leaveOut);
    await inCopy(['add', '--update', '--', ...wanted]);
    const untracked = entriesOf(await inCopy(['ls-files', '-z', '--others', '--exclude-standard', '--', ...wanted]));
    const files = untracked.filter((path) => !path.endsWith('/'));
    await inCopy(['update-index', '--add', '--replace', '-z', '--stdin'], files.map((path) => `${path}\0`).join(''));
    const unwanted = wanted.slice(1).map((pathspec) => pathspec.replace('exclude,', ''));
    await inCopy(['reset', '--quiet', head, '--', ...unwanted]);

    const tree = await inCopy(['write-tree']);
    const isSame = tree === (await gitIn(top, 'rev-parse', `${head}^{tree}`));
    const commit = isSame ? head : await makeCommit(top, { tree, parents: [head], message });
    const left = (await statusOf(apart, wanted)).filter((entry) => entry[1] !== ' ');
    return { branch, head, commit, beyondReach: left.map((entry) => entry.slice(3)) };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
