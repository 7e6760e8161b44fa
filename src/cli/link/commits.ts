// The git commands with which either end of a link packs and unpacks commits. None of them moves a branch.

import { AweekError } from '../../core/errors.ts';
import { COMMIT_ID } from '../../core/fields.ts';
import * as bundles from '../../git/bundles.ts';
import { type Checkout, gitIn, withLines } from '../../git/commits.ts';
import { topOf } from '../../git/own-work.ts';

/** A whole history can take minutes to pack. */
const DEADLINE_SEC = 1800;
const RECENT = 5000;

export const checkoutIn = (projectDir: string): Checkout => ({
  projectDir,
  env: process.env,
  deadlineSec: DEADLINE_SEC,
});

const linesOf = (text: string): string[] => text.split('\n').filter(Boolean);

/** The other end names commits, and must not name an option or an expression in their place. */
export function commitId(text: string): string {
  if (COMMIT_ID.test(text)) return text;
  throw new AweekError('EGIT', 'The other end of the link named no commit.', 'Install one aweek on both.');
}

/** The top of the checkout. `where` names the folder for the owner. */
export async function requireRepository(dir: string, where = dir): Promise<Checkout> {
  const top = await topOf(checkoutIn(dir));
  if (top) return top;
  throw new AweekError(
    'ENO_REPOSITORY',
    `${where} is no git repository with a commit, and work crosses a link only as commits.`,
    'Make both folders clones of one repository.',
  );
}

/** Each ref that matches, by its full name, with its commit. */
export async function refsIn(checkout: Checkout, ...patterns: string[]): Promise<[ref: string, commit: string][]> {
  const listed = await gitIn(
    checkout,
    'for-each-ref',
    '--format=%(refname) %(objectname) %(symref)',
    '--',
    ...patterns,
  );
  return linesOf(listed).flatMap((line) => {
    const [ref = '', commit = '', pointsAt] = line.split(' ');
    return pointsAt ? [] : [[ref, commit]];
  });
}

/** The commits by which the other end tells what it lacks: the tips, the latest behind them, and the first of all. */
export async function landmarksOf(checkout: Checkout, tips: string[]): Promise<string[]> {
  const list = async (option: string): Promise<string[]> =>
    linesOf(await gitIn(withLines(checkout, tips.map(commitId)), 'rev-list', option, '--stdin'));
  return [...new Set([...tips, ...(await list(`--max-count=${RECENT}`)), ...(await list('--max-parents=0'))])];
}

export const knownAmong = async (checkout: Checkout, commits: string[]): Promise<string[]> =>
  bundles.knownAmong(checkout, commits.map(commitId));

/** Writes a bundle of what the tips hold beyond the known commits. False if that is nothing. */
export const pack = async (checkout: Checkout, tips: string[], known: string[], file: string): Promise<boolean> =>
  bundles.writeBundle(checkout, file, tips.map(commitId), known.map(commitId));

export async function unpack(checkout: Checkout, file: string): Promise<void> {
  await gitIn(checkout, 'bundle', 'unbundle', file);
}
