import type { Agent } from '../agent.ts';
import type { Config } from '../config.ts';
import { kindOf } from '../task/kinds.ts';
import type { Task } from '../task/task.ts';
import { MINUTE, toMs } from '../time/instant.ts';
import type { Wait } from './explain.ts';
import { closedUntil } from './hours.ts';
import { HOME, machinesOf } from './machines.ts';
import type { State } from './state.ts';

/** Undefined once it has run out. */
export function pauseOf({ pause }: Pick<Agent, 'pause'>, now: number): Agent['pause'] {
  return pause?.until && toMs(pause.until) <= now ? undefined : pause;
}

export const hoursOf = (agent: Agent, config: Config): string | undefined => agent.workingHours ?? config.workingHours;

/** What the owner starts by hand, as with `aweek run` or `aweek routines run`, and its review. The owner is there, and wants it now. */
export function startsAtOnce(task: Task, state: Pick<State, 'findTask'>): boolean {
  const asked = task.reviews ? state.findTask(task.reviews.id, task.reviews.agent) : task;
  if (typeof asked === 'string') return false;
  return (
    asked.extra === true || (asked.source === 'inbox' && asked.author === 'owner' && asked.priority === 'critical')
  );
}

/** Waits for working hours, or for the owner to stop editing. Time spent in them does not count as lateness. */
export function timeOffWait(agent: Agent, task: Task, state: State, now: number): Wait | undefined {
  const { config, ownerEditedAt } = state;
  const hours = hoursOf(agent, config);
  if ((!hours && !agent.yieldMinutes) || startsAtOnce(task, state)) return undefined;
  const opensAt = closedUntil(hours, config.timeZone, now);
  if (hours && opensAt) return { for: 'hours', hours, at: opensAt };
  const editsCheckout =
    kindOf(task).acts &&
    agent.access !== 'read' &&
    machinesOf(agent).includes(HOME) &&
    (task.isolation ?? agent.isolation) !== 'worktree' &&
    !task.start;
  const freeAt = (ownerEditedAt ?? 0) + (agent.yieldMinutes ?? 0) * MINUTE;
  return editsCheckout && agent.yieldMinutes && freeAt > now ? { for: 'owner', at: freeAt } : undefined;
}
