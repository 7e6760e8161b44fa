import { shareUsed } from '../budget/budget.ts';
import { PRIORITIES } from '../fields.ts';
import { isInReview } from '../result/reviewer.ts';
import { awaitedIds, isDraft, isResumable, isUntimed, type Task } from '../task/task.ts';
import { byInstant, toMs } from '../time/instant.ts';
import { weekAt } from '../time/time.ts';
import { awayUntil } from './away.ts';
import type { Wait } from './explain.ts';
import { machinesOf, placesFor } from './machines.ts';
import type { Account } from './outage.ts';
import { outageOn, reservedUntil, routeOf } from './routes.ts';
import type { AgentState, State } from './state.ts';
import { pauseOf, startsAtOnce, timeOffWait } from './time-off.ts';

/** Resumable tasks, the inbox, timed tasks, untimed tasks; each by priority and then oldest first. */
export function byTurn(a: Task, b: Task): number {
  const lane = (task: Task): number => (isResumable(task) ? 0 : task.source === 'inbox' ? 1 : task.runAt ? 2 : 3);
  return (
    lane(a) - lane(b) ||
    PRIORITIES.indexOf(a.priority) - PRIORITIES.indexOf(b.priority) ||
    byInstant(a.runAt ?? a.createdAt, b.runAt ?? b.createdAt)
  );
}

/** What the task itself waits for, whatever its agent is doing. */
export function taskWait(task: Task, state: State, now: number): Wait | undefined {
  if (task.status === 'in-progress') return { for: 'its-run' };
  if (task.status === 'waiting') return { for: 'children', ids: awaitedIds(task) };
  if (isDraft(task)) return { for: 'approval' };
  if (task.notBefore && toMs(task.notBefore) > now) return { for: 'backoff', at: toMs(task.notBefore) };
  if (task.runAt && toMs(task.runAt) > now) return { for: 'time', at: toMs(task.runAt) };
  if (isUntimed(task) && task.week > weekAt(now, state.config.timeZone).key) return { for: 'week' };
  if (task.reviews && state.findTask(task.reviews.id, task.reviews.agent) === 'unknown')
    return { for: 'mend', reason: 'The task that it reviews is in a file that cannot be read.', mend: 'aweek doctor' };
  return task.after && dependencyWait(task.after, state);
}

function dependencyWait(after: readonly string[], state: State): Wait | undefined {
  const those = (test: (earlier: ReturnType<State['findTask']>) => boolean): string[] =>
    after.filter((id) => test(state.findTask(id)));
  const unfinished = those((earlier) => typeof earlier === 'string' || earlier.status !== 'completed');
  if (unfinished.length > 0) return { for: 'dependencies', ids: unfinished };
  const inReview = those((earlier) => typeof earlier !== 'string' && isInReview(earlier));
  return inReview.length > 0 ? { for: 'dependencies', ids: inReview, inReview: true } : undefined;
}

export function problemWait(agentState: AgentState): Wait | undefined {
  const readiness = agentState.readiness();
  return 'problem' in readiness ? { for: 'mend', ...readiness.problem } : undefined;
}

/** What holds an agent as a whole. Time under such a hold counts as lateness. */
export function agentHold(agentState: AgentState, state: State, now: number, task?: Task): Wait | undefined {
  const pause = pauseOf(agentState.agent, now);
  if (pause) return { for: 'resume', reason: pause.reason, ...(pause.until && { at: toMs(pause.until) }) };
  const backAt = awayUntil(state.away, now);
  if (backAt && !(task && startsAtOnce(task, state))) return { for: 'away', at: backAt };
  const readiness = agentState.readiness();
  if ('problem' in readiness) return problemWait(agentState);
  const { teamTokenLimit, timeZone } = state.config;
  const monday = (): number => state.renewsAt?.() ?? weekAt(now, timeZone).end;
  if (shareUsed(readiness.budget) >= 1) return { for: 'budget', budget: readiness.budget, at: monday() };
  if (teamTokenLimit === 0) return undefined;
  if (state.teamTokens() >= teamTokenLimit)
    return { for: 'team-budget', limit: teamTokenLimit, used: state.teamTokens(), at: monday() };
  const problem = state.teamProblem?.();
  return problem && { for: 'mend', ...problem };
}

/** What keeps the agent from a task that is due. */
export function agentWait(agentState: AgentState, task: Task, state: State, now: number): Wait | undefined {
  const hold = agentHold(agentState, state, now, task) ?? timeOffWait(agentState.agent, task, state, now);
  if (hold) return hold;
  const flaw = routeOf(agentState, state, task)?.flaw;
  if (flaw)
    return {
      for: 'mend',
      reason: flaw,
      mend: task.routineId
        ? `aweek routines edit ${task.routineId} --model none`
        : `aweek plan edit ${task.id} --model none`,
    };
  const wait =
    machineWait(agentState, state, task) ??
    outageWait(agentState, state, false, task) ??
    quotaWait(agentState, state, now, task);
  if (wait) return wait;
  return isUntimed(task) && !isResumable(task) && !task.queuedAt ? { for: 'tick' } : undefined;
}

export function machineWait({ agent }: AgentState, state: State, task?: Task): Wait | undefined {
  const places = placesFor(agent, state, task);
  return Array.isArray(places) ? undefined : places;
}

export function quotaWait(agentState: AgentState, state: State, now: number, task?: Task): Wait | undefined {
  const { reserveQuota } = state.config;
  if (reserveQuota === 0 || task?.priority === 'critical') return undefined;
  const account = routeOf(agentState, state, task)?.account;
  const at = reservedUntil(state.accounts.find(({ key }) => key === account)?.quota, reserveQuota, now);
  return at === undefined ? undefined : { for: 'quota', at };
}

/** The account that is out on the route which the task, or else any of the agent's tasks, would take. */
export function accountInOutage(agentState: AgentState, state: State, task?: Task): Account | undefined {
  const route = state.accounts.some(({ outage }) => outage) ? routeOf(agentState, state, task) : undefined;
  return route && outageOn(route, state);
}

/** An outage that may be probed keeps nothing waiting, though it is not over: `evenIfProbing` reports it anyway. */
export function outageWait(agentState: AgentState, state: State, evenIfProbing = false, task?: Task): Wait | undefined {
  const outage = accountInOutage(agentState, state, task)?.outage;
  if (!outage || (outage.mayProbe && !evenIfProbing)) return undefined;
  return { for: 'outage', outage, at: outage.resetsAt ? toMs(outage.resetsAt) : undefined };
}

/** The outage that a due task is about to probe, or is queued behind a probe of. It is the true reason for the delay. */
export function outageAhead(task: Task, wait: Wait | undefined, state: State): Wait | undefined {
  if (wait && !['tick', 'turn', 'slot', 'probe'].includes(wait.for)) return undefined;
  const agentState = state.agents.find(({ agent }) => agent.slug === task.agent);
  // With a fallback or another machine, a probe that fails delays nothing.
  const hasNoChoice = agentState && !agentState.agent.fallback?.length && machinesOf(agentState.agent).length === 1;
  const outage = hasNoChoice ? outageWait(agentState, state, true, task) : undefined;
  return outage?.for === 'outage' ? { ...outage, at: undefined } : undefined;
}
