// Looking commits up and making new ones. Nothing here moves a branch or touches a checkout.
import { AweekError } from '../core/errors.ts';
import type { Environment } from '../files/environment.ts';
import { askGit, entriesOf, type GitOptions, git, unlessRefused } from './git.ts';

/** Any folder of a repository. */
export interface Checkout extends GitOptions {
  projectDir: string;
}

export const gitIn = (checkout: Checkout, ...args: string[]): Promise<string> =>
  git(checkout.projectDir, checkout, ...args);

/** For a command that reads these lines from its standard input. */
export const withLines = (checkout: Checkout, lines: readonly string[]): Checkout => ({
  ...checkout,
  stdin: lines.map((line) => `${line}\n`).join(''),
});

/** What git printed, or undefined if it answered no with the exit code 1. */
const answerTo = async (checkout: Checkout, ...args: string[]): Promise<string | undefined> => {
  const { exitCode, stdout } = await askGit(checkout.projectDir, checkout, ...args);
  return exitCode === 0 ? stdout.trimEnd() : undefined;
};

/** Undefined if there is no such commit. It rejects if git cannot tell, as outside a repository. */
export const commitOf = (checkout: Checkout, name: string): Promise<string | undefined> =>
  answerTo(checkout, 'rev-parse', '--quiet', '--verify', '--end-of-options', `${name}^{commit}`);

export const tipOf = (checkout: Checkout, branch: string): Promise<string | undefined> =>
  commitOf(checkout, `refs/heads/${branch}`);

/** Undefined when HEAD is on no branch. */
export const currentBranch = async (checkout: Checkout): Promise<string | undefined> =>
  (await answerTo(checkout, 'symbolic-ref', '--quiet', 'HEAD'))?.replace(/^refs\/heads\//, '');

export const settingOf = (checkout: Checkout, name: string): Promise<string | undefined> =>
  answerTo(checkout, 'config', '--get', name);

export const mergeBase = (checkout: Checkout, one: string, other: string): Promise<string | undefined> =>
  answerTo(checkout, 'merge-base', one, other);

export const isAncestor = async (checkout: Checkout, commit: string, of: string): Promise<boolean> =>
  (await answerTo(checkout, 'merge-base', '--is-ancestor', commit, of)) !== undefined;

export async function haveSameFiles(checkout: Checkout, one: string, other: string): Promise<boolean> {
  return new Set((await gitIn(checkout, 'rev-parse', `${one}^{tree}`, `${other}^{tree}`)).split('\n')).size === 1;
}

/** Undefined if the commit has no such file. */
export const fileAt = (checkout: Checkout, commit: string, path: string): Promise<string | undefined> =>
  unlessRefused(gitIn(checkout, 'cat-file', 'blob', `${commit}:${path}`));

/** Commits carry the owner's name, as those made by hand do. Where git knows none, they carry aweek's. */
export async function authorship(checkout: Checkout): Promise<Environment> {
  const known = await unlessRefused(gitIn(checkout, '-c', 'user.useConfigOnly=true', 'var', 'GIT_COMMITTER_IDENT'));
  const [, name = 'aweek', email = 'aweek@localhost'] = /^(.+) <(.*)>/.exec(known ?? '') ?? [];
  return { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_COMMITTER_NAME: name, GIT_COMMITTER_EMAIL: email };
}

export interface NewCommit {
  tree: string;
  parents: readonly string[];
  message: string;
  /** With a date, the same files always give the same commit. */
  date?: string;
}

/** It is never signed, since nobody may be there to unlock a key. */
export async function makeCommit(checkout: Checkout, { tree, parents, message, date }: NewCommit): Promise<string> {
  const env = { ...checkout.env, ...(await authorship(checkout)), GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
  const stdin = `${message.replaceAll('\0', '').trim()}\n`;
  return gitIn({ ...checkout, env, stdin }, 'commit-tree', tree, ...parents.flatMap((parent) => ['-p', parent]));
}

/** The files of a merge, with git's markers in those that conflict. */
export async function mergeFiles(
  checkout: Checkout,
  ours: string,
  theirs: string,
): Promise<{ tree: string; conflicts: string[] }> {
  const options = ['--write-tree', '--name-only', '--no-messages', '-z'];
  // Git names the files from where it is run.
  const top = await gitIn(checkout, 'rev-parse', '--show-toplevel');
  const { stdout, stderr, exitCode } = await askGit(top, checkout, 'merge-tree', ...options, ours, theirs);
  const [tree, ...named] = entriesOf(stdout);
  if (!tree) throw new AweekError('EGIT', stderr.trim(), 'Merging needs git 2.38 or newer.');
  return { tree, conflicts: exitCode === 0 || named.length > 0 ? named : ['.'] };
}
