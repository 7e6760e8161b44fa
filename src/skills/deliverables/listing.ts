// The folder is the record: whatever lies under an agent's artifacts/ is listed, whoever put it there.
import type { Stats } from 'node:fs';
import { basename, join, relative } from 'node:path';
import type { Task } from '../../core/task/task.ts';
import { toIso } from '../../core/time/instant.ts';
import { addWeeks } from '../../core/time/time.ts';
import { listFolder } from '../../files/text-file.ts';
import { isRealFolder, statsOf, walk } from '../../files/walk.ts';
import type { Files } from '../../store/files.ts';
import { deliverablesDir } from '../../store/records/agents.ts';
import { readWeek, searchTask, storedWeeks } from '../../store/records/tasks.ts';
import type { Unreadable } from '../unreadable.ts';

export interface Deliverable {
  agent: string;
  /** Inside the agent's deliverables folder. */
  path: string;
  /** Relative to the project, as a run's `files` name it. */
  file: string;
  name: string;
  size: number;
  modifiedAt: string;
  taskId?: string;
  taskTitle?: string;
}

interface Place {
  agent: string;
  path: string;
}

export type Entry = Place & { stats: Stats };

/** aweek 0.2 put a session after the task's id, and an import leaves those folders as they are. */
const TASK_FOLDER = /^((?:task|routine)-[\w-]+?)(?:_session-\d+)?$/;
/** Asking for the age of more folders than this, at every change, would slow the dashboard. */
const LONG_HISTORY = 5000;

const isHidden = (name: string): boolean => name.startsWith('.');
const taskIdOf = ({ path }: Place): string | undefined => TASK_FOLDER.exec(path.split('/')[0] ?? '')?.[1];

export const newestFirst = (a: Entry, b: Entry): number =>
  b.stats.mtimeMs - a.stats.mtimeMs || (a.path < b.path ? -1 : 1);

function placesOf(files: Files, agent: string): Place[] {
  const folder = deliverablesDir(files, agent);
  const names = isRealFolder(files.dataDir, relative(files.dataDir, folder)) ? listFolder(folder) : [];
  return names.filter((name) => !isHidden(name)).map((path) => ({ agent, path }));
}

/** In a long history the tasks of this week and the last come first, so that the rest is seldom looked at. */
function recentFirst(files: Files, places: Place[], week: string, unreadable: Unreadable): Place[][] {
  if (places.length <= LONG_HISTORY) return [places];
  const tasks = [...new Set(places.map(({ agent }) => agent))].flatMap((agent) =>
    [addWeeks(week, -1), week].flatMap((each) => unreadable.or([], agent, () => readWeek(files, agent, each).tasks)),
  );
  const recent = new Set([undefined, ...tasks.map(({ id }) => id)]);
  const isRecent = (place: Place): boolean => recent.has(taskIdOf(place));
  return [places.filter(isRecent), places.filter((place) => !isRecent(place))];
}

function filesIn(files: Files, entry: Entry, unreadable: Unreadable): Entry[] {
  const { agent, path, stats } = entry;
  if (!stats.isDirectory()) return stats.isFile() ? [entry] : [];
  const folder = deliverablesDir(files, agent);
  const { entries, whole } = walk(folder, path, { skip: isHidden });
  if (!whole) {
    const file = join(folder, path);
    const cause = 'It is too large, too deep or unreadable, or holds a name that is not UTF-8.';
    unreadable.add({ file, message: `${file}: is listed only in part. ${cause}`, agent });
  }
  return entries.flatMap((each) => (each.stats.isFile() ? { ...each, agent } : [])).sort(newestFirst);
}

/** Every file, folder by folder, newest first. The order does not depend on how far it is read, so pages never overlap. */
export function* everyFile(
  files: Files,
  { agents, taskId, week }: { agents: readonly string[]; taskId?: string; week: string },
  unreadable: Unreadable,
): Generator<Entry> {
  const places = agents
    .flatMap((agent) => unreadable.or([], agent, () => placesOf(files, agent)))
    .filter((place) => !taskId || taskIdOf(place) === taskId);
  const folders = new Map(agents.map((agent) => [agent, deliverablesDir(files, agent)]));
  for (const group of recentFirst(files, places, week, unreadable)) {
    const entries = group.flatMap((place) => {
      const stats = statsOf(`${folders.get(place.agent)}/${place.path}`);
      return stats ? { ...place, stats } : [];
    });
    for (const entry of entries.sort(newestFirst)) yield* filesIn(files, entry, unreadable);
  }
}

function taskOf(files: Files, place: Place, unreadable: Unreadable): Task | undefined {
  const { agent } = place;
  const id = taskIdOf(place);
  const found = id ? searchTask(files, id, agent) : 'gone';
  if (found === 'unknown') {
    for (const week of unreadable.or([], agent, () => storedWeeks(files, agent)))
      unreadable.or(undefined, agent, () => readWeek(files, agent, week));
  }
  return typeof found === 'string' ? undefined : found;
}

/** Returns a function that describes a file, and looks each task up once. */
export function describer(files: Files, unreadable: Unreadable): (entry: Entry) => Deliverable {
  const tasks = new Map<string, Task | undefined>();
  return (entry) => {
    const { agent, path, stats } = entry;
    const key = `${agent}/${taskIdOf(entry)}`;
    if (!tasks.has(key)) tasks.set(key, taskOf(files, entry, unreadable));
    return {
      agent,
      path,
      file: relative(files.dir, join(deliverablesDir(files, agent), path)),
      name: basename(path),
      size: stats.size,
      modifiedAt: toIso(Math.floor(stats.mtimeMs)),
      taskId: tasks.get(key)?.id,
      taskTitle: tasks.get(key)?.title,
    };
  };
}
