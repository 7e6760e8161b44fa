// Keeps the project's picture of its other machines up to date, for `decide`.
import { messageOf } from '../core/errors.ts';
import { HOME } from '../core/schedule/machines.ts';
import type { Environment } from '../files/environment.ts';
import type { Files } from '../store/files.ts';
import { identityOf } from '../store/identity.ts';
import { log } from '../store/log.ts';
import type { Project } from '../store/project.ts';
import { mapAgents } from '../store/records/agents.ts';
import { readMachines, writeMachines } from '../store/records/machines.ts';

export function machinesNamed(files: Files): string[] {
  const names = mapAgents(files, ({ machines = [] }) => machines).results.flat();
  return [...new Set(names)].filter((name) => name !== HOME).sort();
}

/** Unless an agent names another machine, it loads nothing and connects to nothing. It never rejects. */
export async function refreshMachines(project: Project, env: Environment): Promise<void> {
  try {
    const names = machinesNamed(project);
    if (names.length === 0) return;
    const { survey, asScheduled } = await import('../machines/survey.ts');
    const found = await survey(env);
    const before = readMachines(project);
    const machines = asScheduled(found, { names, before, projectId: identityOf(project, env).id });
    if (JSON.stringify(machines) !== JSON.stringify(before)) project.transact((tx) => writeMachines(tx, machines));
  } catch (error) {
    log(project, env, `Could not look at the other machines: ${messageOf(error)}`);
  }
}
