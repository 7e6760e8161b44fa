// The branch that isolated work starts from and is merged into. It may be a remote's, such as origin/main.

import { AweekError, messageOf } from '../core/errors.ts';
import {
  type Checkout,
  commitOf,
  currentBranch,
  gitIn,
  haveSameFiles,
  isAncestor,
  makeCommit,
  mergeBase,
  mergeFiles,
  tipOf,
} from './commits.ts';
import { statBetween } from './diffs.ts';
import { unlessRefused } from './git.ts';

const FETCH_DEADLINE_SEC = 30;

export interface Base {
  /** Without the remote's name. */
  branch: string;
  remote?: string;
  ref: string;
}

export async function baseNamed(checkout: Checkout, name: string): Promise<Base> {
  const remotes = (await gitIn(checkout, 'remote')).split('\n');
  const remote = remotes.find((each) => each && name.startsWith(`${each}/`));
  if (!remote) return { branch: name, ref: `refs/heads/${name}` };
  return { branch: name.slice(remote.length + 1), remote, ref: `refs/remotes/${name}` };
}

/** Where new work begins. `stale` says why a remote's branch is only as it was last fetched. */
export async function freshStart(
  checkout: Checkout,
  name: string | undefined,
): Promise<{ base?: string; commit: string; stale?: string }> {
  if (!name)
    return { base: await currentBranch(checkout), commit: await gitIn(checkout, 'rev-parse', '--verify', 'HEAD') };
  const { branch, remote, ref } = await baseNamed(checkout, name);
  const fetch = ['fetch', '--quiet', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules', '--'];
  const stale =
    remote &&
    (await gitIn(
      { ...checkout, deadlineSec: FETCH_DEADLINE_SEC },
      ...fetch,
      remote,
      `+refs/heads/${branch}:${ref}`,
    ).then(() => undefined, messageOf));
  const commit = await commitOf(checkout, ref);
  if (commit) return { base: name, commit, stale };
  throw new AweekError(
    'EBASE',
    `The base branch is set to "${name}", but there is no such branch.${stale ? ` ${stale}` : ''}`,
    'Name another with `aweek config baseBranch NAME`.',
  );
}

/** The commits at which the base stands: here, and on its remote as last fetched. */
export async function tipsOfBase(checkout: Checkout, name: string): Promise<string[]> {
  const { branch, ref } = await baseNamed(checkout, name);
  const upstream = await unlessRefused(commitOf(checkout, `${branch}@{upstream}`));
  const tips = [await commitOf(checkout, ref), await tipOf(checkout, branch), upstream];
  return [...new Set(tips)].filter((tip) => tip !== undefined);
}

/** Where a task's work parts from its base, and its diffstat, which is empty if it changed nothing. */
export async function measureWork(
  checkout: Checkout,
  start: { base?: string; commit: string },
  head: string,
  mergedTip?: string,
): Promise<{ fork: string; stat: string }> {
  const [tip] = mergedTip ? [mergedTip] : start.base ? await tipsOfBase(checkout, start.base) : [];
  const parted = tip && (await mergeBase(checkout, tip, head));
  const fork = parted && parted !== head ? parted : start.commit;
  return {
    fork,
    stat: (await haveSameFiles(checkout, start.commit, head)) ? '' : await statBetween(checkout, fork, head),
  };
}

/** The branch that refused a change, which for a remote's base is the local one. */
export async function branchToMergeIn(
  checkout: Checkout,
  base?: string,
): Promise<{ name: string; tip: string } | undefined> {
  const name = base ? (await baseNamed(checkout, base)).branch : await currentBranch(checkout);
  const tip = name && ((await tipOf(checkout, name)) ?? (base && (await tipsOfBase(checkout, base))[0]));
  return name && tip ? { name, tip } : undefined;
}

/** How many commits up to `commit` the base lacks, as after it was rewritten. A base that is gone lacks none. */
export async function commitsMissingFrom(checkout: Checkout, name: string, commit: string): Promise<number> {
  const { branch, ref } = await baseNamed(checkout, name);
  const tips = [await commitOf(checkout, ref), await tipOf(checkout, branch)].filter((tip) => tip !== undefined);
  if (tips.length === 0) return 0;
  return Number((await unlessRefused(gitIn(checkout, 'rev-list', '--count', commit, '--not', ...tips, '--'))) ?? 0);
}

/** Whether `tip` has all that `head` changed: by a merge, a rebase or a squash. */
export async function holdsChange(checkout: Checkout, tip: string, head: string): Promise<boolean> {
  if (await isAncestor(checkout, head, tip)) return true;
  const fork = await mergeBase(checkout, tip, head);
  if (!fork || fork === tip) return false;
  const merged = await mergeFiles(checkout, tip, head);
  if (merged.conflicts.length === 0) return merged.tree === (await gitIn(checkout, 'rev-parse', `${tip}^{tree}`));
  // Later commits may have changed the same lines again, so it looks for the patch itself, whole or in its parts.
  const squashed = await makeCommit(checkout, { tree: `${head}^{tree}`, parents: [fork], message: 'Squashed' });
  for (const commit of [squashed, head]) if (!/^\+/m.test(await gitIn(checkout, 'cherry', tip, commit))) return true;
  return false;
}
