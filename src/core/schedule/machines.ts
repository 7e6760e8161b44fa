// Which of its agent's machines a task may run on.
import type { Agent } from '../agent.ts';
import type { Task } from '../task/task.ts';
import { SECOND, toMs } from '../time/instant.ts';
import type { Wait } from './explain.ts';
import type { Machine, State } from './state.ts';

/** In an agent's `machines`, the one that holds the project. */
export const HOME = 'home';

/** How long a machine may keep working after its last ping that home answered. Then it ends the run itself. */
export const LEASE_MS = 15 * SECOND;
/** So after this much silence, home knows that the run has ended. */
export const GIVE_UP_AFTER_MS = LEASE_MS + 10 * SECOND;

export const machinesOf = ({ machines }: Pick<Agent, 'machines'>): string[] => (machines?.length ? machines : [HOME]);

/** How many runs the machine takes from this project at once. */
export function slotsOn(name: string, { config, fleet }: Pick<State, 'config' | 'fleet'>): number {
  if (name === HOME) return config.maxConcurrentRuns;
  const machine = fleet?.machines.find((each) => each.name === name);
  return machine && !machine.away ? machine.slots : 0;
}

/** Each run has a worker at home that records it, wherever it runs. */
export function slotsInAll(state: Pick<State, 'config' | 'fleet'>): number {
  const names = [HOME, ...(state.fleet?.machines ?? []).map(({ name }) => name)];
  return names.reduce((sum, name) => sum + slotsOn(name, state), 0);
}

function absenceOf(name: string, { fleet }: State): Machine['away'] {
  if (name === HOME) return undefined;
  const machine = fleet?.machines.find((each) => each.name === name);
  return machine ? machine.away : { reason: `The heartbeat has not looked for ${name} yet.`, mend: 'aweek machines' };
}

/** The machines that may take the task now, in the agent's order, or else what it waits for. */
export function placesFor(agent: Agent, state: State, task?: Task): string[] | Wait {
  const listed = machinesOf(agent);
  const { conversation } = task ?? {};
  const holder = conversation && !conversation.abandoned ? (conversation.machine ?? HOME) : undefined;
  if (holder && listed.includes(holder)) {
    const away = absenceOf(holder, state);
    if (!away) return [holder];
    const now = state.fleet?.now ?? 0;
    const at = (away.since ? toMs(away.since) : now) + state.config.machineWaitSec * SECOND;
    if (listed.length > 1 && at > now) return { for: 'machine', reason: away.reason, mend: away.mend, at };
  }
  const absences = listed.flatMap((name) => absenceOf(name, state) ?? []);
  const [first] = absences;
  if (!first || absences.length < listed.length) return listed.filter((name) => !absenceOf(name, state));
  return { for: 'machine', reason: [...new Set(absences.map(({ reason }) => reason))].join(' '), mend: first.mend };
}
