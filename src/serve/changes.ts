// Notices changes to the project. Each folder gets one plain watcher, since a recursive one on Linux watches every file.
import { type FSWatcher, lstatSync, readdirSync, watch } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { SECOND } from '../core/instant.ts';

/** `transcript` means that a run said something and nothing else changed. */
export type Change = 'change' | 'transcript';

/** Answers also age with the clock: a heartbeat becomes overdue, a week ends. */
const REFRESH_MS = 15 * SECOND;
const UNWATCHED = ['.locks', '.staging'];

/** Calls `onChange` for every change, at once. Returns the function that stops it. */
export function watchProject(
  dataDir: string,
  identityFolders: () => string[],
  onChange: (change: Change) => void,
): () => void {
  const watchers = new Map<string, FSWatcher>();

  function drop(folder: string): void {
    if (!watchers.has(folder)) return;
    for (const [path, watcher] of watchers) {
      if (path !== folder && !path.startsWith(`${folder}/`)) continue;
      watcher.close();
      watchers.delete(path);
    }
  }

  /** A folder for each task would grow with history. A run's own writes are followed by a commit. */
  const belongs = (path: string): boolean =>
    path === dataDir ||
    (path.startsWith(`${dataDir}/`) &&
      !(dirname(path) === dataDir && UNWATCHED.includes(basename(path))) &&
      !(basename(dirname(path)) === 'artifacts' && dirname(dirname(path)) !== dataDir));

  function onEvent(folder: string, event: string, name: string): void {
    const path = join(folder, name);
    if (folder === dirname(dataDir) && path !== dataDir) return;
    if (event === 'rename' && belongs(path)) {
      drop(path);
      if (lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) add(path);
    }
    // A hire may bring the first identity file of its folder.
    if (folder === join(dataDir, 'agents')) addRoots();
    onChange(name.endsWith('.jsonl') && basename(folder) === 'transcripts' ? 'transcript' : 'change');
  }

  function add(folder: string): void {
    if (watchers.has(folder)) return;
    try {
      const watcher = watch(folder, (event, name) => onEvent(folder, event, name ?? ''));
      watchers.set(folder, watcher);
      watcher.on('error', () => drop(folder));
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        if (entry.isDirectory() && belongs(join(folder, entry.name))) add(join(folder, entry.name));
      }
    } catch {
      // The folder is gone, or the system has no watchers left. The regular refresh still covers it.
    }
  }

  function addRoots(): void {
    for (const folder of [dirname(dataDir), dataDir, ...identityFolders()]) add(folder);
  }

  addRoots();
  const timer = setInterval(() => {
    addRoots();
    onChange('change');
  }, REFRESH_MS);

  return () => {
    clearInterval(timer);
    for (const watcher of watchers.values()) watcher.close();
  };
}
