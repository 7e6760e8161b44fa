// What a wrong clock does to tasks, routines and outages, and how that is held back or undone.
import { lookAhead, occurrence, parseOccurrenceId, type Routine, wasMoved, workOf } from '../recurrence/routine.ts';
import { checkRule } from '../recurrence/rule-check.ts';
import { kindOf } from '../task/kinds.ts';
import { type Cause, hasEnded, isDraft, type Task } from '../task/task.ts';
import { advance } from '../task/task-life.ts';
import { toIso, toMs } from '../time/instant.ts';
import { CLOCK_SLACK, type ClockReturn, type Jump } from './clock.ts';
import type { Account } from './outage.ts';
import type { State } from './state.ts';

/** The causes of skips that the passing of time alone can bring about. */
const TIME_BASED_SKIPS: readonly (Cause | undefined)[] = ['missed', 'superseded', 'dependency'];

const isAhead = (instant: string | undefined, now: number): boolean =>
  instant !== undefined && toMs(instant) > now + CLOCK_SLACK;

/**
 * Delays the tasks that would start only because of a doubted clock jump, `until` a second reading confirms it. After a
 * jump forward, work that is on time still runs, unless its agent was held before: a jump must not renew a budget.
 */
export function holdBack(state: State, jump: Jump, until: number, wasHeld: (slug: string) => boolean): Task[] {
  const [from, now] = [toMs(jump.from), toMs(jump.to)];
  const isOnTime = (task: Task): boolean =>
    task.runAt ? toMs(task.runAt) >= now - state.config.staleTaskWindowMs : toMs(task.createdAt) > from + CLOCK_SLACK;
  return state.agents
    .flatMap(({ tasks }) => tasks)
    .filter((task) => task.status === 'pending' && !isDraft(task) && !(toMs(task.runAt ?? '') > until))
    .filter((task) => !(toMs(task.notBefore ?? '') >= until))
    .filter((task) => now < from || !isOnTime(task) || !kindOf(task).isOwnersWork || wasHeld(task.agent))
    .map((task) => ({ ...task, notBefore: toIso(until) }));
}

export interface Undone {
  routines: Routine[];
  /** The tasks that have changed, the reopened among them. */
  tasks: Task[];
  reopened: Task[];
  /** Occurrences and planning runs that only the wrong clock made, and that will be made again in their time. */
  unmade: Task[];
}

/** The tasks, of any agent, that must stay on record because of others. */
export interface Ties {
  /** Tasks that a remaining task depends on. */
  awaited: ReadonlySet<string>;
  /** The stages of a pipeline's round that has begun. */
  underWay: ReadonlySet<string>;
}

export function tiesAmong(tasks: readonly Task[]): Ties {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const hasRoundBegun = (task: Task | undefined): boolean =>
    task !== undefined &&
    (task.runs.length > 0 ||
      (task.round !== undefined && (task.after ?? []).some((id) => hasRoundBegun(byId.get(id)))));
  const underWay = new Set(tasks.filter((task) => task.round && hasRoundBegun(task)).map(({ id }) => id));
  const awaited = new Set(tasks.flatMap(({ id, round, after = [] }) => (!round || underWay.has(id) ? after : [])));
  for (const id of awaited) for (const earlier of byId.get(id)?.after ?? []) awaited.add(earlier);
  return { awaited, underWay };
}

/** Undoes what a clock that was ahead did to one agent's schedule. */
export function undoSchedule(
  stored: { tasks: readonly Task[]; routines: readonly Routine[] },
  { since, wrongFor }: ClockReturn,
  { timeZone, now, awaited, underWay }: Ties & { timeZone: string; now: number },
): Undone {
  const wasSkipped = (task: Task): boolean =>
    task.status === 'skipped' && TIME_BASED_SKIPS.includes(task.cause) && isAhead(task.endedAt, now);
  const poisoned = stored.routines.filter(
    ({ mark, heard = [] }) => isAhead(mark.at, now) || heard.some(({ runAt }) => isAhead(runAt, now)),
  );
  const isUnmade = (task: Task): boolean => {
    if (task.runs.length > 0 || awaited.has(task.id) || !(task.status === 'pending' || wasSkipped(task))) return false;
    if (task.round && !task.extra) return !underWay.has(task.id) && isAhead(task.runAt, now);
    if (task.author === 'aweek') return !task.reviews && isAhead(task.createdAt, now);
    const routine = poisoned.find(({ id }) => id === task.routineId);
    return routine !== undefined && toMs(task.runAt ?? '') > since && isUnedited(task, routine, timeZone);
  };
  const unmade = new Set(stored.tasks.filter(isUnmade));
  const kept = stored.tasks.filter((task) => !unmade.has(task));
  const hasBegun = (task: Task): boolean => (task.runs.length > 0 || underWay.has(task.id)) && !hasEnded(task);
  const reopen = (task: Task): Task => ({
    ...advance(task, { type: 'withdraw-skip' }, now),
    // Time spent under the wrong clock does not count as lateness.
    queuedMs: toMs(task.runAt ?? '') <= now && wrongFor > 0 ? wrongFor : undefined,
  });
  const reopened = kept
    .filter(wasSkipped)
    .map(reopen)
    .map((task) => redate(task, now, hasBegun(task)));
  const redated = kept
    .filter((task) => !wasSkipped(task) && isDatedAhead(task, now, hasBegun(task)))
    .map((task) => redate(task, now, hasBegun(task)));
  const routines = poisoned.map((routine) => rewind(routine, kept, since, timeZone, now));
  return { routines, tasks: [...reopened, ...redated], reopened, unmade: [...unmade] };
}

