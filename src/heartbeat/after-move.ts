// What a task needs when its project's folder has moved, in a run or between two.
import { renameSync, rmdirSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { makeFolderIn } from '../files/folders.ts';
import { statsOf, walk } from '../files/walk.ts';
import { hasOwnership } from '../run/check.ts';
import type { Job } from './job.ts';

/**
 * In the instant before its run was stopped, the agent may have written a deliverable at the project's old place.
 * This brings those along, and removes the folders that writing them made. Gives the deliverables' new folder.
 */
export function bringDeliverablesAlong({ project, deliverablesDir }: Job, oldDir: string): string {
  const folder = relative(oldDir, deliverablesDir);
  // Another project may stand there by now.
  if (statsOf(join(oldDir, '.aweek/config.json'))) return join(project.dir, folder);
  try {
    for (const { path, stats } of walk(oldDir, folder).entries.reverse()) {
      makeFolderIn(project.dataDir, relative('.aweek', dirname(path)));
      if (stats.isDirectory()) rmdirSync(join(oldDir, path));
      else renameSync(join(oldDir, path), join(project.dir, path));
    }
    for (let empty = deliverablesDir; empty.startsWith(oldDir); empty = dirname(empty)) rmdirSync(empty);
  } catch {
    // Usually nothing is there. Otherwise what is left is not only aweek's, so it stays.
  }
  return join(project.dir, folder);
}

/** The stamps of a task's required files are kept by absolute path, and one of those paths shows where the project was. */
export function relocatedStamps({ project, task, deliverablesDir }: Job): Record<string, string> {
  const stamps = Object.entries(task.filesBefore ?? {});
  const folder = `/${relative(project.dir, deliverablesDir)}/`;
  const oldDir = stamps.find(([path]) => path.includes(folder))?.[0].split(folder)[0] ?? project.dir;
  const moved = stamps.flatMap(([path, stamp]): [string, string][] => {
    if (oldDir === project.dir || !path.startsWith(`${oldDir}/`)) return [[path, stamp]];
    // A stamp with no prefix would count any changed file as the task's work, and in a copy every file has changed.
    return stamp === '' || hasOwnership(stamp) ? [[project.dir + path.slice(oldDir.length), stamp]] : [];
  });
  return Object.fromEntries(moved);
}
