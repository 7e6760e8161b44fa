// The one way to list a tree. An agent may have made it, so it can hold links, cycles, odd names or a million files.
import { lstatSync, opendirSync, type Stats } from 'node:fs';
import { join } from 'node:path';

const MAX_ENTRIES = 10_000;
const MAX_DEPTH = 32;

export interface Entry {
  /** Relative to the walk's base. */
  path: string;
  /** Of the entry itself, so a link is a link. */
  stats: Stats;
}

export interface Tree {
  /** Shallowest first, so a limit costs the deepest entries. */
  entries: Entry[];
  /** False if a limit was reached, or something could not be listed. */
  whole: boolean;
}

interface WalkOptions {
  /** Leaves an entry out, with all that it holds. */
  skip?(name: string, path: string): boolean;
  maxEntries?: number;
}

/**
 * Lists what lies below `base/folder`, and never throws. `base` is trusted. Below it no link is followed, not even
 * one on the way to `folder`.
 */
export function walk(base: string, folder = '', { skip, maxEntries = MAX_ENTRIES }: WalkOptions = {}): Tree {
  const tree: Tree = { entries: [], whole: true };
  const queue = isRealFolder(base, folder) ? [{ parent: folder, depth: 1 }] : [];
  let seen = 0;
  for (const { parent, depth } of queue) {
    const names = namesIn(join(base, parent), maxEntries - seen + 1);
    tree.whole &&= names !== undefined;
    for (const name of names ?? []) {
      if (++seen > maxEntries) return { ...tree, whole: false };
      const path = join(parent, name);
      if (skip?.(name, path)) continue;
      // This also fails for a name that is not UTF-8, which no string can spell.
      const stats = statsOf(join(base, path));
      if (stats) tree.entries.push({ path, stats });
      if (!stats || (stats.isDirectory() && depth === MAX_DEPTH)) tree.whole = false;
      else if (stats.isDirectory()) queue.push({ parent: path, depth: depth + 1 });
    }
  }
  return tree;
}

/** The entry's own stats, or undefined when it cannot be reached for any reason. */
export function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Whether `base/folder` is a folder, and is reached through no link. */
export function isRealFolder(base: string, folder: string): boolean {
  const parts = folder.split('/').filter(Boolean);
  return parts.every((_, index) => statsOf(join(base, ...parts.slice(0, index + 1)))?.isDirectory());
}

function namesIn(folder: string, most: number): string[] | undefined {
  try {
    const listing = opendirSync(folder);
    try {
      const names: string[] = [];
      for (let entry = listing.readSync(); entry && names.length < most; entry = listing.readSync())
        names.push(entry.name);
      return names.sort();
    } finally {
      listing.closeSync();
    }
  } catch {
    return undefined;
  }
}
