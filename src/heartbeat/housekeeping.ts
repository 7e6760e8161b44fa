import type { Environment } from '../runners/runner.ts';
import { mapAgents } from '../store/agents.ts';
import { readNotifications, removeNotification } from '../store/notifications.ts';
import type { Project } from '../store/project.ts';
import { restoreIndex } from '../store/tasks.ts';
import { pruneTranscripts } from '../store/transcripts.ts';
import { pruneWorktrees } from './worktrees.ts';

/** Once a day: drops transcripts and notifications from before `cutoff`, and restores what is cached. */
export async function keepHouse(project: Project, env: Environment, cutoff: string): Promise<void> {
  mapAgents(project, ({ slug }) => pruneTranscripts(project, slug, cutoff.slice(0, 10)));
  project.transact((tx) => {
    mapAgents(tx, ({ slug }) => restoreIndex(tx, slug));
    for (const { id, createdAt } of readNotifications(tx)) if (createdAt < cutoff) removeNotification(tx, id);
  });
  await pruneWorktrees(project, env);
}
