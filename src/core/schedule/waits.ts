import { shareUsed } from '../budget/budget.ts';
import { PRIORITIES } from '../fields.ts';
import { isInReview } from '../result/reviewer.ts';
import { awaitedIds, isDraft, isResumable, isUntimed, type Task } from '../task/task.ts';
import { byInstant, toMs } from '../time/instant.ts';
import { weekAt } from '../time/time.ts';
import type { Wait } from './explain.ts';
import { type Account, modelKey } from './outage.ts';
import type { AgentState, State } from './state.ts';

function accountOf(agentState: AgentState): string | undefined {
  const readiness = agentState.readiness();
  return 'account' in readiness ? readiness.account : undefined;
}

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
export function agentHold(agentState: AgentState, state: State, now: number): Wait | undefined {
  const { agent } = agentState;
  if (agent.pause) return { for: 'resume', reason: agent.pause.reason };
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
  const hold = agentHold(agentState, state, now);
  if (hold) return hold;
  const outage = outageWait(agentState, state);
  if (outage) return outage;
  const quota = accountFor(agentState, state)?.quota;
  const { reserveQuota } = state.config;
  if (reserveQuota > 0 && task.priority !== 'critical') {
    const full = (quota ?? []).filter(
      ({ utilization, resetsAt }) => Math.round(utilization * 100) >= 100 - reserveQuota && toMs(resetsAt) > now,
    );
    if (full.length > 0) return { for: 'quota', at: Math.max(...full.map(({ resetsAt }) => toMs(resetsAt))) };
  }
  return isUntimed(task) && !isResumable(task) && !task.queuedAt ? { for: 'tick' } : undefined;
}

function accountFor(agentState: AgentState, state: State): Account | undefined {
  return state.accounts.find(({ key }) => key === accountOf(agentState));
}

/** The agent's account, or its share for the agent's model, whichever is out. One that cannot be probed comes first. */
export function accountInOutage(agentState: AgentState, state: State): Account | undefined {
  const out = state.accounts.filter(({ outage }) => outage);
  const readiness = out.length > 0 ? agentState.readiness() : undefined;
  if (!readiness || 'problem' in readiness) return undefined;
  const own = out.filter(({ key }) => key === readiness.account || key === modelKey(readiness));
  return own.find(({ outage }) => !outage?.mayProbe) ?? own[0];
}

/** An outage that may be probed keeps nothing waiting, though it is not over: `evenIfProbing` reports it anyway. */
export function outageWait(agentState: AgentState, state: State, evenIfProbing = false): Wait | undefined {
  const outage = accountInOutage(agentState, state)?.outage;
  if (!outage || (outage.mayProbe && !evenIfProbing)) return undefined;
  return { for: 'outage', outage, at: outage.resetsAt ? toMs(outage.resetsAt) : undefined };
}

/** The outage that a due task is about to probe, or is queued behind a probe of. It is the true reason for the delay. */
export function outageAhead(task: Task, wait: Wait | undefined, state: State): Wait | undefined {
  if (wait && !['tick', 'turn', 'slot', 'probe'].includes(wait.for)) return undefined;
  const agentState = state.agents.find(({ agent }) => agent.slug === task.agent);
  const outage = agentState && outageWait(agentState, state, true);
  return outage?.for === 'outage' ? { ...outage, at: undefined } : undefined;
}
