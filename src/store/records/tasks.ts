// Every task, whatever its source, is stored in its agent's file for its week. An index of the weeks that still hold
// unfinished tasks keeps a tick from reading history; it is a cache, rebuilt when it is missing.
import { type Static, Type } from '@sinclair/typebox';
import { AweekError, FileError } from '../../core/errors.ts';
import { wasIdle } from '../../core/recurrence/pipeline.ts';
import { isOpenChange } from '../../core/result/state.ts';
import { hasEnded, isDoubtful, isOpen, type Task, type WeekFile } from '../../core/task/task.ts';
import { packWeek, StoredWeek, unpackWeek } from '../../core/task/week-file.ts';
import type { Files, Transaction } from '../files.ts';
import { agentFolder, agentSlugs, mapAgents } from './agents.ts';

const Weeks = Type.Array(Type.String());
const WeekIndex = Type.Object({
  open: Weeks,
  blocked: Weeks,
  failed: Weeks,
  doubtful: Type.Optional(Weeks),
  changes: Type.Optional(Weeks),
});
type WeekIndex = Static<typeof WeekIndex>;

export const weekPath = (slug: string, week: string): string => `${agentFolder(slug)}/weekly-plans/${week}.json`;
const indexPath = (slug: string): string => `cache/weeks/${slug}.json`;
const isBlocked = (task: Task): boolean => task.status === 'blocked';

const isFailed = (task: Task): boolean => task.status === 'failed';
const RECENT_WEEKS = 4;

/** The weeks for which the agent has a file, oldest first. */
export function storedWeeks(files: Files, slug: string): string[] {
  return files.list(`${agentFolder(slug)}/weekly-plans`, '.json').filter((name) => /^\d{4}-W\d\d$/.test(name));
}

/** An unchanged file gives the same stored value again, and so the same tasks. */
const unpacked = new WeakMap<StoredWeek, WeekFile>();

export function readWeek(files: Files, slug: string, week: string): WeekFile {
  const stored = files.read(weekPath(slug, week), StoredWeek);
  if (!stored) return { tasks: [] };
  const refuse = (flaw: string): FileError => new FileError(files.path(weekPath(slug, week)), flaw);
  const stray = stored.tasks.find((task) => task.agent !== slug || task.week !== week);
  if (stray) throw refuse(`task ${stray.id} says that it belongs to ${stray.agent} in ${stray.week}.`);
  const content = unpacked.get(stored) ?? unpackWeek(stored, refuse);
  unpacked.set(stored, content);
  return content;
}

function readIndex(files: Files, slug: string): WeekIndex {
  const cached = files.readCached(indexPath(slug), WeekIndex);
  if (cached) return cached;
  const weeks = storedWeeks(files, slug);
  const holding = (test: (task: Task) => boolean): string[] =>
    weeks.filter((week) => readWeek(files, slug, week).tasks.some(test));
  const [failed, doubtful] = [holding(isFailed).slice(-RECENT_WEEKS), holding(isDoubtful).slice(-RECENT_WEEKS)];
  return { open: holding(isOpen), blocked: holding(isBlocked), failed, doubtful, changes: holding(isOpenChange) };
}

export function restoreIndex(tx: Transaction, slug: string): void {
  if (!tx.readCached(indexPath(slug), WeekIndex)) tx.write(indexPath(slug), WeekIndex, readIndex(tx, slug));
}

export function removeIndex(tx: Transaction, slug: string): void {
  tx.remove(indexPath(slug));
}

export function writeWeek(tx: Transaction, slug: string, week: string, content: WeekFile): void {
  const stored = packWeek(content);
  tx.write(weekPath(slug, week), StoredWeek, stored);
  unpacked.set(stored, content);
  restoreIndex(tx, slug);
  const index = readIndex(tx, slug);
  const update = (weeks: string[], test: (task: Task) => boolean): string[] =>
    [...weeks.filter((other) => other !== week), ...(content.tasks.some(test) ? [week] : [])].sort();
  const next = {
    open: update(index.open, isOpen),
    blocked: update(index.blocked, isBlocked),
    failed: update(index.failed, isFailed).slice(-RECENT_WEEKS),
    doubtful: update(index.doubtful ?? [], isDoubtful).slice(-RECENT_WEEKS),
    changes: update(index.changes ?? [], isOpenChange),
  };
  if (JSON.stringify(next) !== JSON.stringify(index)) tx.write(indexPath(slug), WeekIndex, next);
}

/** The tasks of every week that holds an open one, and of `alsoWeek`. Ended tasks of those weeks are among them. */
export function tasksOfOpenWeeks(files: Files, slug: string, alsoWeek?: string): Task[] {
  const weeks = new Set([...readIndex(files, slug).open, ...(alsoWeek ? [alsoWeek] : [])]);
  return [...weeks].flatMap((week) => readWeek(files, slug, week).tasks);
}

export function blockedTasks(files: Files, slug: string): Task[] {
  return readIndex(files, slug).blocked.flatMap((week) => readWeek(files, slug, week).tasks.filter(isBlocked));
}

