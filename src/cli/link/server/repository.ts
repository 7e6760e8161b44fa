// The server's side of what git carries across a link.
import { type Checkout, commitOf, currentBranch, gitIn, isAncestor, settingOf } from '../../../git/commits.ts';
import { unlessRefused } from '../../../git/git.ts';
import { topOf } from '../../../git/own-work.ts';
import type { Warning } from '../../../service/job.ts';
import { checkoutIn, knownAmong, landmarksOf, pack, refsIn, requireRepository, unpack } from '../commits.ts';
import { scratchPath } from '../scratch.ts';

const HEADS = 'refs/heads/';

const repositoryIn = (dir: string): Promise<Checkout> => requireRepository(dir, `${dir} on the server`);

/** Unlike `topOf`, it counts a repository that has no commit yet. */
export const prefixOf = (dir: string): Promise<string | undefined> =>
  unlessRefused(gitIn(checkoutIn(dir), 'rev-parse', '--show-prefix'));

export async function branches(dir: string, _: object): Promise<[branch: string, commit: string][]> {
  return (await refsIn(await repositoryIn(dir), HEADS)).map(([ref, commit]) => [ref.slice(HEADS.length), commit]);
}

export async function landmarks(dir: string, { tips }: { tips: string[] }): Promise<string[]> {
  return landmarksOf(await repositoryIn(dir), tips);
}

export async function knownCommits(dir: string, { commits }: { commits: string[] }): Promise<string[]> {
  return knownAmong((await prefixOf(dir)) === undefined ? await repositoryIn(dir) : checkoutIn(dir), commits);
}

export function packCommits(dir: string, wish: { tips: string[]; known: string[]; name: string }): Promise<boolean> {
  return pack(checkoutIn(dir), wish.tips, wish.known, scratchPath(wish.name));
}

export function unpackCommits(dir: string, { file }: { file: string }): Promise<void> {
  return unpack(checkoutIn(dir), file);
}

export async function openRepository(dir: string, _: object): Promise<{ isNew: boolean }> {
  if ((await prefixOf(dir)) !== '' && !(await isInUse(dir))) await gitIn(checkoutIn(dir), 'init', '--quiet');
  return { isNew: !(await topOf(checkoutIn(dir))) };
}

/** An empty folder inside some other repository, such as a home folder kept in git, is no part of that. */
export async function isInUse(dir: string): Promise<boolean> {
  const prefix = await prefixOf(dir);
  return prefix !== undefined && (prefix === '' || (await gitIn(checkoutIn(dir), 'ls-files', '--', '.')) !== '');
}

/** False if the server's branch has commits of its own, or its checkout is in the way. It then stays as it is. */
async function advance(checkout: Checkout, ref: string, commit: string): Promise<boolean> {
  const present = await commitOf(checkout, ref);
  const isTeams = /^refs\/(heads\/)?aweek\//.test(ref);
  if (present && !isTeams && (await isAncestor(checkout, commit, present))) return true;
  if (present && !isTeams && !(await isAncestor(checkout, present, commit))) return false;
  const isCheckedOut = present && ref === HEADS + (await currentBranch(checkout));
  const update = isCheckedOut
    ? ['merge', '--quiet', '--ff-only', commit]
    : ref.startsWith(HEADS)
      ? ['branch', '--force', '--no-track', '--', ref.slice(HEADS.length), commit]
      : ['update-ref', ref, commit];
  return (await unlessRefused(gitIn(checkout, ...update))) !== undefined;
}

export interface Refs {
  refs: [ref: string, commit: string][];
  /** What the laptop has checked out, which a new repository follows. */
  branch?: string;
  head: string;
  origin?: string;
}

export async function placeRefs(dir: string, { refs, branch, head, origin }: Refs): Promise<Warning[]> {
  const checkout = checkoutIn(dir);
  if (!(await topOf(checkout))) {
    await gitIn(checkout, 'checkout', '--quiet', ...(branch ? ['-B', branch] : ['--detach']), head);
    if (origin && !(await settingOf(checkout, 'remote.origin.url')))
      await gitIn(checkout, 'remote', 'add', '--', 'origin', origin);
  }
  const warnings: Warning[] = [];
  for (const [ref, commit] of refs)
    if (!(await advance(checkout, ref, commit)))
      warnings.push({
        message: `The server's ${ref.replace(HEADS, '')} could not be fast-forwarded to yours, and stays as it is.`,
        mend: 'Bring the two together with git. `aweek link --fetch` gets you its commits.',
      });
  return warnings;
}
