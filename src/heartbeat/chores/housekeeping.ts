import { mayPrune, trustedTime } from '../../core/schedule/clock.ts';
import { DAY, toIso } from '../../core/time/instant.ts';
import type { Environment } from '../../files/environment.ts';
import { readConfig } from '../../store/config.ts';
import type { Project } from '../../store/project.ts';
import { mapAgents } from '../../store/records/agents.ts';
import { readLastTick } from '../../store/records/heartbeat.ts';
import { readNotifications, removeNotification } from '../../store/records/notifications.ts';
import { pruneThreads } from '../../store/records/slack-threads.ts';
import { restoreIndex } from '../../store/records/tasks.ts';
import { pruneTranscripts } from '../../store/records/transcripts.ts';
import { closeUsage } from '../../store/records/usage.ts';
import { tidyResults } from './results.ts';
import { pruneWorktrees } from './worktrees.ts';

/** Once a day: drops old transcripts, notifications and Slack threads, and restores what is cached. */
export async function doHousekeeping(project: Project, env: Environment): Promise<void> {
  const { timeZone, retentionDays } = readConfig(project);
  const [clock, now, keptFor] = [readLastTick(project), Date.now(), retentionDays * DAY];
  const cutoff = clock && mayPrune(clock, now, keptFor) ? toIso(trustedTime(clock, now) - keptFor) : undefined;
  if (cutoff) prune(project, cutoff);
  mapAgents(project, ({ slug }) => closeUsage(project, slug, timeZone, now));
  project.transact((tx) => mapAgents(tx, ({ slug }) => restoreIndex(tx, slug)));
  await pruneWorktrees(project, env);
  await tidyResults(project, env, cutoff);
}

function prune(project: Project, cutoff: string): void {
  mapAgents(project, ({ slug }) => pruneTranscripts(project, slug, cutoff.slice(0, 10)));
  project.transact((tx) => {
    for (const { id, createdAt } of readNotifications(tx)) if (createdAt < cutoff) removeNotification(tx, id);
    pruneThreads(tx, cutoff);
  });
}
