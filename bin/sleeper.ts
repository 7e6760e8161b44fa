// Left by a tick when something falls due before the next one: sleeper.js <project>
// It reads the wall clock and the alarm again and again, so neither laptop sleep nor an earlier alarm makes it late.
import { setTimeout as pause } from 'node:timers/promises';
import { launch } from '../src/heartbeat/launch.ts';
import { tryLock } from '../src/store/locks.ts';
import { readAlarm } from '../src/store/records/alarm.ts';

const POLL_MS = 500;

async function sleepUntilAlarm(projectDir: string): Promise<void> {
  // The outer loop catches an alarm that was set while this sleeper, about to leave, still held the lock.
  while (readAlarm(projectDir) !== undefined) {
    const lock = tryLock(`${projectDir}/.aweek/.locks/sleeper.lock`);
    if (!lock) break;
    let at = readAlarm(projectDir);
    for (; at !== undefined && at > Date.now(); at = readAlarm(projectDir))
      await pause(Math.min(POLL_MS, at - Date.now()));
    lock.release();
    if (at === undefined) continue;
    launch('aweek', ['heartbeat', '--project-dir', projectDir], process.env);
    break;
  }
}

void sleepUntilAlarm(process.argv[2] ?? '');
