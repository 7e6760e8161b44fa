// Stores what `decide` decided, and sets the alarm for what falls due next.

import { owesSummary } from '../core/schedule/away.ts';
import { type DecideOptions, type Decision, decide } from '../core/schedule/decide.ts';
import type { Task } from '../core/task/task.ts';
import { inQuotes } from '../core/text/quote.ts';
import { plural } from '../core/text/text.ts';
import { SECOND } from '../core/time/instant.ts';
import { weekAt } from '../core/time/time.ts';
import type { Environment } from '../files/environment.ts';
import { installedHeartbeat } from '../service/installed.ts';
import type { Transaction } from '../store/files.ts';
import { FileFull } from '../store/limits.ts';
import { isLocked } from '../store/locks.ts';
import type { Project } from '../store/project.ts';
import { saveAccount } from '../store/records/accounts.ts';
import type { Issue } from '../store/records/agents.ts';
import { readAlarm, setAlarm } from '../store/records/alarm.ts';
import { pruneInReview } from '../store/records/in-review.ts';
import { notify } from '../store/records/notifications.ts';
import { dropQuietOccurrences, saveRoutines } from '../store/records/routines.ts';
import { saveTasks } from '../store/records/tasks.ts';
import { launch } from './launch.ts';
import { announceReviewed } from './record/reviews.ts';
import { loadState } from './state.ts';
import { summariseReturn } from './time-off.ts';
import { isWatched } from './wake.ts';

const DIGEST_LINES = 20;
/** cron fires a little after the minute, so the sleeper also covers what falls due just past the next tick. */
const TICK_SLACK = 60 * SECOND;

export function advanceSchedule(tx: Transaction, env: Environment, now: number, options: DecideOptions = {}): Decision {
  const { state, issues } = loadState(tx, env, now);
  let decision = decide(state, now, options);
  // An agent whose files have no room for what was decided is left out, so that the others go on.
  for (let full = store(tx, decision); full; full = store(tx, decision)) {
    issues.push(full);
    const agents = state.agents.filter(({ agent }) => !issues.some((issue) => issue.agent === agent.slug));
    decision = decide({ ...state, agents }, now, options);
  }
  const missed = decision.changed.tasks.filter(({ cause, status }) => status === 'skipped' && cause === 'missed');
  if (!owesSummary(state.away, now)) notifyOfMissed(tx, missed, now);
  summariseReturn(tx, decision, now);
  for (const task of decision.changed.tasks) if (task.opinion) announceReviewed(tx, env, task, now);
  for (const { agent } of decision.state.agents) pruneInReview(tx, agent.slug);
  const held = new Map(issues.map(({ message, agent }) => [message, agent]));
  for (const { task, wait } of decision.waits) if (wait.for === 'mend') held.set(wait.reason, task.agent);
  for (const [body, agent] of held) {
    const key = `problem:${weekAt(now, state.config.timeZone).key}:${body}`;
    notify(
      tx,
      { key, kind: 'problem', agent, title: `${agent ?? 'An agent'} cannot work`, body, mend: 'aweek doctor' },
      now,
    );
  }
  return decision;
}

/** Stops at the first agent with a full file. */
function store(tx: Transaction, { changed: { tasks, routines, accounts } }: Decision): Issue | undefined {
  for (const slug of new Set([...tasks, ...routines].map(({ agent }) => agent))) {
    const own = tasks.filter(({ agent }) => agent === slug);
    try {
      saveTasks(tx, own);
      saveRoutines(
        tx,
        slug,
        routines.filter(({ agent }) => agent === slug),
      );
      for (const task of own) if (task.routineId) dropQuietOccurrences(tx, task);
    } catch (error) {
      if (!(error instanceof FileFull)) throw error;
      return { agent: slug, file: error.file, message: `${error.message} Remove some of its tasks or routines.` };
    }
  }
  for (const account of accounts) saveAccount(tx, account);
  return undefined;
}

function notifyOfMissed(tx: Transaction, missed: Task[], now: number): void {
  const [first] = missed;
  if (!first) return;
  const lines = missed
    .slice(-DIGEST_LINES)
    .map((task) => `${task.agent}: ${inQuotes(task.title)} (${task.id}). ${task.reason}`);
  if (missed.length > DIGEST_LINES) lines.push(`And ${missed.length - DIGEST_LINES} more: see \`aweek calendar\`.`);
  const title = `${plural(missed.length, 'task')} ${missed.length === 1 ? 'was' : 'were'} missed`;
  const mend = missed.length === 1 ? `aweek retry ${first.id}` : 'aweek calendar';
  notify(tx, { key: `missed:${first.id}:${now}`, kind: 'missed', title, body: lines.join('\n'), mend }, now);
}

/**
 * Schedules an extra tick at `at`, if that is before the next regular one. Does nothing without an installed heartbeat
 * or a watcher. Call it under the write lock.
 */
export function tickAgainAt(project: Project, env: Environment, at: number | undefined, now: number): void {
  if (at === undefined) return;
  const earliest = Math.min(at, readAlarm(project.dir) ?? at);
  if (isWatched(project)) {
    setAlarm(project.dir, earliest);
    return;
  }
  const job = installedHeartbeat(project.dir);
  if (!job || at > now + job.intervalSec * SECOND + TICK_SLACK) return;
  setAlarm(project.dir, earliest);
  if (!isLocked(project.lockFile('sleeper'))) launch('sleeper', [project.dir], env);
}
