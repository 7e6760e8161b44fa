// The work that a result or a question is about, as it may leave the machine: read at delivery, with secrets masked.
import { isUtf8 } from 'node:buffer';
import { join } from 'node:path';
import { FileError, messageOf } from '../core/errors.ts';
import type { Notification } from '../core/notification.ts';
import { type ResultState, resultStateOf, warningsOf } from '../core/result/state.ts';
import type { Mask } from '../core/secrets/mask.ts';
import type { Task } from '../core/task/task.ts';
import { statsOf } from '../files/walk.ts';
import { sizeIn, statBetween } from '../git/diffs.ts';
import { bytesOf, filesUnder, type ResultFile, resultFiles } from '../results/files.ts';
import { maskForChanges } from '../results/inspect.ts';
import { diffOf, lookAtChange } from '../results/live-change.ts';
import { repositoryOf } from '../results/repository.ts';
import { stateOf, warningsFor } from '../results/standing.ts';
import type { Files } from '../store/files.ts';
import { deliverablesDir } from '../store/records/agents.ts';
import { findTask } from '../store/records/tasks.ts';
import type { Delivery } from './channel.ts';

type Content =
  { bytes: Buffer; text?: string } | { fault: 'too large' | 'not a plain file' | 'unreadable' | 'holds a secret' };

export interface Work {
  task: Task;
  state: ResultState;
  files: (ResultFile & { read(maxBytes: number): Content })[];
  /** `truncated` says that its middle is left out. */
  diff?: { head: string; size: string; text: string; truncated: boolean };
  /** Why git could not give the diff. */
  diffFault?: string;
  /** Of the head that the diff shows. */
  warnings: string[];
}

function contentOf(files: Files, file: ResultFile, maxBytes: number, mask: Mask): Content {
  // A hard link may be to any file of the owner's.
  if (statsOf(join(files.dir, file.path))?.nlink !== 1) return { fault: 'not a plain file' };
  if (file.size > maxBytes) return { fault: 'too large' };
  const bytes = bytesOf(files, file, maxBytes);
  if (!bytes) return { fault: 'unreadable' };
  if (isUtf8(bytes) && !bytes.includes(0) && bytes.toString('latin1', 0, 5) !== '%PDF-') {
    const text = mask(bytes.toString());
    return { bytes: Buffer.from(text), text };
  }
  // Masking would damage it. Without its zero bytes, UTF-16 text can be searched too.
  const searchable = bytes.toString().replaceAll('\0', '');
  return mask(searchable) === searchable ? { bytes } : { fault: 'holds a secret' };
}

/** A damaged record of a run costs only the files in the project, and must not hold up the message. */
function filesOf(files: Files, task: Task): ResultFile[] {
  try {
    return resultFiles(files, task);
  } catch (error) {
    if (error instanceof FileError) return filesUnder(files, deliverablesDir(files, task.agent, task.id));
    throw error;
  }
}

/** What git says of the change, where that is more than the task's record does. */
async function readChange({ project, env }: Delivery, task: Task, mask: Mask): Promise<Partial<Work>> {
  const repository = repositoryOf(project, env);
  const live = await lookAtChange(project, repository, task);
  if (!live) return {};
  const { fork, head, standing } = live;
  const state = stateOf(task, live);
  if (standing === 'lost') return { state, diffFault: 'git no longer has its commit' };
  const size = sizeIn(await statBetween(repository, fork, head));
  const diff = { head, size, ...(await diffOf(repository, live, mask)) };
  return { state, diff, warnings: mask(await warningsFor(repository, task, live, mask)) };
}

/** Undefined for any other notification, and once the task has run again, since its work is then another run's. */
export async function workOfNotification(
  { kind, taskId, agent, runId }: Notification,
  delivery: Delivery,
): Promise<Work | undefined> {
  const { project, env } = delivery;
  const task = (kind === 'result' || kind === 'question') && taskId ? findTask(project, taskId, agent) : undefined;
  if (!task || !runId || task.runs.at(-1) !== runId) return undefined;
  const mask = maskForChanges(project, env);
  const files = filesOf(project, task)
    // The project's hidden files are settings, which may hold secrets that aweek does not know.
    .filter(({ name }) => !/(^|\/)\./.test(name))
    .map((file) => ({
      ...file,
      name: mask(file.name),
      read: (maxBytes: number) => contentOf(project, file, maxBytes, mask),
    }));
  const change = await readChange(delivery, task, mask).catch((error: unknown) => ({ diffFault: messageOf(error) }));
  return { task, state: resultStateOf(task), files, warnings: mask(warningsOf(task)), ...change };
}
