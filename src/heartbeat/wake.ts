import type { Environment } from '../runners/runner.ts';
import { installedHeartbeat } from '../service/installed.ts';
import { setAlarm } from '../store/alarm.ts';
import { isLocked } from '../store/locks.ts';
import type { Project } from '../store/project.ts';

export function isWatched(project: Project): boolean {
  return project.list('.locks', '.lock').includes('watch') && isLocked(project.lockFile('watch'));
}

/** Has the heartbeat tick now, in its own environment. Without a heartbeat, nothing starts. */
export async function wake(project: Project, env: Environment): Promise<void> {
  if (isWatched(project)) project.transact(() => setAlarm(project.dir, Date.now()));
  else if (installedHeartbeat(project.dir)) await (await import('../service/kick.ts')).kickHeartbeat(project.dir, env);
}
