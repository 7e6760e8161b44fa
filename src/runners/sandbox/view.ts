// Turns an access level into a sandbox layout: what a run's commands may read and write.
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import type { Environment } from '../../files/environment.ts';
import { digest } from '../../files/ids.ts';
import { listFolder } from '../../files/text-file.ts';
import { type Entry, isRealFolder, statsOf, walk } from '../../files/walk.ts';
import { packageRoot } from '../../process/installation.ts';
import { isAtOrBelow, type Layout, type Rule, ruleFor } from '../../process/sandbox/layout.ts';
import { LayoutBuilder } from '../../process/sandbox/system.ts';
import { PROTECTED_NAMES, physical, type Scope } from '../policy/files.ts';
import type { Repository } from './repository.ts';
import { textOf, withoutKeys, withoutLogins } from './tool-settings.ts';
import { toolchains } from './toolchains.ts';

export interface Surroundings {
  scope: Scope;
  env: Environment;
  repository?: Repository;
  cache: string;
  certificates: readonly string[];
  /** Where stand-ins for files are kept. */
  standIns: string;
}

/** How deep below the working folder protected names are looked for. */
const SEARCH_DEPTH = 4;
const MAX_SEARCHED = 20_000;
const CLI_SETTINGS = /^(\.claude\/settings(\.local)?\.json|\.mcp\.json|(\.opencode\/)?opencode\.jsonc?)$/;

export class View {
  readonly #at: Surroundings;
  readonly #folder: string;
  readonly #base = new LayoutBuilder();
  /** What stays as it is although it lies in the working folder. */
  readonly #guarded: string[];
  readonly #cleaned: Rule[];

