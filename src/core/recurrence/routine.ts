// A routine yields tasks. Its mark is the time up to which it has done so. The mark only moves forward, unless a wrong
// clock set it, so each occurrence is yielded once, and none from before the routine was made.
import { type Static, Type } from '@sinclair/typebox';
import { Count, Id, Instant, Slug, Text } from '../fields.ts';
import { Cause, newTask, Task, Work } from '../task/task.ts';
import { advance } from '../task/task-life.ts';
import { compact, DAY, fromCompact, HOUR, toIso, toMs } from '../time/instant.ts';
import { type Span, weekAt } from '../time/time.ts';
import { instantOf, instantsAfter, namesTimesOfDay, Rule, wallClockOf } from './recurrence.ts';

/** How many of a routine's occurrences that never ran, superseded or with a closed gate, a week keeps on record. */
export const QUIET_KEPT = 25;

/** An occurrence comes with the zone that placed it, so that it is recognised after the project moves. */
const Mark = Type.Object({ at: Instant, timeZone: Type.Optional(Type.String()) });
type Mark = Static<typeof Mark>;

/** It is kept for a while after the mark has passed it, in case that was the work of a wrong clock. */
const Detached = Type.Object({ ...Mark.properties, passedAt: Type.Optional(Instant) });
const PASSED_KEPT_FOR = 14 * DAY;

/** What follows from the rule and the mark, kept so that a tick with nothing due evaluates no rule. */
const Outlook = Type.Object({
  rule: Type.String(),
  timeZone: Type.String(),
  /** Absent when the rule has ended. */
  at: Type.Optional(Instant),
  /** The occurrences from `at` to the end of its week. None are counted behind a gate, which may stay closed. */
  inWeek: Count,
});
type Outlook = Static<typeof Outlook>;

export const Routine = Type.Object({
  id: Id,
  agent: Slug,
  ...Work.properties,
  ...Rule.properties,
  when: Type.Optional(Text(200, 'A phrase, such as "every weekday at 9" or "first monday of the month"')),
  after: Type.Optional(
    Type.Array(Id, { minItems: 1, maxItems: 20, description: 'The routines that it follows, in place of a schedule' }),
  ),
  watch: Type.Optional(
    Type.Boolean({ description: 'Whether the gate prints JSON lines with a "key". Unset, its output decides' }),
  ),
  maxRunsPerDay: Type.Optional(
    Type.Integer({ minimum: 1, maximum: 1440, description: 'How often the gate may start a run in one day' }),
  ),
  createdAt: Instant,
  pause: Type.Optional(Type.Object({ reason: Type.String(), until: Type.Optional(Instant) })),
  /** Why its latest occurrences failed or were blocked, since the last that completed. */
  failures: Type.Optional(Type.Array(Cause)),
  /** Everything up to here is dealt with. */
  mark: Mark,
  /** The mark as it was before a clock far behind it was believed. It holds again once the clock reaches it. */
  setBackFrom: Type.Optional(Mark),
  /** Occurrences past the mark that the rule no longer yields, since they were stored early to be skipped or moved. */
  detached: Type.Optional(Type.Array(Detached)),
  next: Type.Optional(Outlook),
  /** On a stage that follows several routines: the occurrences that it has for its next round so far. */
  heard: Type.Optional(
    Type.Array(Type.Object({ id: Id, routineId: Id, runAt: Instant, after: Task.properties.after })),
  ),
});
export type Routine = Static<typeof Routine>;

export function occurrenceId(routineId: string, at: number): string {
  return `${routineId}-${compact(at).slice(0, -2)}`;
}

export function parseOccurrenceId(id: string): { routineId: string; at: number } | undefined {
  const [, routineId, minute] = /^(.+)-(\d{8}T\d{4})$/.exec(id) ?? [];
  const at = fromCompact(`${minute}00`);
  return routineId && at ? { routineId, at } : undefined;
}

/** Whether the owner has given the occurrence another time than its id names. */
export function wasMoved({ id, routineId = '', runAt = '' }: Task): boolean {
  return id !== occurrenceId(routineId, toMs(runAt));
}