/** The tasks whose changes may yet be merged, however old they are. */
export function openChanges(files: Files, slug: string): Task[] {
  return (readIndex(files, slug).changes ?? []).flatMap((week) =>
    readWeek(files, slug, week).tasks.filter(isOpenChange),
  );
}

/** Every task that has not ended, whether it is open or blocked. */
export function unfinishedTasks(files: Files, slug: string): Task[] {
  return [...new Set([...tasksOfOpenWeeks(files, slug), ...blockedTasks(files, slug)])].filter(
    (task) => !hasEnded(task),
  );
}

/** The tasks that failed, or completed with a reason for doubt. */
export function badlyEndedTasks(files: Files, slug: string, fromWeek: string): Task[] {
  const { failed, doubtful = [] } = readIndex(files, slug);
  const weeks = [...new Set([...failed, ...doubtful])].filter((week) => week >= fromWeek).sort();
  return weeks.flatMap((week) =>
    readWeek(files, slug, week).tasks.filter((task) => isFailed(task) || isDoubtful(task)),
  );
}

/** The tasks, by the week's file that holds them. */
export function byFile(tasks: readonly Task[]): { slug: string; week: string; group: Task[] }[] {
  const files = new Map<string, { slug: string; week: string; group: Task[] }>();
  for (const task of tasks) {
    const key = `${task.agent}/${task.week}`;
    if (!files.get(key)?.group.push(task)) files.set(key, { slug: task.agent, week: task.week, group: [task] });
  }
  return [...files.values()];
}

export function withTasks(content: WeekFile, tasks: readonly Task[]): WeekFile {
  return { ...content, tasks: [...new Map([...content.tasks, ...tasks].map((task) => [task.id, task])).values()] };
}

/** Adds each task to its week, or replaces the one there with its id. To move a task, first remove it. */
export function saveTasks(tx: Transaction, tasks: readonly Task[]): void {
  for (const { slug, week, group } of byFile(tasks))
    writeWeek(tx, slug, week, withTasks(readWeek(tx, slug, week), group));
}

export function removeTask(tx: Transaction, task: Task): void {
  removeTasks(tx, [task]);
}

export function removeTasks(tx: Transaction, tasks: readonly Task[]): void {
  for (const { slug, week, group } of byFile(tasks)) {
    const stored = readWeek(tx, slug, week);
    const ids = new Set(group.map(({ id }) => id));
    writeWeek(tx, slug, week, { ...stored, tasks: stored.tasks.filter(({ id }) => !ids.has(id)) });
  }
}

/** Looks in open weeks first, then back through history. `unknown` when a file that might hold it is unreadable. */
export function searchTask(files: Files, id: string, slug?: string): Task | 'gone' | 'unknown' {
  const slugs = slug ? [slug] : agentSlugs(files);
  let unreadable = false;
  const orNone = <Item>(read: () => Item[]): Item[] => {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof AweekError)) throw error;
      unreadable = true;
      return [];
    }
  };
  for (const each of slugs) {
    const task = orNone(() => tasksOfOpenWeeks(files, each)).find((candidate) => candidate.id === id);
    if (task) return task;
  }
  const history = slugs.flatMap((each) => orNone(() => storedWeeks(files, each)).map((week) => ({ each, week })));
  for (const { each, week } of history.sort((a, b) => (a.week < b.week ? 1 : -1))) {
    const task = orNone(() => readWeek(files, each, week).tasks).find((candidate) => candidate.id === id);
    if (task) return task;
  }
  return unreadable ? 'unknown' : 'gone';
}

export function findTask(files: Files, id: string, slug?: string): Task | undefined {
  const found = searchTask(files, id, slug);
  return typeof found === 'string' ? undefined : found;
}

export function readTask(files: Files, id: string, slug?: string): Task {
  const found = searchTask(files, id, slug);
  if (typeof found !== 'string') return found;
  if (found === 'unknown') {
    const [issue] = mapAgents(files, (agent) =>
      storedWeeks(files, agent.slug).map((week) => readWeek(files, agent.slug, week)),
    ).issues;
    if (issue)
      throw new AweekError(
        'EBAD_FILE',
        `Task ${id} may be in a file that cannot be read. ${issue.message}`,
        'Fix that file.',
      );
  }
  throw new AweekError(
    'EUNKNOWN_TASK',
    `There is no task "${id}"${slug ? ` of ${slug}` : ''}.`,
    id.startsWith('routine-')
      ? "See the ids of a routine's occurrences with `aweek calendar --all`."
      : 'See the tasks and their ids with `aweek calendar`.',
  );
}

/** The tasks that were skipped for want of this one, nearest first. */
export function skippedAfter(files: Files, task: Task): Task[] {
  const { results } = mapAgents(files, ({ slug }) =>
    storedWeeks(files, slug).flatMap((week) => (week >= task.week ? readWeek(files, slug, week).tasks : [])),
  );
  const skipped = results
    .flat()
    .filter((each) => (each.status === 'skipped' && each.cause === 'dependency') || (each.round && wasIdle(each)));
  const chain = new Set([task]);
  for (const { id } of chain) for (const later of skipped) if (later.after?.includes(id)) chain.add(later);
  return [...chain].slice(1);
}
