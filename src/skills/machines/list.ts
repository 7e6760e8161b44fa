import type { Access } from '../../core/fields.ts';
import type { Explanation } from '../../core/schedule/explain.ts';
import { HOME, machinesOf } from '../../core/schedule/machines.ts';
import { SECOND, toIso } from '../../core/time/instant.ts';
import { machinesNamed } from '../../heartbeat/machines.ts';
import { findDatabaseUrl } from '../../machines/database-url.ts';
import type { Facts } from '../../machines/presence.ts';
import { mapAgents } from '../../store/records/agents.ts';
import { lastRunOf } from '../../store/records/runs.ts';
import { tasksOfOpenWeeks } from '../../store/records/tasks.ts';
import type { Context } from '../operation.ts';

export interface MachineView extends Partial<Explanation> {
  name: string;
  /** Whether it can take runs. If not, `reason` says why. */
  online: boolean;
  /** Its runs for any project, and how many it takes at once. */
  running: number;
  slots?: number;
  maxAccess?: Access;
  seenAt?: string;
  clis?: Facts['clis'];
  /** The agents that name it, and this project's tasks that run on it now. */
  agents: string[];
  tasks: string[];
}

/** With no database and no agent that needs one, there is only home, and no code for other machines is loaded. */
export async function listMachines({
  project,
  env,
  config,
  now,
}: Pick<Context, 'project' | 'env' | 'config' | 'now'>): Promise<{ machines: MachineView[]; problem?: Explanation }> {
  const agents = mapAgents(project, (agent) => ({
    slug: agent.slug,
    machines: machinesOf(agent),
    runs: tasksOfOpenWeeks(project, agent.slug).flatMap(
      (task) => (task.status === 'in-progress' && lastRunOf(project, task)) || [],
    ),
  })).results;
  const useOf = (name: string): Pick<MachineView, 'name' | 'agents' | 'tasks'> => ({
    name,
    agents: agents.filter(({ machines }) => machines.includes(name)).map(({ slug }) => slug),
    tasks: agents.flatMap(({ runs }) =>
      runs.filter(({ machine = HOME }) => machine === name).map(({ taskId }) => taskId),
    ),
  });
  const home = { ...useOf(HOME), online: true, running: useOf(HOME).tasks.length, slots: config.maxConcurrentRuns };
  const named = machinesNamed(project);
  if (named.length === 0 && !findDatabaseUrl(env)) return { machines: [home] };

  const { survey, whyAway } = await import('../../machines/survey.ts');
  const found = await survey(env);
  const others = [...new Set([...named, ...found.present.map(({ name }) => name)])].sort().map((name): MachineView => {
    const { slots, maxAccess, clis, running = [], silentSec } = found.present.find((each) => each.name === name) ?? {};
    const away = whyAway(name, found);
    const seenAt = silentSec === undefined ? undefined : toIso(Math.round(now - silentSec * SECOND));
    return {
      ...useOf(name),
      online: !away,
      running: away ? 0 : running.length,
      slots,
      maxAccess,
      seenAt,
      clis,
      ...away,
    };
  });
  const problem = found.failure && { reason: found.failure.message, mend: found.failure.hint };
  return { machines: [home, ...others], problem };
}
