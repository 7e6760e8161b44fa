// What is kept of a result that was sent back or discarded: its files beside the agent's data, its commits under refs.

import { constants, copyFileSync, renameSync, rmSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { codeOf } from '../core/errors.ts';
import type { Task } from '../core/task/task.ts';
import { makeFolderIn, removeTree } from '../files/folders.ts';
import { listFolder } from '../files/text-file.ts';
import { isRealFolder, statsOf } from '../files/walk.ts';
import { gitIn } from '../git/commits.ts';
import type { Repository } from '../git/locate.ts';
import type { Files } from '../store/files.ts';
import { agentFolder, deliverablesDir } from '../store/records/agents.ts';
import { runsOfTask } from '../store/records/runs.ts';
import { filesUnder, type ResultFile, resultFiles } from './files.ts';

const MAX_BYTES_KEPT = 512 * 1024 * 1024;
const REFS = 'refs/aweek';
const DISCARDED = 'discarded';

type TaskName = Pick<Task, 'id' | 'agent'>;

export const versionsFolder = (files: Files, { id, agent }: TaskName, ...names: string[]): string =>
  join(files.path(`${agentFolder(agent)}/versions/${id}`), ...names);

const makeFolder = (files: Files, folder: string): void => makeFolderIn(files.dataDir, relative(files.dataDir, folder));

/** The files of version `number`, which has been sent back. Undefined until its revision has begun. */
export function filesOfVersion(files: Files, task: Task, number: number): ResultFile[] | undefined {
  const folder = versionsFolder(files, task, String(number));
  if (!statsOf(folder)) return undefined;
  return [...filesUnder(files, join(folder, 'deliverables')), ...filesUnder(files, join(folder, 'project'), false)];
}

/** Call it before a run. It copies the version that was last sent back, once, and gives the copy's folder if it did. */
export function keepVersion(files: Files, task: Task): string | undefined {
  const number = task.revisions?.length ?? 0;
  if (number === 0 || filesOfVersion(files, task, number)) return undefined;
  const [folder, partial] = [versionsFolder(files, task, String(number)), versionsFolder(files, task, '.partial')];
  removeTree(partial);
  makeFolder(files, partial);
  let room = MAX_BYTES_KEPT;
  for (const { path, name, size, isDeliverable } of resultFiles(files, task)) {
    if (size > room) continue;
    room -= size;
    const copy = join(partial, isDeliverable ? 'deliverables' : 'project', name);
    try {
      makeFolder(files, dirname(copy));
      copyFileSync(join(files.dir, path), copy, constants.COPYFILE_FICLONE);
    } catch (error) {
      // An agent can make a file that nobody may read. A full disk must stop the revision, though.
      if (!/^(EACCES|ENAMETOOLONG|ENOENT)$/.test(codeOf(error) ?? '')) throw error;
    }
  }
  renameSync(partial, folder);
  // The next answer takes the place of the last, even if it is too short to be saved.
  const answers = new Set(runsOfTask(files, task).flatMap(({ savedAnswer }) => savedAnswer ?? []));
  for (const { path } of resultFiles(files, task))
    if (answers.has(path)) rmSync(join(files.dir, path), { force: true });
  return folder;
}

export function setDeliverablesAside(files: Files, task: TaskName): void {
  const folder = deliverablesDir(files, task.agent, task.id);
  if (!isRealFolder(files.dataDir, relative(files.dataDir, folder))) return;
  makeFolder(files, versionsFolder(files, task));
  removeTree(versionsFolder(files, task, DISCARDED));
  renameSync(folder, versionsFolder(files, task, DISCARDED));
}

export const filesSetAside = (files: Files, task: TaskName): ResultFile[] =>
  filesUnder(files, versionsFolder(files, task, DISCARDED));

export function bringDeliverablesBack(files: Files, task: TaskName): void {
  const [aside, folder] = [versionsFolder(files, task, DISCARDED), deliverablesDir(files, task.agent, task.id)];
  if (!statsOf(aside) || listFolder(folder).length > 0) return;
  makeFolder(files, dirname(folder));
  renameSync(aside, folder);
}

/** Keeps git from collecting a commit once its branch has moved on or gone. */
export async function keepCommit(repository: Repository, { id }: TaskName, commit: string): Promise<void> {
  await gitIn(repository, 'update-ref', `${REFS}/${id}/${commit.slice(0, 12)}`, commit);
}

/** The refs that keep commits, by the id of their task. */
export async function keptCommits(repository: Repository): Promise<Map<string, string[]>> {
  const byTask = new Map<string, string[]>();
  for (const ref of (await gitIn(repository, 'for-each-ref', '--format=%(refname)', REFS))
    .split('\n')
    .filter(Boolean)) {
    const id = ref.split('/')[2] ?? '';
    byTask.set(id, [...(byTask.get(id) ?? []), ref]);
  }
  return byTask;
}
