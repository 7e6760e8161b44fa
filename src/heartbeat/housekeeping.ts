import type { Environment } from '../runners/runner.ts';
import { mapAgents } from '../store/agents.ts';
import { readConfig } from '../store/config.ts';
import { readNotifications, removeNotification } from '../store/notifications.ts';
import type { Project } from '../store/project.ts';
import { pruneThreads } from '../store/slack-threads.ts';
import { restoreIndex } from '../store/tasks.ts';
import { pruneTranscripts } from '../store/transcripts.ts';
import { closeUsage } from '../store/usage.ts';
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