export function workOf(routine: Work): Work {
  return Object.fromEntries(Object.keys(Work.properties).map((name) => [name, routine[name as keyof Work]])) as Work;
}

export function occurrence(routine: Routine, at: number, projectZone: string): Task {
  return newTask({
    id: occurrenceId(routine.id, at),
    agent: routine.agent,
    week: weekAt(at, projectZone).key,
    source: 'routine',
    ...workOf(routine),
    runAt: toIso(at),
    routineId: routine.id,
    author: 'owner',
    createdAt: routine.createdAt,
    approvedAt: routine.createdAt,
  });
}

/** Monday 09:00 is the same occurrence in any zone, so a move neither repeats nor drops it. */
function placed(mark: Mark, routine: Routine, timeZone: string): number {
  const at = toMs(mark.at);
  const moved = mark.timeZone && mark.timeZone !== timeZone && namesTimesOfDay(routine);
  return moved ? instantOf(wallClockOf(at, mark.timeZone ?? timeZone), timeZone) : at;
}

/** The instants that the routine has yet to yield, from `from` on. */
export function* instantsAhead(routine: Routine, projectZone: string, from = 0): Generator<number, undefined> {
  if (routine.after) return;
  const timeZone = routine.timeZone ?? projectZone;
  const after = Math.max(from - 1, toMs(routine.mark.at), placed(routine.mark, routine, timeZone));
  const detached = new Set(routine.detached?.map((mark) => placed(mark, routine, timeZone)));
  for (const at of instantsAfter(routine, timeZone, after)) if (!detached.has(at)) yield at;
}

function instantsIn(routine: Routine, projectZone: string, { start, end }: Span): number[] {
  const instants: number[] = [];
  for (const at of instantsAhead(routine, projectZone, start)) {
    if (at >= end) break;
    instants.push(at);
  }
  return instants;
}

/** Changes whenever the rule does, by hand too. */
export function ruleKey({ cron, rrule, every, start, timeZone }: Rule): string {
  return [cron, rrule, every, start, timeZone].filter(Boolean).join(' ');
}

function keptOutlook(routine: Routine, projectZone: string): Outlook | undefined {
  const { next } = routine;
  return next?.timeZone === projectZone && next.rule === ruleKey(routine) ? next : undefined;
}

/** `left` is the count from an earlier outlook, less what has fallen due since. It saves counting the week again. */
export function lookAhead(routine: Routine, projectZone: string, left = 0): Routine & { next: Outlook } {
  const at = instantsAhead(routine, projectZone).next().value;
  const next = { rule: ruleKey(routine), timeZone: projectZone, at: at ? toIso(at) : undefined, inWeek: 0 };
  if (!at || routine.gate) return { ...routine, next };
  const inWeek = left > 0 ? left : instantsIn(routine, projectZone, weekAt(at, projectZone)).length;
  return { ...routine, next: { ...next, inWeek } };
}

/** The latest instants from `first` to `now`. It looks back in widening steps, so a long sleep costs no more. */
function latestDue(routine: Routine, projectZone: string, first: number, now: number): number[] {
  for (let reach = HOUR; ; reach *= 4) {
    const due = instantsIn(routine, projectZone, { start: Math.max(first, now - reach), end: now + 1 });
    if (due.length > QUIET_KEPT || now - reach <= first) return due.slice(-QUIET_KEPT - 1);
  }
}

function upToDate(routine: Routine, projectZone: string, now: number): Routine {
  const { setBackFrom } = routine;
  if (!setBackFrom || toMs(setBackFrom.at) > now)
    return keptOutlook(routine, projectZone) ? routine : lookAhead(routine, projectZone);
  const mark = toMs(setBackFrom.at) > toMs(routine.mark.at) ? setBackFrom : routine.mark;
  return lookAhead({ ...routine, mark, setBackFrom: undefined }, projectZone);
}

/** A mark at `now`, unless a clock that was set back has left it later. */
export function markFrom(routine: Routine, now: number): Routine['mark'] {
  return toMs(routine.mark.at) > now ? routine.mark : { at: toIso(now) };
}

