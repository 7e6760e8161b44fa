// Decides whether a gate's output is work to do. A routine drops keys that it has handled, and caps its runs per day.

import type { Ending } from '../../core/outcome/ending.ts';
import type { Routine } from '../../core/recurrence/routine.ts';
import {
  firstBatch,
  forgetOldest,
  looksWatched,
  readItems,
  type WatchItem,
} from '../../core/recurrence/watch-items.ts';
import type { Task } from '../../core/task/task.ts';
import { prose, quoted } from '../../core/text/quote.ts';
import { clip, plural } from '../../core/text/text.ts';
import { localDate } from '../../core/time/time.ts';
import { digest } from '../../files/ids.ts';
import { MEBIBYTE } from '../../files/text-file.ts';
import { type CommandResult, describeExit } from '../../process/command.ts';
import { MAX_GATE_OUTPUT } from '../../run/gate.ts';
import type { Files, Transaction } from '../../store/files.ts';
import { findRoutine } from '../../store/records/routines.ts';
import { runsOfTask, updateRun } from '../../store/records/runs.ts';
import { unfinishedTasks } from '../../store/records/tasks.ts';
import { readWatcher, writeWatcher } from '../../store/records/watchers.ts';
import { changeTask, type Job } from '../job.ts';

const MAX_GATE_DATA = 4000;
const MAX_FAULT_OUTPUT = 2000;
const DEFAULT_RUNS_PER_DAY = 12;
const MAX_KEY = 200;

/** `items` is absent for a plain gate. */
type Admission = { items?: string } | { closed: string } | { fault: string };

/** Gives the data for the prompt, which the task keeps for its later runs, or the ending of a run that goes no further. */
export async function admitGate(job: Job, ran: CommandResult): Promise<{ data: string } | Ending> {
  const admission = await judgeGate(job, ran);
  if ('closed' in admission) return { kind: 'gate-closed', message: admission.closed };
  if ('fault' in admission) return { kind: 'gate-fault', message: admission.fault };
  const data = admission.items ?? clip(job.mask(ran.stdout), MAX_GATE_DATA);
  await job.project.transactWhenFree((tx) => changeTask(tx, job.task, { gateOutput: data }));
  return { data };
}

async function judgeGate(job: Job, ran: CommandResult): Promise<Admission> {
  const { routineId, agent } = job.task;
  if (ran.exitCode === 1 && !ran.stderr.trim()) return { closed: 'Its gate found nothing to do.' };
  if (ran.exitCode !== 0) {
    const said = job.mask(ran.stderr.trim() || ran.stdout.trim()).slice(-MAX_FAULT_OUTPUT);
    return { fault: prose(`it ${describeExit(ran)}.`, quoted(said)) };
  }
  if (!routineId) return {};
  return job.project.transactWhenFree((tx) => {
    const routine = findRoutine(tx, routineId, agent);
    return routine ? admitOccurrence(tx, job, routine, ran) : { closed: 'Its routine was removed.' };
  });
}

/** The keys that the task's gate last handed to it. */
export function keysOf(files: Files, task: Task): string[] {
  return runsOfTask(files, task).findLast(({ watchKeys }) => watchKeys)?.watchKeys ?? [];
}

/** An occurrence that waits for an answer or another attempt still owns its keys. */
function keysHeldByOthers(files: Files, { id, agent, routineId }: Task): string[] {
  return unfinishedTasks(files, agent)
    .filter((other) => other.routineId === routineId && other.id !== id)
    .flatMap((other) => keysOf(files, other));
}

/** A key that is long or holds a secret is stored as its digest. */
function storable(job: Job, { key, line }: WatchItem): WatchItem {
  return { key: key.length > MAX_KEY || job.mask(key) !== key ? digest(key) : key, line };
}

function admitOccurrence(tx: Transaction, job: Job, routine: Routine, { stdout, truncated }: CommandResult): Admission {
  const { task } = job;
  const watcher = readWatcher(tx, routine);
  let { handled } = watcher;
  let fresh: WatchItem[] | undefined;
  if (routine.watch ?? (handled !== undefined || looksWatched(stdout))) {
    if (truncated) return { fault: `it printed more than the limit of ${MAX_GATE_OUTPUT / MEBIBYTE} MiB.` };
    const printed = readItems(stdout);
    if ('flaw' in printed)
      return { fault: `${printed.flaw}\nIf it is no watcher, run \`aweek routines edit ${routine.id} --no-watch\`.` };
    const items = printed.map((item) => storable(job, item));
    const known = new Set([...(handled ?? []), ...keysHeldByOthers(tx, task)]);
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
    const fix = `aweek routines edit ${routine.id} --max-runs ${cap * 2}`;
    return {
      closed: `Its routine has had its ${plural(cap, 'run')} today. ${waiting} wait for tomorrow, or \`${fix}\`.`,
    };
  }
  writeWatcher(tx, routine, { handled, opened: { day, taskIds: [...earlier, task.id] } });
  if (!fresh) return {};
  const batch = firstBatch(fresh, job.mask);
  updateRun(tx, job.run, () => ({ watchKeys: batch.map(({ key }) => key) }));
  return { items: batch.map(({ line }) => line).join('\n') };
}
