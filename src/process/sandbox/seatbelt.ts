// A layout on macOS, as the library's file rules. There a path that may not be read can still be written, and a
// refusal to write beats every permission below it.
import { dirname, join, relative } from 'node:path';
import type { FilesystemConfig } from '@anthropic-ai/sandbox-runtime';
import { inOrder, isAtOrBelow, type Layout, type Rule, ruleFor } from './layout.ts';

/** Where people keep things. The rest of the disk is the system's, and programs need much of it. */
const PRIVATE_FOLDERS = ['/Users', '/Volumes', '/private/tmp', '/private/var/folders', '/private/var/root'];
/** Every name that aweek gives a file is made of these. */
const NAME_CHARACTERS = [...'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-'];

export function fileRules(layout: Layout): FilesystemConfig {
  const rules = inOrder(layout.rules.map((rule) => (rule.standIn ? { path: rule.path, access: 'hidden' } : rule)));
  const odd = rules.find(({ path }) => /[*?[\]]/.test(path));
  if (odd) throw new Error(`On macOS it cannot guard a path with *, ?, [ or ] in it: ${odd.path}`);
  const pathsWith = (...accesses: Rule['access'][]): string[] =>
    rules.filter(({ access }) => accesses.includes(access)).map(({ path }) => path);
  const writable = pathsWith('write');
  const guarded = rules.filter(
    ({ path, access }) => access !== 'write' && ruleFor(rules, dirname(path)).access === 'write',
  );
  return {
    denyRead: [...PRIVATE_FOLDERS, ...pathsWith('hidden')],
    allowRead: [...pathsWith('read', 'write'), ...layout.links.keys()],
    allowWrite: writable,
    denyWrite: guarded.flatMap(({ path }) => {
      const kept = writable.find((each) => isAtOrBelow(path, each));
      return kept ? allBut(path, kept) : [path];
    }),
  };
}

/** Globs for all that is in `folder` but `kept` and the way to it. The library's globs have no negation. */
function allBut(folder: string, kept: string): string[] {
  const names = relative(folder, kept).split('/');
  return names.flatMap((name, depth) => {
    const differing = [...name].flatMap((character, at) => {
      const others = NAME_CHARACTERS.filter((other) => other.toLowerCase() !== character.toLowerCase());
      const start = name.slice(0, at);
      return [`${start}[${others.join('')}]*`, ...(at > 0 ? [start] : [])];
    });
    return [...differing, `${name}?*`].map((glob) => join(folder, ...names.slice(0, depth), glob));
  });
}