/** Whether the owner has neither moved nor edited the occurrence. */
function isUnedited(task: Task, routine: Routine, timeZone: string): boolean {
  const yielded = occurrence(routine, toMs(task.runAt ?? ''), timeZone);
  return !wasMoved(task) && !task.after && JSON.stringify(workOf(task)) === JSON.stringify(workOf(yielded));
}

function isDatedAhead(task: Task, now: number, hasBegun: boolean): boolean {
  const { createdAt, approvedAt, endedAt, queuedAt, notBefore, runAt } = task;
  return [createdAt, approvedAt, endedAt, queuedAt, notBefore, hasBegun ? runAt : undefined].some((instant) =>
    isAhead(instant, now),
  );
}

/** Work that has begun must not wait for the time at which the wrong clock began it. */
function redate(task: Task, now: number, hasBegun: boolean): Task {
  const clamp = <Given extends string | undefined>(instant: Given): Given | string =>
    isAhead(instant, now) ? toIso(now) : instant;
  const runAt = hasBegun ? clamp(task.runAt) : task.runAt;
  return {
    ...task,
    runAt,
    createdAt: clamp(task.createdAt),
    approvedAt: clamp(task.approvedAt),
    endedAt: clamp(task.endedAt),
    queuedAt: toMs(runAt ?? '') > now ? undefined : clamp(task.queuedAt),
    notBefore: isAhead(task.notBefore, now) ? undefined : task.notBefore,
  };
}

/** The occurrences that stay on record are detached, so that the rule does not yield them a second time. */
function rewind(routine: Routine, tasks: readonly Task[], since: number, projectZone: string, now: number): Routine {
  const timeZone = routine.mark.timeZone ?? routine.timeZone ?? projectZone;
  const times = tasks.flatMap(({ id, routineId }) => (routineId === routine.id && parseOccurrenceId(id)?.at) || []);
  const marks = [
    ...times.filter((at) => at > since).map((at) => ({ at: toIso(at), timeZone })),
    ...(routine.detached ?? []),
  ];
  const detached = [...new Map(marks.map(({ at, timeZone }) => [at, { at, timeZone }])).values()];
  const isNew = isAhead(routine.createdAt, now);
  const mark = { at: toIso(isNew ? now : since), timeZone };
  const heard = routine.heard?.filter(({ runAt }) => !isAhead(runAt, now));
  const rewound = {
    ...routine,
    mark,
    heard: heard?.length ? heard : undefined,
    detached: detached.length > 0 ? detached : undefined,
  };
  return lookAhead(
    restart(isNew ? { ...rewound, createdAt: toIso(now) } : rewound, isNew, projectZone, now),
    projectZone,
  );
}

/** A rule counts from when it was set, which may have been by the wrong clock. */
function restart(routine: Routine, isNew: boolean, projectZone: string, now: number): Routine {
  const { when, every, rrule, timeZone, start } = routine;
  if (every ? !isAhead(start, now) : !(rrule && isNew)) return routine;
  return { ...routine, ...checkRule({ ...(when ? { when } : { every, rrule }), timeZone }, projectZone, now) };
}

/** For a clock that stays far behind: the routine runs by it, and keeps its place in case the clock is put right. */
export function setBack(routine: Routine, projectZone: string, now: number): Routine {
  if (!isAhead(routine.mark.at, now)) return routine;
  const setBackFrom = routine.setBackFrom ?? routine.mark;
  return lookAhead(
    restart({ ...routine, mark: { at: toIso(now) }, setBackFrom }, false, projectZone, now),
    projectZone,
  );
}

/** An outage that began in the future could never be seen to end. */
export function redateOutage(account: Account, now: number): Account {
  const { outage } = account;
  if (!outage || !isAhead(outage.since, now)) return account;
  return { ...account, outage: { ...outage, since: toIso(now), resetsAt: undefined } };
}

export function withoutFarWait(task: Task, now: number): Task {
  return isAhead(task.notBefore, now) ? { ...task, notBefore: undefined } : task;
}
