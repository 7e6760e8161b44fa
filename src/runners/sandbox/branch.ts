// Committing in a task's worktree. No command writes to the repository: on Linux it sees a private index, object folder
// and branch. aweek then imports the changes as a pack, with the checks that git uses for an untrusted remote.
import { cpSync, createWriteStream, mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { finished } from 'node:stream/promises';
import { shellQuote } from '../../core/text/text.ts';
import { SECOND } from '../../core/time/instant.ts';
import type { Environment } from '../../files/environment.ts';
import { removeTree } from '../../files/folders.ts';
import { statsOf, walk } from '../../files/walk.ts';
import { GIT_DEADLINE_SEC, git } from '../../git/git.ts';
import { runCommand } from '../../process/command.ts';
import { launch } from '../../process/sandbox/launch.ts';
import type { Rule } from '../../process/sandbox/layout.ts';
import type { Prepared } from '../../process/sandbox/sandbox.ts';
import type { Repository } from './repository.ts';

type Worktree = Repository & { branch: string };

const SHARED = ['HEAD', 'config', 'hooks', 'info', 'refs', 'packed-refs', 'shallow', 'worktrees', 'modules', 'lfs'];

export function isOnTaskBranch(repository: Repository): repository is Worktree {
  const { branch, gitDir, commonDir } = repository;
  return (
    branch?.startsWith('refs/heads/aweek/') === true && gitDir !== commonDir && !statsOf(join(commonDir, 'reftable'))
  );
}

/** macOS cannot show one folder in another's place, so there a command writes the repository's own files. */
export function directRules({ gitDir, commonDir, branch }: Worktree): Rule[] {
  const written = [
    gitDir,
    ...['objects', branch, `${branch}.lock`, `logs/${branch}`].map((name) => join(commonDir, name)),
  ];
  const kept = [
    ...['commondir', 'gitdir', 'config.worktree', 'modules'].map((name) => join(gitDir, name)),
    ...['objects/info', 'objects/pack'].map((name) => join(commonDir, name)),
  ];
  return [
    ...written.map((path): Rule => ({ path, access: 'write' })),
    ...kept.map((path): Rule => ({ path, access: 'read' })),
  ];
}

function stamp(path: string): string {
  const stats = statsOf(path);
  return stats ? `${stats.ino}:${stats.size}:${stats.mtimeMs}` : '';
}

const stampsIn = (folder: string): Map<string, string> =>
  new Map(
    walk(folder, '', { skip: (name, path) => name !== path || name.endsWith('.lock') }).entries.map(({ path }) => [
      path,
      stamp(join(folder, path)),
    ]),
  );

export class PrivateBranch {
  readonly #worktree: Worktree;
  readonly #env: Environment;
  readonly #folder: string;
  /** The folder of the agent's branches, and the command's copy of it. */
  readonly #heads: { real: string; copy: string };
  /** How the worktree's own git files looked when they were last copied. */
  #copied = new Map<string, string>();
  #index = '';
  #branches = new Map<string, string>();

  constructor(worktree: Worktree, env: Environment, sandboxFolder: string) {
    this.#worktree = worktree;
    this.#env = env;
    this.#folder = join(sandboxFolder, 'git');
    this.#heads = { real: dirname(join(worktree.commonDir, worktree.branch)), copy: this.#path('heads') };
    for (const name of ['own', 'objects/info', 'objects/pack', 'info', 'empty'])
      mkdirSync(this.#path(name), { recursive: true });
    writeFileSync(this.#path('info/alternates'), `${this.#path('borrowed')}\n`);
  }

  get rules(): Rule[] {
    const { gitDir, commonDir } = this.#worktree;
    const [objects, hooks] = [join(commonDir, 'objects'), join(commonDir, 'hooks')];
    return [
      // Git takes locks here even to commit.
      { path: commonDir, access: 'scratch' },
      ...SHARED.map((name): Rule => ({ path: join(commonDir, name), access: 'read' })),
      ...(statsOf(hooks) ? [] : [{ path: hooks, access: 'read', standIn: this.#path('empty') } as const]),
      { path: gitDir, access: 'write', standIn: this.#path('own') },
      { path: objects, access: 'write', standIn: this.#path('objects') },
      { path: join(objects, 'info'), access: 'read', standIn: this.#path('info') },
      { path: this.#path('borrowed'), access: 'read', standIn: objects },
      { path: this.#heads.real, access: 'write', standIn: this.#heads.copy },
    ];
  }

  /** Takes in what git has done outside. Call it only while no command runs, since these folders are the commands'. */
  refresh(): void {
    const { gitDir } = this.#worktree;
    const now = stampsIn(gitDir);
    for (const [name, stamped] of now) {
      if (this.#copied.get(name) === stamped || !statsOf(join(gitDir, name))?.isFile()) continue;
      removeTree(this.#path('own', name));
      cpSync(join(gitDir, name), this.#path('own', name), { preserveTimestamps: true });
    }
    this.#copied = now;
    this.#index = stamp(this.#path('own/index'));
    removeTree(this.#heads.copy);
    mkdirSync(this.#heads.real, { recursive: true });
    cpSync(this.#heads.real, this.#heads.copy, { recursive: true, filter: (path) => !path.endsWith('.lock') });
    this.#branches = stampsIn(this.#heads.copy);
  }

  /** Keeps what was staged and committed. It gives the paths of other branches that were changed, which are not kept. */
  async keep(confine: (command: string) => Promise<Prepared>): Promise<string[]> {
    const own = basename(this.#worktree.branch);
    const [before, now] = [this.#branches, stampsIn(this.#heads.copy)];
    const changed = [...new Set([...before.keys(), ...now.keys()])].filter(
      (name) => before.get(name) !== now.get(name),
    );
    const index = stamp(this.#path('own/index'));
    const hasWork = changed.includes(own) || index !== this.#index;
    [this.#branches, this.#index] = [now, index];
    if (hasWork) {
      // If this fails, the next command starts from the true index again.
      this.#copied.delete('index');
      await this.#takeOver(confine, changed.includes(own));
      this.#copied.set('index', stamp(join(this.#worktree.gitDir, 'index')));
    }
    return changed.filter((name) => name !== own).map((name) => join(this.#heads.real, name));
  }

  async #takeOver(confine: (command: string) => Promise<Prepared>, hasMoved: boolean): Promise<void> {
    const { top, branch } = this.#worktree;
    const outside = (...args: string[]): Promise<string> => git(top, { env: this.#env }, ...args);
    const old = await outside('rev-parse', '--verify', branch);
    const { tip, tree } = await this.#unpack(await confine(this.#packCommand(old)));
    for (const made of hasMoved ? [tip, tree] : [tree]) {
      const added = await outside('diff-tree', '-r', '--no-renames', '--diff-filter=AT', old, made);
      // Git outside would look into it, and run what its settings name.
      const [, nested] = /^:\d+ 160000 .*\t(.*)/m.exec(added) ?? [];
      if (nested) throw new Error(`${nested} is a git repository of its own. Remove it, or have git ignore it.`);
    }
    if (hasMoved) await outside('update-ref', '-m', 'commit in the sandbox', branch, tip, old);
    await outside('read-tree', '--reset', tree);
  }

  /** Prints a pack, and after it the branch's tip and the tree that is staged. An index with conflicts has no tree. */
  #packCommand(old: string): string {
    const { top, gitDir, branch } = this.#worktree;
    return `exec 2>/dev/null; cd ${shellQuote(top)}
      tip=$(git rev-parse --verify ${shellQuote(branch)}) || exit
      export GIT_INDEX_FILE=/dev/shm/index; cp ${shellQuote(join(gitDir, 'index'))} $GIT_INDEX_FILE
      tree=$(git write-tree || git rev-parse "$tip^{tree}")
      printf '%s\\n' $tip $tree ^${old} | git pack-objects --revs --local --stdout --quiet && printf ' %s %s' $tip $tree`;
  }

  async #unpack(packing: Prepared): Promise<{ tip: string; tree: string }> {
    const timeoutMs = GIT_DEADLINE_SEC * SECOND;
    const pack = createWriteStream(this.#path('pack'));
    const written = finished(pack);
    const [{ output }] = await Promise.all([
      launch(packing, pack, timeoutMs).finally(() => pack.end()),
      written,
    ]).finally(packing.end);
    const [, tip, tree] = / ([\da-f]{40,64}) ([\da-f]{40,64})$/.exec(output) ?? [];
    if (!tip || !tree) throw new Error('The branch or its objects could not be read.');
    const command = `git unpack-objects -q --strict < ${shellQuote(this.#path('pack'))}`;
    const place = { folder: this.#worktree.top, env: this.#env, mark: this.#folder };
    const { exitCode, stderr } = await runCommand({ command, ...place, timeoutMs });
    if (exitCode !== 0) throw new Error(stderr.trim());
    return { tip, tree };
  }

  #path(...names: string[]): string {
    return join(this.#folder, ...names);
  }
}
