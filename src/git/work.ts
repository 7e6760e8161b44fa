// What is in a task's worktree: committing it, or taking a snapshot of it that leaves it as it is.

import { rmSync } from 'node:fs';
import { randomSuffix } from '../files/ids.ts';
import { type Checkout, gitIn, isAncestor, makeCommit, mergeFiles } from './commits.ts';
import { entriesOf, type GitOptions } from './git.ts';
import { provisionedFiles } from './provisioned.ts';

const NOT_UTF8 = '\uFFFD';
const UNRESOLVED = ', with conflicts to resolve';

export const checkoutAt = (path: string, { env, signal, deadlineSec }: GitOptions): Checkout => ({
  projectDir: path,
  env,
  signal,
  deadlineSec,
});

/** The files that git neither tracks nor ignores. A repository among them is one entry, with a final slash. */
async function untrackedWork(tree: Checkout): Promise<string[]> {
  const provisioned = new Set(provisionedFiles(tree.projectDir));
  return entriesOf(await gitIn(tree, 'ls-files', '-z', '--others', '--exclude-standard')).filter(
    (path) => !provisioned.has(path),
  );
}

/** What differs from HEAD, staged or not. */
export async function uncommittedIn(tree: Checkout): Promise<string[]> {
  const options = ['--porcelain', '-z', '--no-renames', '--untracked-files=no', '--ignore-submodules=none'];
  const changed = entriesOf(await gitIn(tree, '--no-optional-locks', 'status', ...options)).map((line) =>
    line.slice(3),
  );
  return [...changed, ...(await untrackedWork(tree))];
}

/** Stages all the work and gives its tree. A nested repository stays out, since git would run what its settings name. */
async function stage(tree: Checkout): Promise<string> {
  await gitIn(tree, 'add', '--update');
  const added = (await untrackedWork(tree)).filter((path) => !path.endsWith('/'));
  const named = added.filter((path) => !path.includes(NOT_UTF8));
  if (named.length > 0)
    await gitIn({ ...tree, stdin: `${named.join('\0')}\0` }, 'update-index', '--add', '-z', '--stdin');
  // A name that is not UTF-8 can only be given back to git as a pattern.
  const patterns = added
    .filter((path) => path.includes(NOT_UTF8))
    .map((path) => `:(glob)${path.replace(/[\\*?[]/g, '\\$&').replace(/\uFFFD+/g, '*')}`);
  if (patterns.length > 0) await gitIn(tree, 'add', '--', ...patterns);
  return gitIn(tree, 'write-tree');
}

async function describeHead(
  tree: Checkout,
): Promise<Record<'commit' | 'files' | 'parents' | 'date' | 'subject', string>> {
  const facts = await gitIn(tree, 'log', '-1', '--no-show-signature', '--format=%H%n%T%n%P%n%cI%n%s');
  const [commit = '', files = '', parents = '', date = '', subject = ''] = facts.split('\n');
  return { commit, files, parents, date, subject };
}

/** Commits all the work to the branch that HEAD is on, and gives the commit that it is at then. */
export async function commitAll(tree: Checkout, message: string): Promise<string> {
  const head = await describeHead(tree);
  const files = await stage(tree);
  // The resolution takes the place of the merge that `mergeInto` left, so that its markers stay out of the history.
  const resolves = head.subject.endsWith(UNRESOLVED) && head.parents.includes(' ');
  if (files === head.files) return head.commit;
  const commit = await makeCommit(
    tree,
    resolves
      ? { tree: files, parents: head.parents.split(' '), message: head.subject.replace(UNRESOLVED, '') }
      : { tree: files, parents: [head.commit], message },
  );
  await gitIn(tree, 'update-ref', '-m', 'aweek: commit', 'HEAD', commit, head.commit);
  return commit;
}

/** A commit on no branch that holds all the work, or HEAD if that does. The same work always gives the same commit. */
export async function snapshotOf(tree: Checkout): Promise<string> {
  const head = await describeHead(tree);
  if ((await uncommittedIn(tree)).length === 0) return head.commit;
  const index = `${tree.projectDir}.index-${randomSuffix()}`;
  const apart = { ...tree, env: { ...tree.env, GIT_INDEX_FILE: index } };
  try {
    await gitIn(apart, 'read-tree', head.commit);
    const files = await stage(apart);
    if (files === head.files) return head.commit;
    const message = 'Add the work that was left uncommitted';
    return await makeCommit(tree, { tree: files, parents: [head.commit], message, date: head.date });
  } finally {
    for (const file of [index, `${index}.lock`]) rmSync(file, { force: true });
  }
}

/** Undoes what a command has done since `commit` was made of all the work. What git ignores stays. */
export async function returnTo(tree: Checkout, commit: string): Promise<void> {
  await gitIn(tree, 'reset', '--quiet', '--hard', '--no-recurse-submodules', commit);
  for (const path of await untrackedWork(tree)) rmSync(`${tree.projectDir}/${path}`, { recursive: true, force: true });
}

/**
 * Merges a branch into the work, and gives the files that conflict. They are committed with their markers, so that an
 * agent resolves them by editing alone.
 */
export async function mergeInto(
  tree: Checkout,
  branch: { name: string; tip: string },
  message: string,
): Promise<string[]> {
  if (await isAncestor(tree, branch.tip, 'HEAD')) return [];
  const head = await commitAll(tree, message);
  const { tree: files, conflicts } = await mergeFiles(tree, head, branch.tip);
  const subject = `Merge branch '${branch.name}'${conflicts.length > 0 ? UNRESOLVED : ''}`;
  const merge = await makeCommit(tree, { tree: files, parents: [head, branch.tip], message: subject });
  await gitIn(tree, 'reset', '--quiet', '--hard', '--no-recurse-submodules', merge);
  return conflicts;
}
