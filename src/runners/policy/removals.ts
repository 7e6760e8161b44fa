// Commands that would take away the team: its identities, which git need not know of, and aweek's data and backups.
import { basename, dirname, join, resolve } from 'node:path';
import { statsOf } from '../../files/walk.ts';
import { ALL_RUNNERS } from '../descriptions.ts';
import {
  backupsFolder,
  expansions,
  isDeliverable,
  isSpeltOut,
  isWithin,
  physical,
  place,
  type Scope,
} from './files.ts';

const REMOVERS = /^(rm|unlink|shred|truncate|trash(-put)?|mv)$/;
const REMOVING = "Removing or moving an agent's identity or aweek's data";
const UNTRACKED = "Removing untracked files where the team's identities are, in place of naming the paths to remove,";
/** Git ignores aweek's data. */
const IGNORED = 'Removing ignored files';

function teamFolders(scope: Scope): string[] {
  const identities = ALL_RUNNERS.flatMap(({ identities: { projectFolders, userFolders } }) => [
    ...projectFolders.map((folder) => join(scope.projectDir, folder)),
    ...userFolders({ HOME: scope.home }),
  ]);
  return [...identities, join(scope.projectDir, '.aweek'), backupsFolder(scope)];
}

/** Removing a link leaves what it leads to, so the last part of the path is not followed. */
const entryOf = (path: string): string => join(physical(dirname(resolve(path))), basename(resolve(path)));

/** Letter case is ignored because macOS ignores it. */
const holds = (folder: string, path: string): boolean =>
  join(path, '/').toLowerCase().startsWith(join(folder, '/').toLowerCase());

function touchesTeam(path: string, scope: Scope, asDestination = false): boolean {
  if (isDeliverable(path, scope)) return false;
  const folders = teamFolders(scope).flatMap((folder) => [folder, entryOf(folder), physical(folder)]);
  return expansions(path, scope)
    .map(entryOf)
    .some((entry) => folders.some((folder) => holds(folder, entry) || (!asDestination && holds(entry, folder))));
}

/** The words that are neither options nor the values of the options in `withValue`. */
function operands(args: string[], withValue: RegExp): string[] {
  return args.filter((arg, index) => !arg.startsWith('-') && !withValue.test(args[index - 1] ?? ''));
}

function removesTeam(program: string, args: string[], cwd: string, scope: Scope): boolean {
  const paths = operands(args, /^(-t|--target-directory)$/).filter((word) => word !== ';'); // The end of find's -exec
  const destination = program === 'mv' && !args.some((arg) => /^(-t|--target)/.test(arg)) ? paths.length - 1 : -1;
  return paths.some((word, index) => touchesTeam(place(word, cwd, scope), scope, index === destination));
}

/** Where git works, its verb and the verb's arguments. */
function readGit(args: string[], cwd: string, scope: Scope): { dir: string; verb?: string; rest: string[] } {
  let [dir, at] = [cwd, 0];
  for (; args[at]?.startsWith('-'); at++) {
    const [, option = '', attached] = /^([^=]*)(?:=(.*))?$/s.exec(args[at] ?? '') ?? [];
    const value = attached ?? (/^(-[Cc]|--work-tree|--git-dir)$/.test(option) ? args[++at] : undefined);
    if (option === '-C' || option === '--work-tree') dir = place(value ?? '.', dir, scope);
  }
  return { dir, verb: args[at], rest: args.slice(at + 1) };
}

/** The top of the checkout that holds `dir`. */
function checkoutOf(dir: string, scope: Scope): string {
  for (let folder = physical(dir); folder !== dirname(folder); folder = dirname(folder))
    if (statsOf(join(folder, '.git'))) return folder;
  return isWithin(scope.folder, physical(dir)) ? scope.folder : dir;
}

/** Git's own wildcards also match `/` and a leading dot. */
function pathspecTouchesTeam(pathspec: string, dir: string, scope: Scope): boolean {
  const path = place(pathspec.replace(/[^/]*[*?[].*$/s, '') || '.', dir, scope);
  const ofAnotherKind = /[*?[].*\.(?!md$)\w+$/i.test(pathspec);
  return pathspec.startsWith(':') || !isSpeltOut(path, scope) || (!ofAnotherKind && touchesTeam(path, scope));
}

function gitLoss(args: string[], cwd: string, scope: Scope): string | undefined {
  const { dir, verb, rest } = readGit(args, cwd, scope);
  const has = (letters: string, long = '$^'): boolean =>
    rest.some((arg) => new RegExp(`^(-[a-z]*[${letters}][a-zX]*|--(${long}))$`).test(arg));
  if (verb === 'rm' || verb === 'mv')
    return !has('n', 'cached|dry-run') && removesTeam(verb, rest, dir, scope) ? REMOVING : undefined;

  const cleans = verb === 'clean' && !has('n', 'dry-run|help');
  const stashes = verb === 'stash' && rest[0] !== 'show' && has('ua', 'include-untracked|all');
  if (!cleans && !stashes) return undefined;
  const inWorktree =
    scope.folder !== scope.projectDir && isSpeltOut(dir, scope) && isWithin(scope.folder, physical(dir));
  if (!inWorktree && (cleans ? has('xX') : has('a', 'all'))) return IGNORED;
  // What follows `git stash save` is a message.
  const named =
    rest[0] === 'save'
      ? []
      : operands(stashes && rest[0] === 'push' ? rest.slice(1) : rest, /^(-[a-z]*[em]|--exclude|--message)$/);
  const everything = stashes && isSpeltOut(dir, scope) ? checkoutOf(dir, scope) : '.';
  const pathspecs = named.length > 0 ? named : [everything];
  return pathspecs.some((pathspec) => pathspecTouchesTeam(pathspec, dir, scope)) ? UNTRACKED : undefined;
}

/** What the command would do to the team, as the start of a refusal. */
export function lossOfTeam([program = '', ...args]: string[], cwd: string, scope: Scope): string | undefined {
  if (program === 'git') return gitLoss(args, cwd, scope);
  return REMOVERS.test(program) && removesTeam(program, args, cwd, scope) ? REMOVING : undefined;
}
