// Which of a repository's worktrees are one project's. Git is the only record of where they are.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { codeOf } from '../core/errors.ts';
import { homeOf } from '../files/home.ts';
import { exists } from '../files/text-file.ts';
import { statsOf, walk } from '../files/walk.ts';
import { type GitOptions, git } from './git.ts';

/** A project as git needs to know it. */
export interface Repository extends GitOptions {
  projectDir: string;
  projectId: string;
}

export interface Tree {
  agent: string;
  taskId: string;
  /** The one that it is on now, which the agent may have changed. */
  branch: string;
  path: string;
}

const NO_BRANCH = '(no branch)';

/** A folder outside the project for what belongs to it on this machine alone. */
export function stateFolder(
  { env, projectId }: Pick<Repository, 'env' | 'projectId'>,
  kind: 'worktrees' | 'merges' | 'seen' | 'mirrors',
): string {
  return join(env.XDG_STATE_HOME || join(homeOf(env), '.local/state'), 'aweek', kind, projectId);
}

export const worktreesFolder = (repository: Repository): string => stateFolder(repository, 'worktrees');

/**
 * They are recognised by their folders: the owner may check aweek's branches out too, projects may share one repository, and a copy of
 * a repository still lists the original's worktrees. `others` are those that aweek made for another project.
 */
export async function locate(repository: Repository): Promise<{ ours: Tree[]; others: Tree[] }> {
  const listing = await git(repository.projectDir, repository, 'worktree', 'list', '--porcelain', '-z').catch(
    (error: unknown) => (codeOf(error) === 'EGIT_HUNG' ? Promise.reject(error) : ''),
  );
  const all = [...listing.matchAll(/worktree ([^\0]+)\0HEAD \w+\0(?:branch refs\/heads\/([^\0]+))?/g)];
  const trees = all.map(([, path = '', branch = NO_BRANCH]) => {
    return { agent: basename(dirname(path)), taskId: basename(path), branch, path };
  });
  const projectOf = ({ path }: Tree): string | undefined => /\/([0-9a-f]{16})\/[^/]+\/[^/]+$/.exec(path)?.[1];
  const ours = trees.filter((tree) => projectOf(tree) === repository.projectId && exists(tree.path));
  if (ours.length > 0) await reconnect(repository, ours);
  return { ours, others: trees.filter((tree) => ![undefined, repository.projectId].includes(projectOf(tree))) };
}

/**
 * Points each worktree back at the repository, which may have moved. `git worktree repair` would do that to every
 * worktree that the repository lists, and so take the original's away from it in a copy.
 */
async function reconnect(repository: Repository, trees: Tree[]): Promise<void> {
  const { projectDir } = repository;
  const records = resolve(projectDir, await git(projectDir, repository, 'rev-parse', '--git-common-dir'), 'worktrees');
  const pointers = trees.map(({ path }) => join(path, '.git'));
  for (const { path } of walk(records, '', { skip: (name, path) => name !== path }).entries) {
    const record = join(records, path);
    const pointer = textOf(join(record, 'gitdir'));
    if (!pointers.includes(pointer) || !statsOf(pointer)?.isFile() || textOf(pointer) === `gitdir: ${record}`) continue;
    // Made anew, since an agent could have made it a second name of some other file.
    rmSync(pointer);
    writeFileSync(pointer, `gitdir: ${record}\n`);
  }
}

function textOf(file: string): string {
  return statsOf(file)?.isFile() ? readFileSync(file, 'utf8').trimEnd() : '';
}
