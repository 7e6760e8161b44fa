// One short `aweek heartbeat`: rescue, decide, start workers, tell the owner, leave.

import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as pause } from 'node:timers/promises';
import { AweekError, messageOf } from '../core/errors.ts';
import type { Reading } from '../core/schedule/clock.ts';
import type { Decision } from '../core/schedule/decide.ts';
import { slotsInAll } from '../core/schedule/machines.ts';
import { toIso } from '../core/time/instant.ts';
import type { Environment } from '../files/environment.ts';
import { isHeldByStopped } from '../store/lock-holder.ts';
import { tryLock, waitForLock } from '../store/locks.ts';
import { LOG, log } from '../store/log.ts';
import type { Project } from '../store/project.ts';
import { setAlarm } from '../store/records/alarm.ts';
import { readLastTick, updateLastTick } from '../store/records/heartbeat.ts';
import { backUp, readConfigOrNotify } from './back-up.ts';
import { doChores } from './chores/chores.ts';
import { handleClockFault, recordReading } from './clock/watch.ts';
import { sendCouriers } from './couriers.ts';
import { launch } from './launch.ts';
import { refreshMachines } from './machines.ts';
import { attendToChanges } from './open-changes.ts';
import { rescue, runningTasks } from './rescue.ts';
import { advanceSchedule, tickAgainAt } from './schedule.ts';
import { settleIn } from './settle-in.ts';
import { liveWorkers, refuseStoppedWorkers } from './slots.ts';
import { checkOwnersEdits } from './time-off.ts';

const WAIT_POLL_MS = 100;
const POLLS_PER_STOPPED_CHECK = 30;
/** More than one task's attempts, so that a task which kills its worker fails before the wait does. */
const MAX_KILLED_ROUNDS = 5;

/** Undefined if another tick is already queued and will do this work. */
export async function tick(project: Project, env: Environment, wait = false): Promise<Decision | undefined> {
  const config = await readConfigOrNotify(project, env);
  await settleIn(project, env);
  const queueLock = tryLock(project.lockFile('next-heartbeat'));
  if (!queueLock && !wait && !isHeldByStopped(project.lockFile('next-heartbeat'))) return undefined;
  const lock = await waitForLock(project.lockFile('heartbeat')).finally(() => queueLock?.release());

  let started: Started;
  try {
    const choresAt = await orLog(project, env, doChores(project, env, Date.now()));
    started = await rescueAndStart(project, env, true, choresAt);
  } finally {
    lock.release();
  }
  // A monitor that hangs must not hold up the next tick. The process stays until the request ends.
  if (config.pingUrl) void orLog(project, env, ping(config.pingUrl));
  await sendCouriers(project, env);
  await orLog(project, env, doDailyHousekeeping(project, env));
  await orLog(project, env, attendToChanges(project, env));
  if (wait) await untilIdle(project, env, started.workers);
  await backUp(project, env);
  return started.decision;
}

/** Side work must never keep a task from running. */
function orLog<Result>(project: Project, env: Environment, work: Promise<Result>): Promise<Result | undefined> {
  return work.catch((error: unknown) => void log(project, env, messageOf(error)));
}

interface Started {
  decision: Decision;
  workers: ChildProcess[];
  /** Workers that were alive already. */
  working: number;
}

async function rescueAndStart(
  project: Project,
  env: Environment,
  isTick: boolean,
  choresAt?: number,
): Promise<Started> {
  await checkOwnersEdits(project, env);
  await refreshMachines(project, env);
  let reading: Reading | undefined;
  const look = (): Omit<Started, 'workers'> =>
    project.transact((tx) => {
      const now = Date.now();
      const decision = advanceSchedule(tx, env, now, { tick: isTick });
      if (isTick) {
        reading ??= recordReading(tx, decision.state, now);
        setAlarm(project.dir, undefined);
        tickAgainAt(project, env, choresAt, now);
      }
      tickAgainAt(project, env, decision.nextAt, now);
      return { decision, working: liveWorkers(project) };
    });
  let { decision, working } = look();
  const rescued = await rescue(project, env, runningTasks(decision.state));
  const corrected = reading && (await orLog(project, env, handleClockFault(project, env, reading, decision.state)));
  if (rescued || corrected) ({ decision, working } = look());
  const wanted = Math.min(decision.starts.length, slotsInAll(decision.state) - working);
  const workers = Array.from({ length: wanted }, () => launch('worker', [project.dir], env));
  return { decision, working, workers };
}

/** Returns once nothing is running or ready, whoever started it. */
async function untilIdle(project: Project, env: Environment, first: ChildProcess[]): Promise<void> {
  for (let workers = first, killedRounds = 0; ; ) {
    const exits = Promise.all(workers.map(exitOf));
    await untilNoWorker(project, exits);
    const exitCodes = await exits;
    if (exitCodes.some(Boolean))
      throw new AweekError(
        'EWORKER',
        'A worker could not do its work.',
        `Unless the disk is full, the cause is in ${project.path(LOG)}.`,
      );
    killedRounds = exitCodes.includes(null) ? killedRounds + 1 : 0;
    if (killedRounds === MAX_KILLED_ROUNDS)
      throw new AweekError('EWORKER', 'Workers keep being killed.', 'Check whether the system is out of memory.');
    const next = await rescueAndStart(project, env, false);
    if (next.workers.length === 0 && next.working === 0)
      return (await import('../notify/deliver.ts')).deliverOutbox(project, env);
    workers = next.workers;
  }
}

/** Waits for this tick's workers to exit and for all others to leave, unless one is stopped and so never will. */
async function untilNoWorker(project: Project, exits: Promise<unknown>): Promise<void> {
  let haveExited = false;
  const exited = exits.then(() => {
    haveExited = true;
  });
  for (let polls = 1; !haveExited || project.transact(() => liveWorkers(project)) > 0; polls++) {
    await (haveExited ? pause(WAIT_POLL_MS) : Promise.race([exited, pause(WAIT_POLL_MS, undefined, { ref: false })]));
    if (polls % POLLS_PER_STOPPED_CHECK === 0) refuseStoppedWorkers(project);
  }
}

/** Null for a worker that was killed: the next round rescues its run. */
async function exitOf(worker: ChildProcess): Promise<number | null> {
  worker.ref();
  if (worker.exitCode === null && worker.signalCode === null) await once(worker, 'exit');
  return worker.exitCode;
}

async function doDailyHousekeeping(project: Project, env: Environment): Promise<void> {
  const today = toIso(Date.now()).slice(0, 10);
  if (readLastTick(project)?.prunedOn === today) return;
  project.transact((tx) => updateLastTick(tx, { prunedOn: today }));
  await (await import('./chores/housekeeping.ts')).doHousekeeping(project, env);
}

async function ping(url: string): Promise<void> {
  const response = await fetch(url, { signal: AbortSignal.timeout(10_000) }).catch(() => undefined);
  await response?.body?.cancel();
  // The address stays out of the log: it is often the monitor's only secret.
  if (!response?.ok)
    throw new Error(`The monitor's address ${response ? `answered ${response.status}` : 'could not be reached'}.`);
}
