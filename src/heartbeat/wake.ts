import { messageOf } from '../core/errors.ts';
import type { Environment } from '../files/environment.ts';
import { kickHeartbeat } from '../service/kick.ts';
import { isLocked } from '../store/locks.ts';
import { log } from '../store/log.ts';
import type { Project } from '../store/project.ts';
import { setAlarm } from '../store/records/alarm.ts';

export function isWatched(project: Project): boolean {
  return isLocked(project.lockFile('watch'));
}

/**
 * Asks the heartbeat to tick now, in its own environment. Without a heartbeat, nothing starts. It never throws: the
 * work is already stored, and the next tick will find it.
 */
export async function wake(project: Project, env: Environment): Promise<void> {
  try {
    if (isWatched(project)) project.transact(() => setAlarm(project.dir, Date.now()));
    else await kickHeartbeat(project.dir, env);
  } catch (error) {
    log(project, env, `The heartbeat could not be woken: ${messageOf(error)}`);
  }
}
