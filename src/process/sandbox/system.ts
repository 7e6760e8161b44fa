// Builds the list of paths that a command may see, starting with the system's own.
import { readlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { listFolder } from '../../files/text-file.ts';
import { statsOf } from '../../files/walk.ts';
import type { Layout, Rule } from './layout.ts';

const SYSTEM = [
  ...['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/libx32', '/etc', '/opt', '/sys'],
  ...['/nix/store', '/run/current-system', '/gnu/store', '/snap', '/home/linuxbrew/.linuxbrew'],
  ...['/var/cache/fontconfig', '/var/lib/dpkg', '/var/lib/ca-certificates'],
];
const MAX_LINKS = 40;

/** Collects rules for paths as they are spelt, whatever links lie on the way. */
export class LayoutBuilder implements Layout {
  readonly rules: Rule[] = [];
  readonly links = new Map<string, string>();

  /** It starts with the programs and settings of the system, less what only root may read. */
  constructor() {
    if (process.platform !== 'linux') return;
    this.add('read', ...SYSTEM);
    if (process.getuid?.() !== 0) return;
    const below = (folder: string): string[] => listFolder(folder).map((name) => join(folder, name));
    const entries = below('/etc').flatMap((path) => [path, ...(isOpenFolder(path) ? below(path) : [])]);
    this.add('hidden', ...entries.filter((path) => ((statsOf(path)?.mode ?? 0o4) & 0o4) === 0));
  }

  add(access: Rule['access'], ...paths: readonly string[]): void {
    for (const path of paths) this.rules.push({ path: this.#follow(path, access !== 'hidden'), access });
  }

  #follow(path: string, isOpened: boolean, hops = 0): string {
    if (path === '/') return path;
    const entry = resolve(this.#follow(dirname(path), isOpened, hops), path.slice(path.lastIndexOf('/') + 1));
    if (hops > MAX_LINKS || !statsOf(entry)?.isSymbolicLink()) return entry;
    const target = readlinkSync(entry);
    if (isOpened) this.links.set(entry, target);
    return this.#follow(resolve(dirname(entry), target), isOpened, hops + 1);
  }
}

function isOpenFolder(path: string): boolean {
  const stats = statsOf(path);
  return stats?.isDirectory() === true && (stats.mode & 0o4) !== 0;
}
