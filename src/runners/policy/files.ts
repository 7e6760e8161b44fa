// Which files a run may read and change. Each check gives the reason for a refusal, or nothing.
import { readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { matchesPattern } from '../../core/text/pattern.ts';
import { homeOf } from '../../files/home.ts';
import { statsOf, walk } from '../../files/walk.ts';
import { ALL_RUNNERS } from '../descriptions.ts';
import type { Bounds, TurnRequest } from '../runner.ts';
import { keyPaths } from './keys.ts';

export interface Scope extends Bounds {
  /** Where the run works: the project, or a worktree of it. */
  folder: string;
  home: string;
  /** Folders outside the project that the CLI sends the model to: its skills, and tool output too long to show. */
  cliFolders: readonly string[];
  /** The owner's keys and logins, which `readPaths` does not open. */
  keys?: readonly string[];
}

export function scopeOf(
  bounds: Bounds,
  { folder, env }: Pick<TurnRequest, 'folder' | 'env'>,
  cliFolders: readonly string[],
): Scope {
  return { ...bounds, folder, home: homeOf(env), cliFolders, keys: keyPaths(env) };
}

/** Whether the kernel holds the run's commands. `shell` is never confined. */
export function isConfined({ sandbox, access }: Bounds): boolean {
  return sandbox !== undefined && access !== 'shell';
}

export const isSealed = (bounds: TurnRequest['bounds']): boolean => bounds !== 'bypass' && bounds.sealed === true;

/** Under the home folder. */
const BACKUPS = '.local/share/aweek/projects';

/** Globs for what no run may read. */
export const SECRET_GLOBS = [
  '.aweek/channels/**',
  '.aweek/agents/*/.env',
  '.aweek/backup-*/**',
  '.aweek/.trash/**',
  `${BACKUPS}/**`,
];

// Letter case is ignored because macOS ignores it.
const SECRET = /^(backup-|(channels|\.trash)(\/|$)|agents\/[^/]+\/\.env$)/i;
export const PROTECTED_NAMES = ['.aweek', '.git', ...ALL_RUNNERS.flatMap(({ protectedPaths }) => protectedPaths)];
const PROTECTED = new RegExp(`(^|/)(${PROTECTED_NAMES.join('|').replaceAll('.', '\\.')})(/|$)`, 'i');

/** Where a path leads once every link is followed, also if its end does not exist yet. */
export function physical(path: string, links = 0): string {
  try {
    return realpathSync.native(path);
  } catch {
    if (dirname(path) === path) return path;
  }
  const parent = physical(dirname(path), links);
  const entry = join(parent, basename(path));
  try {
    const target = readlinkSync(entry);
    return links < 40 ? physical(isAbsolute(target) ? target : `${parent}/${target}`, links + 1) : entry;
  } catch {
    return entry;
  }
}

/** Both readings of a path: one tool drops each `..` first, and another leaves it to the kernel, after the links. */
export function destinations(path: string): string[] {
  return [physical(resolve(path)), physical(path)];
}

/** Whether a physical path is the folder or lies below it. */
export function isWithin(folder: string, path: string): boolean {
  return !/^\.\.(\/|$)/.test(relative(physical(folder), path));
}

/** An absolute path for what a tool or a command was given. Its `..` stay, for `destinations`. */
export function locate(path: string, cwd: string, home: string): string {
  const expanded = path.replace(/^~(?=\/|$)/, () => home);
  return isAbsolute(expanded) ? expanded : `${cwd}/${expanded}`;
}

/** The absolute path that a command's word names. */
export function place(word: string, cwd: string, { home, projectDir }: Scope): string {
  // `cd -` goes back to a folder that the text does not name.
  const known = word
    .replace(/^-$/, '$$OLDPWD')
    .replace(/^\$(HOME\b|\{HOME\})/, '~')
    .replace(/^\$(PWD\b|\{PWD\})/, '.')
    .replace(/^\$(AWEEK_PROJECT_DIR\b|\{AWEEK_PROJECT_DIR\})/, () => projectDir);
  return locate(known, cwd, home);
}

export function isSpeltOut(path: string, { folder }: Scope): boolean {
  return !path.replace(folder, '').includes('$');
}

/** Where aweek keeps the backups of all of this user's projects. */
export const backupsFolder = ({ home }: Scope): string => join(home, BACKUPS);

function wildcardMatches(part: string, name: string): boolean {
  const pattern = part.replace(/\?|\[[^[]*?\]|\{[^{,]*,[^{]*?\}/g, '*');
  return (name[0] !== '.' || part[0] === '.') && matchesPattern(pattern, name);
}

/** The names that lead to a secret or a protected folder, by their depth below the project. */
function guardedNames(projectDir: string): string[][] {
  const { entries } = walk(projectDir, '.aweek', {
    skip: (name, path) => path !== `.aweek/${name}` || !SECRET.test(name),
  });
  const copies = entries.map(({ path }) => basename(path));
  return [PROTECTED_NAMES, [...new Set(['channels', 'agents', 'agent', 'backup-0.2', ...copies])], [], ['.env']];
}

/** A command's path as it is written, and each guarded path that the shell could expand its wildcards to. */
export function expansions(path: string, scope: Scope): string[] {
  if (!/[*?[{]/.test(path)) return [path];
  const { projectDir } = scope;
  const guarded = guardedNames(projectDir);
  const parts = relative(projectDir, path).split('/');
  const paths = parts.slice(0, guarded.length).reduce(
    (parents, part, depth) => {
      const names = [part, ...(guarded[depth] ?? []).filter((name) => name !== part && wildcardMatches(part, name))];
      return parents.flatMap((parent) => names.map((name) => join(parent, name)));
    },
    [projectDir],
  );
  const [backups, written] = [backupsFolder(scope), resolve(path).split('/')];
  const reachesBackups = backups.split('/').every((name, depth) => wildcardMatches(written[depth] ?? '', name));
  return [path, ...paths.slice(1), ...(reachesBackups ? [backups] : [])];
}

function isBackup(path: string, scope: Scope): boolean {
  return destinations(path).some((end) => isWithin(backupsFolder(scope), end));
}

export function refuseSecret(path: string, scope: Scope): string | undefined {
  const data = join(scope.projectDir, '.aweek');
  const named = SECRET.test(resolve(path).split(/\/\.aweek\//i)[1] ?? '');
  const reached = destinations(path).some((end) => SECRET.test(relative(physical(data), end)));
  return named || reached || isBackup(path, scope) ? 'It holds secrets, which no run may read.' : undefined;
}

export function refuseRead(path: string, scope: Scope): string | undefined {
  const readable = [scope.folder, scope.projectDir, join(scope.projectDir, '.aweek'), ...scope.cliFolders];
  const outside = destinations(path).filter((end) => !readable.some((folder) => isWithin(folder, end)));
  return refuseSecret(path, scope) ?? outside.map((end) => refuseOutside(end, scope)).find(Boolean);
}

function refuseOutside(end: string, { readPaths = [], keys = [] }: Scope): string | undefined {
  if (!readPaths.some((folder) => isWithin(folder, end))) return 'It is outside the project.';
  // A search of a folder reads all that is in it.
  const holdsKeys = keys.some((key) => isWithin(key, end) || (isWithin(end, physical(key)) && statsOf(key)));
  return holdsKeys ? "It holds the owner's keys or logins, which no run may read." : undefined;
}

export function isDeliverable(path: string, { deliverablesDir }: Scope): boolean {
  return deliverablesDir !== undefined && destinations(path).every((end) => isWithin(deliverablesDir, end));
}

export function refuseProtected(path: string, scope: Scope): string | undefined {
  if (isDeliverable(path, scope)) return undefined;
  const folder = physical(scope.folder);
  const isProtected = (end: string): boolean =>
    PROTECTED.test(relative(folder, end)) ||
    // One of these may itself be a link to a folder with an innocent name.
    PROTECTED_NAMES.some((name) => isWithin(join(folder, name), end));
  const refused =
    PROTECTED.test(relative(scope.folder, path)) || destinations(path).some(isProtected) || isBackup(path, scope);
  return refused ? "It belongs to aweek, git or the CLI's settings, which no run may change." : undefined;
}

export function refuseWrite(path: string, scope: Scope): string | undefined {
  if (isDeliverable(path, scope)) return undefined;
  const inside = destinations(path).every((end) => isWithin(scope.folder, end));
  return (
    refuseProtected(path, scope) ??
    (inside ? undefined : `It is outside ${scope.folder}.`) ??
    (scope.access === 'read' ? 'With read access, only your deliverables folder can be written.' : undefined)
  );
}
