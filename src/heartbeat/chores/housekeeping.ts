import type { Environment } from '../../files/environment.ts';
import { readConfig } from '../../store/config.ts';
import type { Project } from '../../store/project.ts';
import { mapAgents } from '../../store/records/agents.ts';
import { readNotifications, removeNotification } from '../../store/records/notifications.ts';
import { pruneThreads } from '../../store/records/slack-threads.ts';
import { restoreIndex } from '../../store/records/tasks.ts';
import { pruneTranscripts } from '../../store/records/transcripts.ts';
import { closeUsage } from '../../store/records/usage.ts';
import { pruneWorktrees } from './worktrees.ts';

/** Once a day: drops transcripts, notifications and Slack threads from before `cutoff`, and restores what is cached. */
export async function keepHouse(project: Project, env: Environment, cutoff: string): Promise<void> {
  mapAgents(project, ({ slug }) => pruneTranscripts(project, slug, cutoff.slice(0, 10)));
  mapAgents(project, ({ slug }) => closeUsage(project, slug, readConfig(project).timeZone, Date.now()));
  project.transact((tx) => {
    mapAgents(tx, ({ slug }) => restoreIndex(tx, slug));
    for (const { id, createdAt } of readNotifications(tx)) if (createdAt < cutoff) removeNotification(tx, id);
    pruneThreads(tx, cutoff);
  });
  await pruneWorktrees(project, env);
}
