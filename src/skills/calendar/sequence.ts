// An event's SEQUENCE is the second at which the files behind it last changed. That needs no counter, so an export
// writes nothing, and the number also rises after an edit by hand or a restore from a backup.
import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Task } from '../../core/task/task.ts';
import { SECOND } from '../../core/time/instant.ts';
import { CONFIG } from '../../store/config.ts';
import type { Files } from '../../store/files.ts';
import { routinesPath } from '../../store/records/routines.ts';
import { readWeek, weekPath } from '../../store/records/tasks.ts';

/** SEQUENCE is a 32-bit number. Counted from here, it lasts until 2088. */
const EPOCH = Date.UTC(2020, 0);
/** The clock that dates files runs a little behind. */
const LAG_MS = 20;
const MOST_WAITS = 3;

function changeTime(file: string): number {
  try {
    return statSync(file).ctimeMs;
  } catch {
    // It is missing, or reading its tasks will report it. Another agent's trouble must not stop this one's export.
    return 0;
  }
}

/** Waits out the second of the latest change, so that the next change cannot get the same number. */
async function settledChangeTimes(files: Files, paths: string[]): Promise<Map<string, number>> {
  for (let waits = 0; ; waits++) {
    const times = new Map(paths.map((path) => [path, changeTime(files.path(path))]));
    const left = (Math.floor(Math.max(...times.values()) / SECOND) + 1) * SECOND + LAG_MS - Date.now();
    if (left <= 0 || left > SECOND + LAG_MS || waits === MOST_WAITS) return times;
    await sleep(left);
  }
}

/** Call it before reading the tasks: a number may then be older than its task, but never newer. */
export async function sequencesOf(files: Files, team: string[], weeks: string[]): Promise<(task: Task) => number> {
  // An occurrence that is still to come follows from the zone and the routines, which may be other agents' stages.
  const behindRoutines = [CONFIG, ...team.map(routinesPath)];
  const weekFiles = team.flatMap((slug) => weeks.map((week) => weekPath(slug, week)));
  const times = await settledChangeTimes(files, [...behindRoutines, ...weekFiles]);
  const routinesChanged = Math.max(...behindRoutines.map((path) => times.get(path) ?? 0));
  const storedIds = new Map<string, Set<string>>();
  return ({ id, agent, week }) => {
    const path = weekPath(agent, week);
    const stored = storedIds.get(path) ?? new Set(readWeek(files, agent, week).tasks.map((task) => task.id));
    storedIds.set(path, stored);
    const changed = Math.max(times.get(path) ?? 0, stored.has(id) ? 0 : routinesChanged);
    return Math.max(0, Math.floor((changed - EPOCH) / SECOND));
  };
}
