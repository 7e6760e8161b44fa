// What an agent does next, and what keeps it from doing so at the planned time.
import { occurrence, type Routine } from '../../core/recurrence/routine.ts';
import type { Wait } from '../../core/schedule/explain.ts';
import { closedUntil } from '../../core/schedule/hours.ts';
import type { AgentState, State } from '../../core/schedule/state.ts';
import { hoursOf, startsAtOnce } from '../../core/schedule/time-off.ts';
import { agentHold, machineWait, outageWait, quotaWait } from '../../core/schedule/waits.ts';
import { isDraft, type Task } from '../../core/task/task.ts';
import { toIso, toMs } from '../../core/time/instant.ts';
import { mondayOfWeek, weekAt } from '../../core/time/time.ts';
import type { Context } from '../operation.ts';
import { nextRunsOf } from '../routines/view.ts';

export interface NextTask {
  taskId: string;
  title: string;
  /** The time that is planned, whether or not it can be kept. */
  runAt?: string;
  /** What keeps it from starting then. */
  heldBy?: Wait['for'];
  /** When that ends, if it ends by itself. */
  heldUntil?: string;
}

/** Work without a time comes next when nothing is overdue, since it starts on the coming heartbeat. */
function earliest(tasks: readonly Task[], week: string, now: number): Task | undefined {
  const timeOf = (task: Task): number =>
    task.runAt ? toMs(task.runAt) : task.week > week ? Number.MAX_SAFE_INTEGER : now;
  const ready = tasks.filter((task) => task.status === 'pending' && !isDraft(task));
  const times = ready.map(timeOf);
  return ready[times.indexOf(Math.min(...times))];
}

function holdOn(task: Task, agentState: AgentState, state: State, now: number): Pick<NextTask, 'heldBy' | 'heldUntil'> {
  const { timeZone } = state.config;
  const dueAt = Math.max(now, task.runAt ? toMs(task.runAt) : mondayOfWeek(task.week, timeZone));
  const hours = startsAtOnce(task, state) ? undefined : hoursOf(agentState.agent, state.config);
  const wait =
    agentHold(agentState, state, now, task) ??
    machineWait(agentState, state, task) ??
    outageWait(agentState, state, true, task) ??
    quotaWait(agentState, state, now, task);
  const endsAt = wait && 'at' in wait ? wait.at : undefined;
  if (endsAt !== undefined && dueAt < endsAt)
    return { heldBy: wait?.for, heldUntil: toIso(closedUntil(hours, timeZone, endsAt) ?? endsAt) };
  // An outage with no known end, or a machine's absence, may be over at any heartbeat, so it holds only what is due.
  if (wait && endsAt === undefined && (!['outage', 'machine'].includes(wait.for) || dueAt === now))
    return { heldBy: wait.for };
  const opensAt = closedUntil(hours, timeZone, dueAt);
  return opensAt ? { heldBy: 'hours', heldUntil: toIso(opensAt) } : {};
}

/** `occurrences` are the next ones of its routines that have a schedule. */
export function nextTaskOf(
  agentState: AgentState,
  occurrences: readonly Task[],
  state: State,
  { project, now }: Context,
): NextTask | undefined {
  const { timeZone } = state.config;
  const nextRound = (stage: Routine): Task[] =>
    nextRunsOf(project, stage, timeZone, now)
      .slice(0, 1)
      .map((at) => occurrence(stage, toMs(at), timeZone));
  const stages = agentState.routines.filter(({ after }) => after).flatMap(nextRound);
  const task = earliest([...agentState.tasks, ...occurrences, ...stages], weekAt(now, timeZone).key, now);
  return task && { taskId: task.id, title: task.title, runAt: task.runAt, ...holdOn(task, agentState, state, now) };
}
