import { CLOCK_SLACK } from '../../core/schedule/clock.ts';
import { MINUTE, SECOND, toIso, toMs } from '../../core/time/instant.ts';
import { formatDuration } from '../../core/time/time.ts';
import { isWatched } from '../../heartbeat/wake.ts';
import { installedHeartbeat } from '../../service/installed.ts';
import { readLastTick } from '../../store/records/heartbeat.ts';
import type { Context } from '../operation.ts';

export interface HeartbeatHealth {
  state: 'healthy' | 'overdue' | 'not-installed';
  /** `launchd`, `systemd`, `cron` or `watch`. */
  scheduler?: string;
  lastTickAt?: string;
  intervalSec: number;
  reason: string;
  mend?: string;
}

export function heartbeatHealth({
  project,
  config,
  now,
}: Pick<Context, 'project' | 'config' | 'now'>): HeartbeatHealth {
  const job = installedHeartbeat(project.dir);
  const scheduler = isWatched(project) ? 'watch' : job?.scheduler;
  const facts = {
    scheduler,
    lastTickAt: readLastTick(project)?.at,
    intervalSec: job?.intervalSec ?? config.heartbeatIntervalSec,
  };
  if (!scheduler) {
    return {
      ...facts,
      state: 'not-installed',
      reason: 'No heartbeat is installed, so nothing starts until `aweek heartbeat` is run.',
      mend: 'aweek service install',
    };
  }
  const since = now - toMs(facts.lastTickAt ?? job?.installedAt ?? toIso(now));
  // A heartbeat that was alive would have replaced that reading by now, or soon will.
  if (since < -CLOCK_SLACK) {
    const reason = `The heartbeat has not ticked since the clock went back by ${formatDuration(-since)}.`;
    return { ...facts, state: 'overdue', reason, mend: 'aweek doctor' };
  }
  const reason = facts.lastTickAt
    ? `The heartbeat last ticked ${formatDuration(Math.max(0, since))} ago.`
    : 'The heartbeat has not ticked yet.';
  return since > 2 * facts.intervalSec * SECOND + MINUTE
    ? { ...facts, state: 'overdue', reason, mend: 'aweek doctor' }
    : { ...facts, state: 'healthy', reason };
}
