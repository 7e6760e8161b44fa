// The doctor's check of whatever holds a lock and so keeps other work waiting.
import { describeError } from '../../core/errors.ts';
import { holderOf } from '../../process/lock-holder.ts';
import { heldUp } from '../../store/lock-holder.ts';
import { isLocked, waitForLock } from '../../store/locks.ts';
import type { Project } from '../../store/project.ts';
import { type Check, fail } from './check.ts';

/** The others are held for as long as a run, a server or a sleeper lives. */
const HELD_FOR_MOMENTS = ['write', 'heartbeat'];
const PATIENCE_SEC = 9;

export async function checkLocks(project: Project): Promise<Check[]> {
  const held = project.list('.locks', '.lock').filter((name) => isLocked(project.lockFile(name)));
  const stoppedPids = new Set<number>();
  const troubles: unknown[] = [];
  for (const name of held) {
    const file = project.lockFile(name);
    const holder = holderOf(file);
    if (holder?.isStopped) {
      if (!stoppedPids.has(holder.pid) || name === 'write') troubles.push(heldUp(file, holder));
      stoppedPids.add(holder.pid);
    } else if (HELD_FOR_MOMENTS.includes(name)) {
      await waitForLock(file, PATIENCE_SEC).then(
        (lock) => lock.release(),
        (error: unknown) => troubles.push(error),
      );
    }
  }
  return troubles.map(describeError).map(({ message, hint }) => fail('locks', message, hint));
}
