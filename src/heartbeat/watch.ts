import { setTimeout as pause } from 'node:timers/promises';
import { AweekError } from '../core/errors.ts';
import type { Decision } from '../core/schedule/decide.ts';
import { SECOND } from '../core/time/instant.ts';
import type { Environment } from '../files/environment.ts';
import { readConfig } from '../store/config.ts';
import { tryLock } from '../store/locks.ts';
import type { Project } from '../store/project.ts';
import { readAlarm } from '../store/records/alarm.ts';
import { tick } from './tick.ts';

const ALARM_POLL_MS = 200;
const AFTER_FAULT_MS = 10 * SECOND;

interface WatchOptions {
  signal: AbortSignal;
  onTick(decision: Decision): void;
  onFault(error: unknown): void;
}

/** The heartbeat in the foreground: ticks on the interval and at each alarm, until the signal or a teardown. */
export async function watch(
  project: Project,
  env: Environment,
  { signal, onTick, onFault }: WatchOptions,
): Promise<void> {
  readConfig(project);
  const file = project.lockFile('watch');
  // Another process may hold the lock for a moment, only to see whether it is free.
  const lock = tryLock(file) ?? (await pause(ALARM_POLL_MS).then(() => tryLock(file)));
  if (!lock)
    throw new AweekError(
      'EWATCHED',
      'Another `aweek heartbeat --watch` runs for this project.',
      'Use that one, or stop it first.',
    );
  try {
    let intervalMs = 0;
    for (let last = 0; !signal.aborted; await pause(ALARM_POLL_MS)) {
      const now = Date.now();
      if (Math.abs(now - last) < intervalMs && (readAlarm(project.dir) ?? Infinity) > now) continue;
      last = now;
      try {
        intervalMs = readConfig(project).heartbeatIntervalSec * SECOND;
        const decision = await tick(project, env);
        if (decision) onTick(decision);
      } catch (error) {
        if (error instanceof AweekError && error.code === 'ENOT_SET_UP') throw error;
        onFault(error);
        intervalMs = 0;
        await pause(AFTER_FAULT_MS, undefined, { signal }).catch(() => {});
      }
    }
  } finally {
    lock.release();
  }
}
