import { basename, join } from 'node:path';
import { slugFrom } from '../core/agent.ts';
import { FileError } from '../core/errors.ts';
import type { RunnerName } from '../core/fields.ts';
import { type Declared, declaredIn } from '../core/identity/declared.ts';
import { decodeLines, MEBIBYTE, readBytes } from '../files/text-file.ts';
import { walk } from '../files/walk.ts';
import { readRemembered } from '../store/remembered.ts';
import { frontMatterOf, type Identity, parseIdentity } from './identity.ts';

export interface IdentityFile {
  slug: string;
  scope: 'project' | 'user' | 'plugin';
  host: RunnerName;
  path: string;
  /** The plugin that it came with, its name in that plugin, and the plugin's folder. */
  plugin?: { name: string; agent: string; root: string };
}

/** Where to look, and whose folders win. */
export interface Search {
  projectDir: string;
  runner: RunnerName;
  env: Record<string, string | undefined>;
}

/** Relative to the folder. A link right inside it is the owner's way to add a collection, so it is followed. */
export function markdownIn(folder: string): string[] {
  const { entries } = walk(folder);
  const linkedIn = entries
    .filter(({ path, stats }) => stats.isSymbolicLink() && !path.includes('/'))
    .flatMap((link) => walk(join(folder, link.path)).entries.map(({ path }) => join(link.path, path)));
  return [...entries.map(({ path }) => path), ...linkedIn]
    .filter((name) => /^[^.].*\.md$/i.test(basename(name)))
    .sort();
}

/** Also a translated one, such as `README.zh-CN.md`. */
export function isReadme({ path }: Pick<IdentityFile, 'path'>): boolean {
  return /^readme(\.[\w-]+|[_-][a-z]{2}([_-][a-z]{2})?)?\.md$/i.test(basename(path));
}

export const slugOfFileName = (path: string): string => slugFrom(basename(path).slice(0, -3));

const gone = (path: string): FileError => new FileError(path, 'is gone, or is a broken link.', 'Put the file back.');

export function readIdentity({ path, plugin }: Pick<IdentityFile, 'path' | 'plugin'>): Identity {
  const identity = readRemembered(path, MEBIBYTE, parseIdentity, (bytes) =>
    parseIdentity(decodeLines(bytes, path), path),
  );
  if (!identity) throw gone(path);
  if (!plugin) return identity;
  return { ...identity, systemPrompt: identity.systemPrompt.replace(/\$\{CLAUDE_PLUGIN_ROOT\}/g, () => plugin.root) };
}

/** Its `name`. Undefined too if it cannot be read, which whoever uses the file will report. */
export function nameIn(path: string): string | undefined {
  try {
    return readIdentity({ path }).name;
  } catch (error) {
    if (error instanceof FileError) return undefined;
    throw error;
  }
}

export function readDeclared({ path }: IdentityFile, withLimits = true): Declared {
  const bytes = readBytes(path, MEBIBYTE);
  if (!bytes) throw gone(path);
  return declaredIn(frontMatterOf(decodeLines(bytes, path)), path, withLimits);
}
