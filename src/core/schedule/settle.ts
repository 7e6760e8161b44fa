// What the passing of time does by itself, before anything is started: routines fall due, late tasks are skipped,
// reviews lapse, waiting tasks wake, and due tasks join the queue.

import { fallDue } from '../recurrence/fall-due.ts';
import { type Routine, SUPERSEDED, wasMoved } from '../recurrence/routine.ts';
import { overtakes, skipOfIdleRound } from '../recurrence/stage-skips.ts';
import { hasPendingOpinion, isInReview, unjudged } from '../result/reviewer.ts';
import { awaitsOwner, hasEnded, isDraft, isResumable, isUntimed, type Task } from '../task/task.ts';
import { advance, type TaskEvent } from '../task/task-life.ts';
import { toMs } from '../time/instant.ts';
import { addWeeks, formatDuration, formatLocal, weekAt, weekSpan } from '../time/time.ts';
import { isAway } from './away.ts';
import { closedTime } from './hours.ts';
import type { Account } from './outage.ts';
import { skipOfStaleReview, whyReviewLapses } from './reviews.ts';
import type { AgentState, State } from './state.ts';
import { hoursOf, pauseOf } from './time-off.ts';
import { agentHold, byTurn, taskWait } from './waits.ts';

export interface Settled {
  state: State;
  /** What must be stored for `state` to be true. */
  changed: { tasks: Task[]; routines: Routine[]; accounts: Account[] };
  nextAt?: number;
}

export function settle(before: State, now: number, tick: boolean): Settled {
  const { agents, routines, nextAt, tasks: yielded } = fallDue(before, now);
  const tasks = new Map(yielded.map((task) => [task.id, task]));
  const accounts = before.accounts.map((account) => (tick ? openProbe(account, now) : account));
  const findTask: State['findTask'] = (id, agent) => tasks.get(id) ?? before.findTask(id, agent);
  const state: State = { ...before, agents, accounts, findTask };

  const replace = (own: Task[], index: number, next: Task): void => {
    own[index] = next;
    tasks.set(next.id, next);
  };

  // A skip or a lapse can end what other tasks wait for, so go round until a round has none.
  for (let again = true; again; ) {
    again = false;
    for (const agentState of agents) {
      agentState.tasks.forEach((task, index) => {
        const event = nextEvent(task, agentState, state, now);
        if (event) replace(agentState.tasks, index, advance(task, event, now));
        const lapse = hasPendingOpinion(task) ? whyReviewLapses(task, state, now) : undefined;
        if (lapse) replace(agentState.tasks, index, unjudged(task, lapse));
        again ||= lapse !== undefined || event?.type === 'skip' || event?.type === 'unqueue';
      });
    }
  }
  for (const agentState of tick ? agents : []) {
    const task = nextUntimed(agentState, state, now);
    if (task) replace(agentState.tasks, agentState.tasks.indexOf(task), advance(task, { type: 'queue' }, now));
  }

  const changedAccounts = accounts.filter((account) => !before.accounts.includes(account));
  return { state, changed: { tasks: [...tasks.values()], routines, accounts: changedAccounts }, nextAt };
}

function openProbe(account: Account, now: number): Account {
  const { outage } = account;
  if (!outage || outage.mayProbe || (outage.resetsAt && toMs(outage.resetsAt) > now)) return account;
  return { ...account, outage: { ...outage, mayProbe: true } };
}

function nextEvent(task: Task, agentState: AgentState, state: State, now: number): TaskEvent | undefined {
  if (task.status === 'waiting') {
    const awaited = (task.children ?? []).filter((child) => child.state === 'await');
    return awaited.every(({ id, agent }) => hasReturned(state.findTask(id, agent))) ? { type: 'gather' } : undefined;
  }
  if (task.status !== 'pending') return undefined;
  const stale = skipOfStaleReview(task, state) ?? skipOfIdleRound(task, state);
  if (stale) return stale;
  const lost = lostDependency(task, state);
  if (lost) return { type: 'skip', cause: 'dependency', reason: lost };
  if (isResumable(task) || task.source === 'inbox' || (task.runAt && toMs(task.runAt) > now)) return undefined;

  if (task.routineId && !task.extra) {
    if (agentState.routines.some(({ id, pause }) => id === task.routineId && pause))
      return { type: 'skip', cause: 'cancelled', reason: 'Its routine was paused.' };
    if (agentState.tasks.some((other) => (task.round ? overtakes(other, task, state) : supersedes(other, task, now))))
      return SUPERSEDED;
  }
  // Time in the queue does not count as lateness, but an untimed task still expires with its week.
  const late = task.queuedAt && task.runAt ? undefined : tooLate(task, agentState, state, now);
  if (late) return { type: 'skip', cause: 'missed', reason: late };
  if (task.queuedAt) {
    const pause = pauseOf(agentState.agent, now);
    return agentHold(agentState, state, now) ? { type: 'unqueue', at: pause ? toMs(pause.at) : now } : undefined;
  }
  return task.runAt && !isDraft(task) && !agentHold(agentState, state, now) ? { type: 'queue' } : undefined;
}

