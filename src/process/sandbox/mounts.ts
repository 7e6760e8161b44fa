// A layout on Linux: the arguments of a bubblewrap in which the library's own then starts.
// The library's file rules would not do here. They skip a path with `[` or `*` in it, let a write to a hidden folder
// seem to succeed, leave files in the working folder that git sees, and cannot show one folder in another's place.
import { readFileSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { statsOf } from '../../files/walk.ts';
import { inOrder, type Layout, type Rule, ruleFor } from './layout.ts';

export function mountArguments({ rules: given, links }: Layout): string[] {
  const present = given.filter(({ path, standIn }) => statsOf(standIn ?? path));
  const rules = inOrder([...present, ...hiddenTmpParents(present, links)]);
  const parents = new Map(rules.map((rule) => [rule, ruleFor(rules, dirname(rule.path))]));
  const needed = rules.filter((rule) => {
    const parent = parents.get(rule);
    return rule.standIn || parent?.standIn || rule.access === 'write' || rule.access !== parent?.access;
  });
  const emptied = needed.filter(({ path, access }) => access === 'hidden' && statsOf(path)?.isDirectory());
  const mount = (rule: Rule): string[] => {
    const { path, access, standIn = path } = rule;
    if (access === 'scratch' || emptied.includes(rule)) return ['--tmpfs', path];
    if (access !== 'write') return ['--ro-bind', access === 'hidden' ? '/dev/null' : standIn, path];
    const bind = ['--bind', standIn, path];
    const below = rule.standIn ? [] : needed.filter((each) => parents.get(each) === rule);
    // A folder with a mount on it cannot be renamed, even once that mount is covered. So none on the way to a
    // protected path can be put aside and made anew.
    const pins = [...new Set(below.flatMap((each) => foldersBetween(path, each.path)))];
    return pins.length > 0 ? [...bind, ...pins.flatMap((pin) => ['--ro-bind', pin, pin]), ...bind] : bind;
  };
  return [
    ...needed.flatMap(mount),
    ...[...links].flatMap(([path, target]) =>
      isSynthetic(ruleFor(rules, dirname(path))) ? ['--symlink', target, path] : [],
    ),
    ...['--dev', '/dev', '--bind', '/proc', '/proc'],
    ...[...emptied, { path: '/' }].flatMap(({ path }) => ['--remount-ro', path]),
  ];
}

/** A folder that the sandbox builds from scratch needs its links recreated. Any other already has them. */
const isSynthetic = ({ path, access }: Rule): boolean => access === 'hidden' || path === '/tmp';

function foldersBetween(top: string, path: string): string[] {
  const parent = dirname(path);
  return parent === top ? [] : [...foldersBetween(top, parent), parent];
}

/** A command's `/tmp` is its own. What is opened below it sits in a hidden folder, like everything else that is. */
function hiddenTmpParents(rules: readonly Rule[], links: Layout['links']): Rule[] {
  const tops = [...rules.map(({ path }) => path), ...links.keys()].flatMap(
    (path) => /^\/tmp\/[^/]+(?=\/)/.exec(path)?.[0] ?? [],
  );
  return tops.filter((top) => !rules.some(({ path }) => path === top)).map((path) => ({ path, access: 'hidden' }));
}

/** A socket answers even in a folder that is only read. These are the ones that something outside listens on. */
export function hiddenSockets(rules: readonly Rule[]): Rule[] {
  const bound = new Set(readFileSync('/proc/net/unix', 'utf8').match(/(?<= \d+ )\/.*$/gm));
  return [...bound].flatMap((name): Rule[] => {
    try {
      const path = realpathSync.native(name);
      const { access, standIn, hasSockets } = ruleFor(rules, path);
      return access === 'hidden' || standIn || hasSockets || !statsOf(path)?.isSocket()
        ? []
        : [{ path, access: 'hidden' }];
    } catch {
      // It is gone, or as far out of a command's reach as of this process's.
      return [];
    }
  });
}
