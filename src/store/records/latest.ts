// `.aweek/latest/<routine>` is a link to the routine's latest deliverables, for the owner's scripts. It lies outside the
// agents' folders and aweek never reads through it. It follows from the stored tasks, so a backup need not hold it.
import { readlinkSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import type { Routine } from '../../core/recurrence/routine.ts';
import type { Task } from '../../core/task/task.ts';
import { makeFolderIn } from '../../files/folders.ts';
import { listFolder } from '../../files/text-file.ts';
import { isRealFolder, statsOf, walk } from '../../files/walk.ts';
import type { Files } from '../files.ts';
import { deliverablesDir, mapAgents } from './agents.ts';
import { latestOccurrence, readRoutines } from './routines.ts';

const FOLDER = 'latest';

type Named = Pick<Routine, 'id' | 'agent'>;

export const latestPath = (files: Files, { id }: Pick<Routine, 'id'>): string => files.path(`${FOLDER}/${id}`);

/** Whether the task completed and has something in a folder that is reached through no link. */
export function hasDelivered(files: Files, { status, agent, id }: Task): boolean {
  const folder = (): string => relative(files.dataDir, deliverablesDir(files, agent, id));
  return status === 'completed' && walk(files.dataDir, folder(), { maxEntries: 1 }).entries.length > 0;
}

/** Points the link at the routine's latest occurrence that has deliverables, or removes it. Call it in a transaction. */
export function linkLatest(files: Files, routine: Named): void {
  const task = latestOccurrence(files, routine, (each) => hasDelivered(files, each));
  if (task) pointAt(files, routine, task);
  else unlinkLatest(files, routine);
}

function pointAt(files: Files, routine: Named, task: Task): void {
  const link = latestPath(files, routine);
  // Relative, so that it holds when the project is moved.
  const target = relative(dirname(link), deliverablesDir(files, task.agent, task.id));
  if (statsOf(link)?.isSymbolicLink() && readlinkSync(link) === target) return;
  makeFolderIn(files.dataDir, FOLDER);
  // A rename replaces it in one step, so a reader never finds it missing.
  const next = files.path(`${FOLDER}/.next`);
  rmSync(next, { force: true });
  symlinkSync(target, next);
  renameSync(next, link);
}

export function unlinkLatest(files: Files, routine: Pick<Routine, 'id'>): void {
  const link = latestPath(files, routine);
  if (isRealFolder(files.dataDir, FOLDER) && statsOf(link)?.isSymbolicLink()) rmSync(link);
}

/** Makes every routine's link anew, and removes the links of routines that are gone. */
export function relinkLatest(files: Files): void {
  const { results, issues } = mapAgents(files, ({ slug }) => {
    const routines = readRoutines(files, slug);
    for (const routine of routines) linkLatest(files, routine);
    return routines.map(({ id }) => id);
  });
  const kept = new Set(results.flat());
  if (issues.length === 0)
    for (const id of listFolder(files.path(FOLDER))) if (!kept.has(id)) unlinkLatest(files, { id });
}