/** A blocked child counts as returned, unless it only waits for the owner. A child in review does not. */
function hasReturned(child: Task | 'gone' | 'unknown'): boolean {
  if (typeof child === 'string') return child === 'gone';
  return (hasEnded(child) && !isInReview(child)) || (child.status === 'blocked' && !awaitsOwner(child));
}

/** A later occurrence that is due replaces an earlier one, unless the owner moved either of them. */
function supersedes(later: Task, task: Task, now: number): boolean {
  if (later.routineId !== task.routineId || !later.runAt || !task.runAt || later.cause === 'cancelled') return false;
  return toMs(later.runAt) > toMs(task.runAt) && toMs(later.runAt) <= now && !wasMoved(task) && !wasMoved(later);
}

function lostDependency(task: Task, state: State): string | undefined {
  for (const id of task.after ?? []) {
    const earlier = state.findTask(id);
    if (earlier === 'gone') return `It comes after ${id}, which no longer exists.`;
    if (earlier !== 'unknown' && hasEnded(earlier) && earlier.status !== 'completed') {
      return `It comes after "${earlier.title}" (${id}), which ${earlier.status === 'failed' ? 'failed' : 'was skipped'}.`;
    }
  }
  return undefined;
}

function tooLate(task: Task, agentState: AgentState, state: State, now: number): string | undefined {
  const { timeZone, staleTaskWindowMs } = state.config;
  const hours = hoursOf(agentState.agent, state.config);
  const because = (otherwise: string): string =>
    isDraft(task) ? 'it was never approved' : (whyHeld(task, agentState, state, now) ?? otherwise);
  if (!task.runAt) {
    if (task.week >= weekAt(now, timeZone).key) return undefined;
    // A task approved after its week's last working hours may run in the next week.
    const left = hours && task.approvedAt && { start: toMs(task.approvedAt), end: weekSpan(task.week, timeZone).end };
    const hadNoChance = left && left.start < left.end && closedTime(hours, timeZone, left) === left.end - left.start;
    if (hadNoChance && addWeeks(task.week, 1) === weekAt(now, timeZone).key) return undefined;
    return `Its week, ${task.week}, ended: ${because('its turn never came')}.`;
  }
  const waited = now - toMs(task.runAt) - (task.queuedMs ?? 0);
  if (task.ifMissed === 'run' || waited <= staleTaskWindowMs) return undefined;
  // Time outside working hours does not count as lateness, unless the agent was held anyway.
  const closed = whyHeld(task, agentState, state, now)
    ? 0
    : closedTime(hours, timeZone, { start: toMs(task.runAt), end: now });
  const lateness = waited - closed;
  if (lateness <= staleTaskWindowMs) return undefined;
  const cause = because(
    task.approvedAt && toMs(task.approvedAt) > toMs(task.runAt)
      ? 'it was approved late'
      : 'no heartbeat could start it in time',
  );
  return `It was due ${formatLocal(task.runAt, timeZone)} and was ${formatDuration(lateness)} late: ${cause}.`;
}

/** A pause or a time away that has only just ended still explains a task that fell due in it. */
function whyHeld({ runAt, week }: Task, agentState: AgentState, state: State, now: number): string | undefined {
  const dueAt = runAt ? toMs(runAt) : weekSpan(week, state.config.timeZone).end;
  const covers = (from = '', until = ''): boolean => toMs(from) <= dueAt && dueAt < toMs(until);
  const { away } = state;
  const { pause } = agentState.agent;
  if (isAway(away, now) || (away && covers(away.since, away.until))) return 'you were away';
  const wasPaused = agentHold(agentState, state, now) || (pause?.until && covers(pause.at, pause.until));
  return wasPaused ? 'its agent was paused' : undefined;
}

function nextUntimed(agentState: AgentState, state: State, now: number): Task | undefined {
  const due = agentState.tasks.filter(
    (task) => task.status === 'pending' && isUntimed(task) && !isResumable(task) && !taskWait(task, state, now),
  );
  if (due.length === 0 || due.some((task) => task.queuedAt) || agentHold(agentState, state, now)) return undefined;
  return due.sort(byTurn)[0];
}
