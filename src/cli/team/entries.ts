// The entries of an agent's lists, as they are typed at a terminal.
import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { hostFrom } from '../../core/access/hosts.ts';
import { askPatternFrom } from '../../core/access/patterns.ts';

/** A relative path starts where the owner is, which need not be the project's top folder. */
export function fromHere(path: string): string {
  return path.startsWith('~') ? path : resolve(path);
}

/** The stored entry that `typed` became when it was added, or else `typed` itself. */
export function storedEntry(typed: string, listed: readonly string[]): string {
  const forms = [String, askPatternFrom, hostFrom, fromHere, (path: string) => realpathSync(path)].flatMap((read) => {
    try {
      return read(typed);
    } catch {
      return [];
    }
  });
  return forms.find((form) => listed.includes(form)) ?? typed;
}
