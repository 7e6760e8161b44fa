import type { Environment } from '../files/environment.ts';
import type { Project } from '../store/project.ts';
import { mapAgents } from '../store/records/agents.ts';
import { openChanges } from '../store/records/tasks.ts';

/** Opens due pull requests, and notices what the owner did with git. With no open change it loads nothing. */
export async function attendToChanges(project: Project, env: Environment): Promise<void> {
  const open = mapAgents(project, ({ slug }) => openChanges(project, slug)).results.flat();
  if (open.length > 0) await (await import('./chores/results.ts')).followChanges(project, env, open);
}
