// What the sandbox must know about the git repository that a run works in.
import { basename, dirname, resolve } from 'node:path';
import type { Environment } from '../../files/environment.ts';
import { git } from '../../git/git.ts';

export interface Repository {
  top: string;
  /** The working folder's path below `top`: empty, or ending in a slash. */
  prefix: string;
  /** In a worktree these two differ. */
  gitDir: string;
  commonDir: string;
  /** What HEAD names, as `refs/heads/...`. */
  branch?: string;
  submodules: string[];
  /** Where the owner's git finds hooks and settings. These may lie among the project's own files. */
  trusted: string[];
}

export interface GitSetting {
  scope: string;
  name: string;
  value: string;
}

export async function inspectGit(
  folder: string,
  env: Environment,
): Promise<{ repository?: Repository; settings: GitSetting[] }> {
  // There may be no git, no repository or no commit.
  const ask = (...args: string[]): Promise<string> =>
    git(folder, { env }, ...args).catch((error: NodeJS.ErrnoException) =>
      error.code === 'EGIT_HUNG' ? Promise.reject(error) : '',
    );
  const [places, config, branch, trees] = await Promise.all([
    ask('rev-parse', '--show-toplevel', '--absolute-git-dir', '--git-common-dir', '--show-prefix'),
    ask('config', '--list', '--show-scope', '--show-origin', '-z'),
    ask('symbolic-ref', '--quiet', 'HEAD'),
    ask('ls-tree', '-r', '-d', '-z', 'HEAD'),
  ]);
  const settings = [...config.matchAll(/(\w+)\0file:([^\0]*)\0([^\n\0]*)(?:\n([^\0]*))?\0/g)].map(
    ([, scope = '', file = '', name = '', value = 'true']) => ({ scope, file, name, value }),
  );
  if (!places) return { settings };
  const [top = '', gitDir = '', common = '', prefix = ''] = places.split('\n');
  const commonDir = resolve(folder, common);
  const hooks = resolve(top, settings.findLast(({ name }) => name === 'core.hookspath')?.value ?? `${commonDir}/hooks`);
  const included = settings.filter(({ name }) => /^include(if\..*)?\.path$/.test(name));
  // Husky's hooks, in .husky/_, run the scripts beside that folder.
  const trusted = [
    basename(hooks) === '_' ? dirname(hooks) : hooks,
    ...included.map(({ file, value }) => resolve(top, dirname(file), value)),
  ];
  const submodules = [...trees.matchAll(/(?:^|\0)160000 commit \w+\t([^\0]+)/g)].map(([, path = '']) =>
    resolve(folder, path),
  );
  return { settings, repository: { top, prefix, gitDir, commonDir, branch: branch || undefined, submodules, trusted } };
}
