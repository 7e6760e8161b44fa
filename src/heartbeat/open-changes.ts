import type { Environment } from '../files/environment.ts';
import type { Project } from '../store/project.ts';
import { mapAgents } from '../store/records/agents.ts';
import { openChanges } from '../store/records/tasks.ts';

/** Opens the pull requests that are due, and notices plain git. With no open change it loads nothing and runs no git. */
export async function attendToChanges(project: Project, env: Environment): Promise<void> {
  const open = mapAgents(project, ({ slug }) => openChanges(project, slug)).results.flat();
  if (open.length > 0) await (await import('./chores/results.ts')).followChanges(project, env, open);
}
