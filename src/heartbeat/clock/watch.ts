// Each tick checks the clock against the last tick's. The repair code is loaded only if something is wrong.
import { assessReading, doubtedUntil, findFutureTime, isBehind, type Reading } from '../../core/schedule/clock.ts';
import type { State } from '../../core/schedule/state.ts';
import { toMs } from '../../core/time/instant.ts';
import type { Environment } from '../../files/environment.ts';
import type { Transaction } from '../../store/files.ts';
import type { Project } from '../../store/project.ts';
import { readLastTick, writeLastTick } from '../../store/records/heartbeat.ts';

/** Stores this tick as the last. */
export function recordReading(tx: Transaction, state: State, now: number): Reading {
  const stored = readLastTick(tx);
  const reading = assessReading(stored, state, now);
  writeLastTick(tx, { ...reading.record, prunedOn: stored?.prunedOn, awaitsRun: stored?.awaitsRun });
  return reading;
}

/** Holds back or undoes the effects of a wrong clock, before any worker starts. Returns whether there were any. */
export async function handleClockFault(
  project: Project,
  env: Environment,
  reading: Reading,
  state: State,
): Promise<boolean> {
  const { record, returned, caughtUp } = reading;
  const now = toMs(record.at);
  const isStuck = isBehind(record, now) && findFutureTime(state, now, false);
  if (!(returned || caughtUp || isStuck || doubtedUntil(record, now) || readLastTick(project)?.awaitsRun)) return false;
  const { repairClockEffects } = await import('./repair.ts');
  project.transact((tx) => repairClockEffects(tx, env, reading, now));
  return true;
}
