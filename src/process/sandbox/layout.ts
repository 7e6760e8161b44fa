// What a confined command finds on the disk: a list of rules, of which the deepest decides. The rest is hidden.
import { dirname } from 'node:path';

export interface Rule {
  /** Absolute, with every link followed. */
  path: string;
  /** `scratch` is a folder that is empty at each command's start, and holds only what deeper rules put in it. */
  access: 'hidden' | 'read' | 'write' | 'scratch';
  /** What is shown in its place. macOS cannot do that, and hides it. */
  standIn?: string;
  /** Whether the sockets in it may be used. Everywhere else they are hidden. */
  hasSockets?: boolean;
}

export interface Layout {
  /** Of two rules for one path, the later holds. */
  rules: readonly Rule[];
  /** The links on the way to what is open, by their paths. Without them it could be reached only by its true path. */
  links: ReadonlyMap<string, string>;
}

export function isAtOrBelow(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder === '/' ? '/' : `${folder}/`);
}

export function ruleFor(rules: readonly Rule[], path: string): Rule {
  const own = rules.findLast((rule) => rule.path === path);
  return own ?? (path === '/' ? { path, access: 'hidden' } : ruleFor(rules, dirname(path)));
}

/** One rule for each path, and a folder's before those below it. */
export function inOrder(rules: readonly Rule[]): Rule[] {
  return [...new Map(rules.map((rule) => [rule.path, rule])).values()].sort((a, b) => a.path.length - b.path.length);
}
