// Carrying commits from one repository to another, in a file.
import { randomSuffix } from '../files/ids.ts';
import { type Checkout, gitIn, withLines } from './commits.ts';

/** Those of the commits that the repository has. */
export async function knownAmong(checkout: Checkout, commits: readonly string[]): Promise<string[]> {
  if (commits.length === 0) return [];
  const listing = await gitIn(withLines(checkout, commits), 'cat-file', '--batch-check');
  return [...listing.matchAll(/^(\w+) commit /gm)].flatMap(([, commit]) => commit ?? []);
}

/** Bundles the commits with their history, less that of `theirs`. False if that leaves nothing, and no file is written. */
export async function writeBundle(
  checkout: Checkout,
  file: string,
  commits: readonly string[],
  theirs: readonly string[],
): Promise<boolean> {
  const without = (await knownAmong(checkout, theirs)).map((commit) => `^${commit}`);
  if (!(await gitIn(withLines(checkout, [...commits, ...without]), 'rev-list', '--max-count=1', '--stdin')))
    return false;
  // A bundle takes only refs.
  const prefix = `refs/aweek-bundle/${randomSuffix()}`;
  const refs = commits.map((commit) => `${prefix}/${commit}`);
  const update = (lines: string[]): Promise<string> =>
    gitIn(withLines({ ...checkout, signal: undefined }, [...new Set(lines)]), 'update-ref', '--stdin');
  await update(commits.map((commit) => `update ${prefix}/${commit} ${commit}`));
  try {
    await gitIn(withLines(checkout, [...refs, ...without]), 'bundle', 'create', '--quiet', file, '--stdin');
  } finally {
    await update(refs.map((ref) => `delete ${ref}`));
  }
  return true;
}

/** Takes the bundle's objects and none of its refs. It rejects unless the commits are then there, whole. */
export async function readBundle(
  checkout: Checkout,
  file: string | undefined,
  commits: readonly string[],
): Promise<void> {
  if (file) await gitIn(checkout, 'bundle', 'unbundle', file);
  const tips = commits.map((commit) => `${commit}^{commit}`);
  await gitIn(checkout, 'rev-list', '--quiet', '--objects', ...tips, '--not', '--all', '--');
}
