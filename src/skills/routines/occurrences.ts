// One occurrence of a routine. It is not stored until it falls due, unless the owner acts on it before that.
import { AweekError, invalidInput } from '../../core/errors.ts';
import {
  instantsAhead,
  lookAhead,
  occurrence,
  parseOccurrenceId,
  pastPause,
  type Routine,
  upcomingTasks,
  wasMoved,
} from '../../core/recurrence/routine.ts';
import type { Task } from '../../core/task/task.ts';
import { byInstant, DAY, toIso, toMs } from '../../core/time/instant.ts';
import { currentWeekKey, daySpan, formatLocal, parseLocalWallClock } from '../../core/time/time.ts';
import { readConfig } from '../../store/config.ts';
import type { Files, Transaction } from '../../store/files.ts';
import { upcomingStages } from '../../store/records/rounds.ts';
import { findRoutine, latestOccurrence, saveRoutine } from '../../store/records/routines.ts';
import { readTask, readWeek, saveTasks, tasksOfOpenWeeks } from '../../store/records/tasks.ts';
import { nextRunsOf } from './view.ts';

function foreseen(files: Files, id: string, slug?: string): { routine: Routine; at: number; task: Task } | undefined {
  const { routineId, at = 0 } = parseOccurrenceId(id) ?? {};
  const routine = routineId && findRoutine(files, routineId, slug);
  const { timeZone } = readConfig(files);
  if (!routine || instantsAhead(pastPause(routine), timeZone, at).next().value !== at) return undefined;
  return { routine, at, task: occurrence(routine, at, timeZone) };
}

function foreseenStage(files: Files, id: string, slug?: string): Task | undefined {
  const { routineId, at = 0 } = parseOccurrenceId(id) ?? {};
  const stage = routineId ? findRoutine(files, routineId, slug) : undefined;
  if (!stage?.after) return undefined;
  const { timeZone } = readConfig(files);
  return upcomingStages(files, stage, currentWeekKey(timeZone, at), timeZone, Date.now()).find(
    (task) => task.id === id,
  );
}

/** Any task that the calendar shows, stored or not. */
export function showTask(files: Files, id: string, slug?: string): Task {
  return foreseen(files, id, slug)?.task ?? foreseenStage(files, id, slug) ?? readTask(files, id, slug);
}

/** The same, to be changed: an occurrence is first stored, and its rule told not to yield it again. */
export function takeTask(tx: Transaction, id: string, slug?: string): Task {
  const stage = foreseenStage(tx, id, slug);
  if (stage) {
    // What a stored task comes after must be stored too.
    for (const earlier of stage.after ?? []) takeTask(tx, earlier);
    saveTasks(tx, [stage]);
    return stage;
  }
  const found = foreseen(tx, id, slug);
  if (!found) return readTask(tx, id, slug);
  const { routine, at, task } = found;
  const { timeZone } = readConfig(tx);
  const detached = [...(routine.detached ?? []), { at: toIso(at), timeZone: routine.timeZone ?? timeZone }];
  saveRoutine(tx, lookAhead({ ...routine, detached }, timeZone));
  saveTasks(tx, [task]);
  return task;
}

function nextUnstored(files: Files, routine: Routine, projectZone: string, now: number): Task[] {
  if (routine.after) {
    const times = nextRunsOf(files, routine, projectZone, now);
    const weeks = new Set(times.map((at) => currentWeekKey(projectZone, toMs(at))));
    return [...weeks].flatMap((week) => upcomingStages(files, routine, week, projectZone, now));
  }
  const at = instantsAhead(pastPause(routine), projectZone, now).next().value;
  return at ? [occurrence(routine, at, projectZone)] : [];
}

/** One that was stored early, for something to come after it, is still the next. One that the owner moved is not. */
function nextOccurrence(files: Files, routine: Routine, projectZone: string, now: number): string | undefined {
  const stored = tasksOfOpenWeeks(files, routine.agent).filter(
    (task) => task.routineId === routine.id && task.status === 'pending' && !wasMoved(task),
  );
  return [...stored, ...nextUnstored(files, routine, projectZone, now)]
    .filter(({ runAt = '' }) => toMs(runAt) >= now)
    .sort((a, b) => byInstant(a.runAt ?? '', b.runAt ?? ''))[0]?.id;
}

/** The task id of the occurrence on the local date or at the wall clock `at`; without one, of the next. */
export function chooseOccurrence(files: Files, routine: Routine, at: string | undefined, now: number): string {
  const projectZone = readConfig(files).timeZone;
  const timeZone = routine.timeZone ?? projectZone;
  const hint = `See its occurrences with \`aweek calendar ${routine.agent}\`.`;
  if (at === undefined) {
    const next = nextOccurrence(files, routine, projectZone, now);
    if (next) return next;
    throw new AweekError('EUNKNOWN_TASK', `"${routine.title}" has no occurrence left.`, hint);
  }
  const wholeDay = /^\d{4}-\d\d-\d\d$/.test(at.trim());
  const instant = parseLocalWallClock(wholeDay ? `${at.trim()}T12:00` : at, timeZone);
  const span = wholeDay ? daySpan(instant, timeZone) : { start: instant, end: instant + 1 };
  const weeks = new Set([instant - DAY, instant + DAY].map((each) => currentWeekKey(projectZone, each)));
  const stored = [...weeks]
    .flatMap((week) => readWeek(files, routine.agent, week).tasks)
    .filter(({ routineId, runAt = '' }) => routineId === routine.id && Date.parse(runAt) >= span.start)
    .filter(({ runAt = '' }) => Date.parse(runAt) < span.end);
  const upcoming = routine.after
    ? [...weeks]
        .flatMap((week) => upcomingStages(files, routine, week, projectZone, now))
        .filter(({ runAt = '' }) => Date.parse(runAt) >= span.start && Date.parse(runAt) < span.end)
    : upcomingTasks({ ...routine, pause: undefined }, projectZone, span);
  const [only, second] = [...stored.filter(({ extra }) => !extra), ...upcoming];
  if (second) throw invalidInput(`"${routine.title}" runs more than once on ${at}.`, 'Give the time as well.');
  if (only) return only.id;
  const when = wholeDay ? at : formatLocal(instant, timeZone);
  throw new AweekError('EUNKNOWN_TASK', `"${routine.title}" has no occurrence on ${when} (${timeZone}).`, hint);
}

/** A routine's id stands for its latest occurrence that has run, or else for its next. Any other id is as it was. */
export function occurrenceMeant(files: Files, id: string, now: number): string {
  const routine = /^routine-\w+$/.test(id) ? findRoutine(files, id) : undefined;
  if (!routine) return id;
  return (
    latestOccurrence(files, routine, ({ runs }) => runs.length > 0)?.id ??
    chooseOccurrence(files, routine, undefined, now)
  );
}
