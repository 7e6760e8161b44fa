// A worktree's submodules, which git leaves empty.
import { join } from 'node:path';
import { exists } from '../files/text-file.ts';
import { type Checkout, gitIn, settingOf } from './commits.ts';
import { askGit, unlessRefused } from './git.ts';

async function submodulesOf(tree: Checkout): Promise<{ name: string; path: string }[]> {
  if (!exists(join(tree.projectDir, '.gitmodules'))) return [];
  const search = ['-z', '--file', '.gitmodules', '--get-regexp', String.raw`^submodule\..*\.path$`];
  const { stdout } = await askGit(tree.projectDir, tree, 'config', ...search);
  const listed = [...stdout.matchAll(/submodule\.([^\0]+)\.path\n([^\0]+)/g)];
  // A submodule that was removed by hand often stays in the list.
  const links = await gitIn(tree, 'ls-tree', '-r', '-d', '-z', 'HEAD');
  return listed
    .map(([, name = '', path = '']) => ({ name, path }))
    .filter(({ path }) => links.split('\0').some((entry) => entry.startsWith('160000') && entry.endsWith(`\t${path}`)));
}

/**
 * Takes each from the owner's own checkout, which needs no network and no login. One that is not there is cloned
 * from its address if `mayClone`: an address that an agent wrote must not be reached from outside the sandbox.
 */
export async function initSubmodules(tree: Checkout, ownersTop: string, mayClone: boolean): Promise<void> {
  for (const { name, path } of await submodulesOf(tree)) {
    const inTree = { ...tree, projectDir: join(tree.projectDir, path) };
    const owners = { ...tree, projectDir: join(ownersTop, path) };
    const update = (...options: string[]): string[] => [
      'submodule',
      '--quiet',
      'update',
      '--checkout',
      ...options,
      '--',
      path,
    ];
    if (!exists(join(owners.projectDir, '.git'))) {
      if (mayClone) await gitIn(tree, ...update('--init', '--recursive'));
      continue;
    }
    const from = (url: string): string[] =>
      [`submodule.${name}.url=${url}`, `submodule.${name}.active=true`, 'protocol.file.allow=always'].flatMap(
        (setting) => ['-c', setting],
      );
    const isDone = (await unlessRefused(gitIn(tree, ...from(owners.projectDir), ...update()))) !== undefined;
    const origin = (await settingOf(owners, 'remote.origin.url')) ?? owners.projectDir;
    if (exists(join(inTree.projectDir, '.git'))) await gitIn(inTree, 'remote', 'set-url', '--', 'origin', origin);
    // The commit is newer than the owner's checkout.
    if (!isDone) await gitIn(tree, ...from(origin), ...update());
    await initSubmodules(inTree, owners.projectDir, mayClone);
  }
}

/** Such commits exist only in the worktree, and would go with it. */
export async function hasCommitsInSubmodules(tree: Checkout): Promise<boolean> {
  for (const { path } of await submodulesOf(tree)) {
    const submodule = { ...tree, projectDir: join(tree.projectDir, path) };
    if (!exists(join(submodule.projectDir, '.git'))) continue;
    if (/^commit/m.test(await gitIn(submodule, 'reflog', '--format=%gs'))) return true;
    if (await hasCommitsInSubmodules(submodule)) return true;
  }
  return false;
}
