// The links that no mount can guard, and that an agent CLI follows from outside. They are put right after each command.
import { readlinkSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { randomSuffix } from '../../files/ids.ts';
import { statsOf } from '../../files/walk.ts';
import { PROTECTED_NAMES, physical, refuseRead, type Scope } from '../policy/files.ts';

/** A CLI puts these in the prompt, wherever they lead. */
const INSTRUCTIONS = ['AGENTS.md', 'CLAUDE.md', 'CLAUDE.local.md', 'CONTEXT.md'];

const targetOf = (path: string): string | undefined =>
  statsOf(path)?.isSymbolicLink() ? readlinkSync(path) : undefined;

/** Call this before a command, and the returned function after it. That returns the paths which it had to restore. */
export function watchLinks(scope: Scope): () => string[] {
  const inFolder = (names: readonly string[]): string[] =>
    scope.access === 'read' ? [] : names.map((name) => join(scope.folder, name));
  const settings = inFolder(PROTECTED_NAMES).map((path) => ({ path, target: targetOf(path) }));
  const instructions = inFolder(INSTRUCTIONS).map((path) => ({ path, target: targetOf(path), end: physical(path) }));
  return () => {
    const replaced = settings.filter(({ path, target }) => target !== undefined && targetOf(path) !== target);
    const misled = instructions.filter(({ path, end }) => physical(path) !== end && refuseRead(path, scope));
    for (const { path, target } of [...replaced, ...misled]) {
      const wasKept = targetOf(path) === target;
      // Put aside and not deleted, since it may be the owner's.
      if (statsOf(path)) renameSync(path, `${path}.refused-${randomSuffix()}`);
      if (target !== undefined && !wasKept) symlinkSync(target, path);
    }
    return [...replaced, ...misled].map(({ path }) => path);
  };
}
