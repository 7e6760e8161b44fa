// Notices changes to the project. Each folder gets one plain watcher, since a recursive one on Linux watches every file.
import { type FSWatcher, lstatSync, readdirSync, watch } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { SECOND } from '../core/time/instant.ts';

/** `transcript` means that a run said something and nothing else changed. */
export type Change = 'change' | 'transcript';

export interface ProjectWatch {
  /** A cache for what was read from the folder. A change replaces it, and a folder that is not watched has none. */
  readingsOf(folder: string): Map<string, unknown> | undefined;
  stop(): void;
}

/** Answers also age with the clock: a heartbeat becomes overdue, a week ends. */
const REFRESH_MS = 15 * SECOND;
/** Some file systems, such as network shares, report nothing. So every fourth refresh reads all afresh. */
const REFRESHES_TRUSTED = 4;
const UNWATCHED = ['.locks', '.staging'];

/** Calls `onChange` for every change, at once. */
export function watchProject(
  dataDir: string,
  identityFolders: () => string[],
  onChange: (change: Change) => void,
): ProjectWatch {
  const watched = new Map<string, { watcher: FSWatcher; readings: Map<string, unknown> }>();

  function forget(folder: string): void {
    const entry = watched.get(folder);
    if (entry) entry.readings = new Map();
  }

  function drop(folder: string): void {
    if (!watched.has(folder)) return;
    for (const [path, { watcher }] of watched) {
      if (path !== folder && !path.startsWith(`${folder}/`)) continue;
      watcher.close();
      watched.delete(path);
    }
  }

  /**
   * Deliverables' folders are not watched, since they grow with history. A run's writes are followed by a commit
   * anyway.
   */
  const belongs = (path: string): boolean =>
    path === dataDir ||
    (path.startsWith(`${dataDir}/`) &&
      !(dirname(path) === dataDir && UNWATCHED.includes(basename(path))) &&
      !(basename(dirname(path)) === 'artifacts' && dirname(dirname(path)) !== dataDir));

  function onEvent(folder: string, event: string, name: string): void {
    const path = join(folder, name);
    if (folder === dirname(dataDir) && path !== dataDir) return;
    if (folder === dataDir && UNWATCHED.includes(name)) return;
    forget(folder);
    if (event === 'rename' && belongs(path)) {
      drop(path);
      if (lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) add(path);
    }
    // A hire may bring the first identity file of its folder.
    if (folder === join(dataDir, 'agents')) addRoots();
    onChange(name.endsWith('.jsonl') && basename(folder) === 'transcripts' ? 'transcript' : 'change');
  }

  function add(folder: string): void {
    if (watched.has(folder)) return;
    try {
      const watcher = watch(folder, (event, name) => onEvent(folder, event, name ?? ''));
      watched.set(folder, { watcher, readings: new Map() });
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
  let refreshes = 0;
  const timer = setInterval(() => {
    if (++refreshes % REFRESHES_TRUSTED === 0) for (const folder of watched.keys()) forget(folder);
    addRoots();
    onChange('change');
  }, REFRESH_MS);

  return {
    readingsOf: (folder) => watched.get(folder)?.readings,
    stop() {
      clearInterval(timer);
      for (const { watcher } of watched.values()) watcher.close();
    },
  };
}
