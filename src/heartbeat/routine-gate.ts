// What a routine does with an open gate: it keeps back the keys that it has handled, and counts the day's runs.
import type { Routine } from '../core/recurrence/routine.ts';
import { firstBatch, forgetOldest, looksWatched, readItems, type WatchItem } from '../core/recurrence/watch-items.ts';
import type { Task } from '../core/task/task.ts';
import { plural } from '../core/text/text.ts';
import { localDate } from '../core/time/time.ts';
import { digest } from '../files/ids.ts';
import { MEBIBYTE } from '../files/text-file.ts';
import type { CommandResult } from '../process/command.ts';
import type { Files, Transaction } from '../store/files.ts';
import { runsOfTask, updateRun } from '../store/records/runs.ts';
import { unfinishedTasks } from '../store/records/tasks.ts';
import { readWatcher, writeWatcher } from '../store/records/watchers.ts';
import type { Job } from './job.ts';

export const MAX_WATCHER_OUTPUT = 4 * MEBIBYTE;
const DEFAULT_RUNS_PER_DAY = 12;
const MAX_KEY = 200;

/** `items` is absent for a plain gate. */
export type Admission = { items?: string } | { closed: string } | { fault: string };

/** The keys that the task's gate last handed to it. */
export function keysOf(files: Files, task: Task): string[] {
  return runsOfTask(files, task).findLast(({ watchKeys }) => watchKeys)?.watchKeys ?? [];
}

/** An occurrence that waits for an answer or another attempt still owns its keys. */
function keysInHand(files: Files, { id, agent, routineId }: Task): string[] {
  return unfinishedTasks(files, agent)
    .filter((other) => other.routineId === routineId && other.id !== id)
    .flatMap((other) => keysOf(files, other));
}

/** A key that is long, or holds a secret, is known by its digest. */
function storable(job: Job, { key, line }: WatchItem): WatchItem {
  return { key: key.length > MAX_KEY || job.mask(key) !== key ? digest(key) : key, line };
}

export function admit(tx: Transaction, job: Job, routine: Routine, { stdout, truncated }: CommandResult): Admission {
  const { task } = job;
  const watcher = readWatcher(tx, routine);
  let { handled } = watcher;
  let fresh: WatchItem[] | undefined;
  if (routine.watch ?? (handled !== undefined || looksWatched(stdout))) {
    if (truncated) return { fault: `it printed more than the limit of ${MAX_WATCHER_OUTPUT / MEBIBYTE} MiB.` };
    const printed = readItems(stdout);
    if ('flaw' in printed)
      return { fault: `${printed.flaw}\nIf it is no watcher, run \`aweek routines edit ${routine.id} --no-watch\`.` };
    const items = printed.map((item) => storable(job, item));
    const known = new Set([...(handled ?? []), ...keysInHand(tx, task)]);
    fresh = items.filter(({ key }) => !known.has(key));
    if (fresh.length === 0) return { closed: 'Its watcher found nothing new.' };
    handled = forgetOldest(handled ?? [], new Set(items.map(({ key }) => key)));
  }

  const cap = routine.maxRunsPerDay ?? (fresh && DEFAULT_RUNS_PER_DAY);
  if (!cap) return {};
  const day = localDate(Date.now(), routine.timeZone ?? job.config.timeZone);
  const earlier = watcher.opened?.day === day ? watcher.opened.taskIds.filter((id) => id !== task.id) : [];
  if (earlier.length >= cap) {
    const waiting = fresh ? `${plural(fresh.length, 'new item')} can` : 'The work can';
    const mend = `aweek routines edit ${routine.id} --max-runs ${cap * 2}`;
    return {
      closed: `Its routine has had its ${plural(cap, 'run')} today. ${waiting} wait for tomorrow, or \`${mend}\`.`,
    };
  }
  writeWatcher(tx, routine, { handled, opened: { day, taskIds: [...earlier, task.id] } });
  if (!fresh) return {};
  const batch = firstBatch(fresh, job.mask);
  updateRun(tx, job.run, () => ({ watchKeys: batch.map(({ key }) => key) }));
  return { items: batch.map(({ line }) => line).join('\n') };
}
