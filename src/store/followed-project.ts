import { realpathSync } from 'node:fs';
import { Project } from './project.ts';

/**
 * A project whose folder may be renamed while this process works on it. The process makes it its working folder, which
 * the system keeps track of, and every path is built from where that is now.
 */
export function followProject(dir: string): FollowedProject {
  process.chdir(dir);
  const moves = new AbortController();
  let lastDir = realpathSync.native('.');

  function dirNow(): string {
    const before = lastDir;
    try {
      lastDir = realpathSync.native('.');
    } catch {
      // It was deleted, which whatever uses the path will report.
    }
    if (lastDir !== before) moves.abort();
    return lastDir;
  }

  return new (class extends Project {
    readonly moved = moves.signal;
    override get dir(): string {
      return dirNow();
    }
  })(dir);
}

export interface FollowedProject extends Project {
  /** Aborted as soon as any use of the project finds that it has moved. */
  moved: AbortSignal;
}