  constructor(at: Surroundings) {
    const { scope, env, repository, cache } = at;
    this.#at = at;
    this.#folder = physical(scope.folder);
    const home = physical(scope.home);
    if ([scope.folder, scope.projectDir].some((folder) => isAtOrBelow(physical(folder), home)))
      throw new Error('The project holds the home folder. Move it into a folder of its own.');

    const base = this.#base;
    base.add('hidden', scope.home, ...(env.TMPDIR?.startsWith('/') && env.TMPDIR !== '/tmp' ? [env.TMPDIR] : []));
    const isBesideHome = (path: string): boolean => !isAtOrBelow(physical(path), home) && physical(path) !== '/tmp';
    const isOutside = (path: string): boolean =>
      [scope.folder, scope.projectDir].every(
        (folder) => !isAtOrBelow(folder, path) && !isAtOrBelow(physical(folder), path),
      );
    const isClosed = (path: string): boolean => ruleFor(base.rules, physical(path)).access === 'hidden';
    const isOwners = (path: string): boolean => isOutside(path) && isBesideHome(path) && isClosed(path);
    const programs = [...toolchains(env, isOwners), ...at.certificates.filter(isAbsolute).filter(isOwners)];
    const keys = (scope.keys ?? []).map((path) => physical(path));
    const granted = (scope.readPaths ?? []).filter(
      (path) => isOutside(path) && !keys.some((key) => isAtOrBelow(key, physical(path))),
    );
    const gitFolders = repository && isBesideHome(repository.top) ? [repository.top, repository.commonDir] : [];
    const others = [...new Set([...granted, ...gitFolders.slice(0, 1), scope.projectDir])].filter(
      (path) => physical(path) !== this.#folder,
    );
    base.add('read', ...programs, ...granted, ...gitFolders, scope.projectDir);
    base.add('hidden', ...keys, ...others.flatMap(closedIn));
    // A skill may come with scripts. The CLI's other folders hold what other runs have printed.
    const skills = scope.cliFolders.filter((path) => /^(skills|plugins)$/.test(basename(path)));
    base.add('read', ...skills);
    base.add('hidden', ...skills.filter((path) => basename(path) === 'plugins').map((path) => join(path, 'data')));
    base.add(scope.access === 'read' ? 'read' : 'write', scope.folder);
    base.add('write', cache);

    const found = search(this.#folder);
    base.add('hidden', ...found.filter(isClosedToAll).map(({ path }) => join(this.#folder, path)));
    const nested = found.filter(({ path }) => isProtected(basename(path))).map(({ path }) => join(this.#folder, path));
    this.#guarded = scope.access === 'read' ? [] : this.#findGuarded(nested);
    this.#cleaned = this.#cleanFiles(programs);
  }

  /** `more` is laid over the repository. Made for each command, since files come and go. */
  layout(more: readonly Rule[] = []): Layout {
    const { projectDir, deliverablesDir } = this.#at.scope;
    const data = physical(join(projectDir, '.aweek'));
    const rules = [...this.#base.rules];
    for (const path of this.#guarded.map((each) => physical(each)))
      if (path !== this.#folder && ruleFor(rules, path).access === 'write') rules.push({ path, access: 'read' });
    const deliverables = listFolder(join(data, 'agents'))
      .map((agent) => `agents/${agent}/artifacts`)
      .filter((folder) => isRealFolder(data, folder));
    rules.push(
      { path: data, access: 'hidden' },
      ...['.gitignore', ...deliverables].map((path): Rule => ({ path: join(data, path), access: 'read' })),
      ...(deliverablesDir ? [{ path: physical(deliverablesDir), access: 'write' } as const] : []),
    );
    return { rules: [...rules, ...more, ...this.#cleaned], links: this.#base.links };
  }

  #findGuarded(nested: readonly string[]): string[] {
    const { trusted = [], submodules = [] } = this.#at.repository ?? {};
    const named = [...new Set([...PROTECTED_NAMES.map((name) => join(this.#folder, name)), ...nested, ...trusted])];
    // A hook or a skill may be a link to an ordinary file of the project.
    const linked = named
      .filter((path) => !/^\.(git|aweek)$/.test(basename(path)))
      .flatMap((folder) =>
        walk(physical(folder), '', { skip: (name) => name === 'node_modules' })
          .entries.filter(({ stats }) => stats.isSymbolicLink())
          .map(({ path }) => join(folder, path)),
      );
    // Git outside runs what a submodule's settings name, so none may be given any.
    const ofSubmodules = submodules.map((path) => (statsOf(join(path, '.git')) ? join(path, '.git') : path));
    // aweek's own programs run outside, and may be installed in the project.
    return [...named, ...linked, ...ofSubmodules, join(packageRoot, 'dist')];
  }

  /** Stand-ins for the open files that hold a login. In a worktree they are in git's history anyway. */
  #cleanFiles(programs: readonly string[]): Rule[] {
    const { scope, repository, standIns } = this.#at;
    const ofClis = walk(scope.projectDir, '', { skip: (name, path) => !CLI_SETTINGS.test(path) && !isProtected(name) })
      .entries.filter(({ path }) => CLI_SETTINGS.test(path))
      .map(({ path }) => join(scope.projectDir, path));
    const ofTools = [
      ...(repository ? [join(repository.commonDir, 'config')] : []),
      ...(scope.readPaths ?? []).map((folder) => join(folder, '.git/config')),
      ...[...programs.filter((path) => basename(path) === 'bin'), '/usr/local/bin', '/usr/bin'].map((path) =>
        join(dirname(path), 'etc/npmrc'),
      ),
      ...['/etc/npmrc', '/etc/pip.conf', '/etc/gitconfig'],
    ];
    mkdirSync(standIns, { recursive: true });
    const cleaning = (clean: (text: string) => string) => (file: string) => {
      const [path, text] = [physical(file), textOf(file)];
      if (clean(text) === text || ruleFor(this.#base.rules, path).access === 'hidden') return [];
      const standIn = join(standIns, digest(path));
      writeFileSync(standIn, clean(text));
      return [{ path, access: 'read', standIn } as const];
    };
    return [...ofClis.flatMap(cleaning(withoutKeys)), ...ofTools.flatMap(cleaning(withoutLogins))];
  }
}

const isProtected = (name: string): boolean => PROTECTED_NAMES.includes(name);

function search(folder: string): Entry[] {
  const skip = (name: string, path: string): boolean => {
    const parents = path.split('/').slice(0, -1);
    return name === 'node_modules' || parents.length >= SEARCH_DEPTH || parents.some(isProtected);
  };
  return walk(physical(folder), '', { skip, maxEntries: MAX_SEARCHED }).entries;
}

/** Any project's data, and sockets: the kernel's list lacks those of containers, and those opened by a relative path. */
function isClosedToAll({ path, stats }: Entry): boolean {
  return stats.isSocket() || (stats.isDirectory() && basename(path) === '.aweek');
}

function closedIn(folder: string): string[] {
  return search(folder)
    .filter(isClosedToAll)
    .map(({ path }) => join(folder, path));
}
