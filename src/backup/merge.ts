// Going back to an older version of a record. What the owner had chosen goes back; what has happened since stays.
import { isDeepStrictEqual } from 'node:util';
import type { Agent } from '../core/agent.ts';
import type { ConfigFile } from '../core/config.ts';
import type { Run } from '../core/outcome/run.ts';
import type { Routine } from '../core/recurrence/routine.ts';
import { hasEnded, type Task, type WeekFile } from '../core/task/task.ts';
import { packWeek, type StoredWeek, unpackWeek } from '../core/task/week-file.ts';
import { toIso } from '../core/time/instant.ts';

/** What the versions after the chosen snapshot know of one agent's tasks. */
export interface LaterHistory {
  now: number;
  /** By task id, the week that holds it. */
  weekOfTask: Map<string, string>;
  /** The ids of the tasks that have had a run which ended. */
  tasksThatRan: Set<string>;
}

export const tasksIn = (week: StoredWeek): WeekFile => unpackWeek(week, (flaw) => new Error(flaw));

/** Every item of either list. `pick` decides between two with one id. */
function unite<Item extends { id: string }>(
  older: Item[],
  later: Item[],
  pick: (older: Item, later: Item) => Item,
): Item[] {
  const byId = new Map(older.map((item) => [item.id, item]));
  for (const item of later) {
    const other = byId.get(item.id);
    byId.set(item.id, other ? pick(other, item) : item);
  }
  return [...byId.values()];
}

/** An archive can be ahead of the project that it is restored into, so `older` wins if it has had more runs. */
function pickTask(older: Task, later: Task): Task {
  if (hasEnded(later) || later.status === 'in-progress' || older.status === 'in-progress') return later;
  return later.runs.length === 0 || older.runs.length > later.runs.length ? older : later;
}

function mergeWeeks([chosen, ...rest]: StoredWeek[], { weekOfTask, tasksThatRan }: LaterHistory): StoredWeek {
  const first = tasksIn(chosen ?? { tasks: [] });
  const comesBack = (task: Task): boolean => {
    const week = weekOfTask.get(task.id);
    if (week) return week === task.week;
    // It has been removed since: after it ran, or as an occurrence that a later one superseded.
    return hasEnded(task) || !(tasksThatRan.has(task.id) || (task.routineId && rest.length > 0));
  };
  const mergeTwo = (older: WeekFile, later: WeekFile): WeekFile => ({
    approvedAt: later.approvedAt ?? older.approvedAt,
    tasks: unite(older.tasks, later.tasks, pickTask),
  });
  return packWeek(rest.map(tasksIn).reduce(mergeTwo, { ...first, tasks: first.tasks.filter(comesBack) }));
}

type Runs = { runs: Run[] };

function mergeRuns(older: Runs, later: Runs): Runs {
  // A run whose gate stayed closed is removed, and must not come back as one that is under way.
  const real = older.runs.filter(({ outcome, spend }) => outcome || spend.length > 0);
  return { ...older, ...later, runs: unite(real, later.runs, (a, b) => (a.outcome && !b.outcome ? a : b)) };
}

type Routines = { routines: Routine[] };

function mergeRoutines([chosen, ...rest]: Routines[], { now }: LaterHistory): Routines {
  const pick = (older: Routine, later: Routine): Routine => {
    const { mark, detached, next, heard } = later.mark.at >= older.mark.at ? later : older;
    return { ...older, mark, detached, next, heard };
  };
  const stillThere = new Set(rest.flatMap(({ routines }) => routines.map(({ id }) => id)));
  // Nothing says how far a routine had got when it was removed, so it goes on from now.
  const resumed = (chosen?.routines ?? []).map((routine) =>
    rest.length === 0 || stillThere.has(routine.id)
      ? routine
      : pick(routine, { ...routine, mark: { at: toIso(now) }, next: undefined, heard: undefined }),
  );
  return { routines: rest.reduce((older, later) => unite(older, later.routines, pick), resumed) };
}

/** A top-up or a pause is not a setting, so it is not rolled back. */
function mergeAgent(older: Agent, { toppedUpAt, pause }: Agent): Agent {
  return { ...older, toppedUpAt, pause: pause ?? older.pause };
}

/** An archive leaves these two out, as secrets. */
function mergeConfig(older: ConfigFile, { notifyCommand, pingUrl }: ConfigFile): ConfigFile {
  return { ...older, notifyCommand: older.notifyCommand ?? notifyCommand, pingUrl: older.pingUrl ?? pingUrl };
}

type Turns = { turns: { id: string }[] };
const mergeTurns = (older: Turns, later: Turns): Turns => ({ turns: unite(older.turns, later.turns, (_, b) => b) });

type Watcher = { handled?: string[] };
function mergeWatcher(older: Watcher, later: Watcher): Watcher {
  const handled = later.handled ?? older.handled;
  return { ...later, handled: handled && [...new Set([...(older.handled ?? []), ...handled])] };
}

type WeekMark = { end: string };
const laterWeek = (older: WeekMark, later: WeekMark): WeekMark => (older.end > later.end ? older : later);

type Merge = (versions: never[], laterHistory: LaterHistory) => unknown;
const pairwise =
  <Value>(merge: (older: Value, later: Value) => Value) =>
  (versions: Value[]): Value =>
    versions.reduce(merge);

const MERGES: [RegExp, Merge][] = [
  [/^\.aweek\/config\.json$/, pairwise(mergeConfig)],
  [/^\.aweek\/spend\/week\.json$/, pairwise(laterWeek)],
  [/^\.aweek\/channels\/slack\/usage\.json$/, pairwise(mergeTurns)],
  [/^\.aweek\/agents\/[^/]+\.json$/, pairwise(mergeAgent)],
  [/^\.aweek\/agents\/[^/]+\/runs\//, pairwise(mergeRuns)],
  [/^\.aweek\/agents\/[^/]+\/watchers\//, pairwise(mergeWatcher)],
  [/^\.aweek\/agents\/[^/]+\/weekly-plans\//, mergeWeeks],
  [/^\.aweek\/agents\/[^/]+\/routines\.json$/, mergeRoutines],
];

/**
 * `versions` are one record's texts: the chosen snapshot's, then each later one. Of a record that holds no choice of
 * the owner's, the last stands.
 */
export function mergeRecord(path: string, versions: readonly string[], laterHistory: LaterHistory): string | undefined {
  const [, merge] = MERGES.find(([kind]) => kind.test(path)) ?? [];
  if (!merge) return versions.at(-1);
  const values = versions.map((text) => JSON.parse(text) as never);
  const merged = merge(values, laterHistory);
  return isDeepStrictEqual(JSON.parse(JSON.stringify(merged)), values.at(-1))
    ? versions.at(-1)
    : `${JSON.stringify(merged, null, 2)}\n`;
}