export const OWNER_PAUSED = 'The owner paused it.';

/** Whether it stays paused, unasked, until the owner resumes it. */
export function isPausedByAweek({ pause }: Pick<Routine, 'pause'>): boolean {
  return pause !== undefined && !pause.until && !pause.reason.startsWith(OWNER_PAUSED);
}

/** The routine going on after `at`, with nothing from before then to catch up on. */
export function resumed(routine: Routine, at: number): Routine {
  const cleared = { pause: undefined, failures: undefined, heard: undefined, next: undefined };
  return { ...routine, ...cleared, mark: markFrom(routine, at) };
}

/** The routine as it will be by `time`, if its pause ends by then. An occurrence at the very end of the pause runs. */
export function pastPause(routine: Routine, time = Number.POSITIVE_INFINITY): Routine {
  const until = routine.pause?.until;
  return until && toMs(until) <= time ? resumed(routine, toMs(until) - 1) : routine;
}

export const SUPERSEDED = {
  type: 'skip',
  cause: 'superseded',
  reason: 'A later occurrence of its routine fell due before it could start.',
} as const;

/**
 * The occurrences that fell due since the routine's mark, as tasks, and the routine with its mark moved on.
 * Only the latest is pending; the ones before it come skipped. With nothing due it returns the same routine object.
 * `nextAt` is the first occurrence after `now`.
 */
export function catchUp(
  stored: Routine,
  projectZone: string,
  now: number,
): { routine: Routine; tasks: Task[]; nextAt?: number } {
  const current = pastPause(stored, now);
  const { pause } = current;
  if (pause) return { routine: stored, tasks: [], nextAt: pause.until ? toMs(pause.until) : undefined };
  const routine = upToDate(current, projectZone, now);
  if (!routine.next?.at) return { routine, tasks: [] };
  const first = toMs(routine.next.at);
  if (first > now) return { routine, tasks: [], nextAt: first };

  const due = latestDue(routine, projectZone, first, now);
  const last = due.at(-1) ?? first;
  const timeZone = routine.timeZone ?? projectZone;
  const detached = routine.detached
    ?.map((mark) => (placed(mark, routine, timeZone) > last ? mark : { passedAt: toIso(now), ...mark }))
    .filter(({ passedAt }) => !passedAt || toMs(passedAt) > now - PASSED_KEPT_FOR);
  const moved = lookAhead(
    { ...routine, mark: { at: toIso(last), timeZone }, detached: detached?.length ? detached : undefined },
    projectZone,
    due[0] === first ? routine.next.inWeek - due.length : 0,
  );
  const tasks = due
    .map((at) => occurrence(routine, at, projectZone))
    .map((task, index) => (index === due.length - 1 ? task : advance(task, SUPERSEDED, now)));
  return { routine: moved, tasks, nextAt: moved.next.at ? toMs(moved.next.at) : undefined };
}

/** The occurrences inside the span that are not stored as tasks yet, with the ids that they will have. */
export function upcomingTasks(stored: Routine, projectZone: string, span: Span): Task[] {
  const routine = pastPause(stored);
  const next = keptOutlook(routine, projectZone);
  if (routine.pause || (next && (!next.at || toMs(next.at) >= span.end))) return [];
  return instantsIn(routine, projectZone, span).map((at) => occurrence(routine, at, projectZone));
}

/** The next occurrence, and how many this week still has. While the heartbeat keeps up, no rule is evaluated. */
export function stillToCome(stored: Routine, projectZone: string, now: number): { next?: Task; thisWeek: number } {
  const routine = pastPause(stored);
  if (routine.pause) return { thisWeek: 0 };
  const week = weekAt(now, projectZone);
  let next = keptOutlook(routine, projectZone) ?? lookAhead(routine, projectZone).next;
  if (next.at && toMs(next.at) < week.start)
    next = lookAhead({ ...routine, mark: { at: toIso(week.start - 1) } }, projectZone).next;
  if (!next.at) return { thisWeek: 0 };
  const at = toMs(next.at);
  return { next: occurrence(routine, at, projectZone), thisWeek: at < week.end ? next.inWeek : 0 };
}
