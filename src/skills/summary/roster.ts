// Each agent as the team's table shows it.

import { runnerAndModel } from '../../core/agent.ts';
import type { Budget } from '../../core/budget/budget.ts';
import type { Access, RunnerName } from '../../core/fields.ts';
import { stillToCome } from '../../core/recurrence/routine.ts';
import { explainWait, type Wait } from '../../core/schedule/explain.ts';
import { closedUntil } from '../../core/schedule/hours.ts';
import type { AgentState, State } from '../../core/schedule/state.ts';
import { hoursOf } from '../../core/schedule/time-off.ts';
import { agentHold, outageWait, quotaWait } from '../../core/schedule/waits.ts';
import { kindOf } from '../../core/task/kinds.ts';
import { isDraft, type Task, type TaskStatus } from '../../core/task/task.ts';
import { toMs } from '../../core/time/instant.ts';
import { weekAt } from '../../core/time/time.ts';
import { identityFileOf, loadState } from '../../heartbeat/state.ts';
import { type Issue, mapAgents } from '../../store/records/agents.ts';
import { readBudget } from '../../store/records/spend.ts';
import { readIdentity } from '../../subagents/discovery.ts';
import type { Context } from '../operation.ts';

export const AGENT_STATES = ['running', 'idle', 'paused', 'out-of-budget', 'outage', 'held'] as const;

export interface AgentSummary {
  slug: string;
  description: string;
  runner: RunnerName;
  model?: string;
  access: Access;
  state: (typeof AGENT_STATES)[number];
  /** True while it takes no new work until the owner acts or Monday comes. */
  paused: boolean;
  /** What the state is due to. */
  waitsFor?: Wait['for'];
  reason?: string;
  mend?: string;
  budget: Budget;
  /** This week's tasks. A closed gate and a planning run are no work that anyone expected, and are not counted. */
  tasks: Record<TaskStatus | 'total' | 'verified' | 'draft', number>;
  running?: { taskId: string; title: string; runId?: string };
  next?: { taskId: string; title: string; runAt?: string };
}

const STATE_OF: Partial<Record<Wait['for'], AgentSummary['state']>> = {
  resume: 'paused',
  budget: 'out-of-budget',
  'team-budget': 'out-of-budget',
  outage: 'outage',
  mend: 'held',
  quota: 'held',
  away: 'paused',
};

export function readRoster(context: Context, only?: string): { agents: AgentSummary[]; issues: Issue[]; state: State } {
  const { state, issues } = loadState(context.project, context.env, context.now);
  const loaded = new Map(state.agents.map((each) => [each.agent.slug, each]));
  const read = mapAgents(context.project, ({ slug }) => {
    const agentState = loaded.get(slug);
    return agentState && (!only || only === slug) ? [summarise(agentState, state, context)] : [];
  });
  return {
    agents: read.results.flat(),
    issues: [...issues, ...read.issues.filter(({ agent }) => agent && loaded.has(agent))],
    state,
  };
}

function summarise(agentState: AgentState, state: State, context: Context): AgentSummary {
  const { project, env, now } = context;
  const { agent } = agentState;
  const { config } = state;
  const week = weekAt(now, config.timeZone).key;
  const readiness = agentState.readiness();
  const hold = agentHold(agentState, state, now);
  const hours = hoursOf(agent, config);
  const opensAt = closedUntil(hours, config.timeZone, now);
  const offHours: Wait | undefined = hours && opensAt ? { for: 'hours', hours, at: opensAt } : undefined;
  const wait = hold ?? outageWait(agentState, state, true) ?? quotaWait(agentState, state, now) ?? offHours;
  const running = agentState.tasks.find(({ status }) => status === 'in-progress');
  const tasks = agentState.tasks.filter(
    (task) => task.week === week && task.cause !== 'gate-closed' && kindOf(task).isOwnersWork,
  );
  const routines = agentState.routines.map((routine) => stillToCome(routine, config.timeZone, now));
  const toCome = routines.reduce((sum, { thisWeek }) => sum + thisWeek, 0);
  const next = nextOf([...agentState.tasks, ...routines.flatMap((each) => each.next ?? [])], week, now);
  return {
    slug: agent.slug,
    description: 'problem' in readiness ? '' : readIdentity(identityFileOf(project, env, config, agent)).description,
    ...runnerAndModel(agent, config),
    access: agent.access,
    state: running ? 'running' : (STATE_OF[wait?.for ?? 'turn'] ?? 'idle'),
    paused: hold !== undefined,
    waitsFor: wait?.for,
    ...(wait && explainWait(wait, { agent: agent.slug, week, attempts: 0 }, config.timeZone)),
    budget: 'budget' in readiness ? readiness.budget : readBudget(project, agent, config.timeZone, now),
    tasks: count(tasks, toCome),
    running: running && { taskId: running.id, title: running.title, runId: running.runs.at(-1) },
    next: next && { taskId: next.id, title: next.title, runAt: next.runAt },
  };
}

/** Work without a time comes next when nothing is overdue, since it starts on the coming heartbeat. */
function nextOf(tasks: readonly Task[], week: string, now: number): Task | undefined {
  const timeOf = (task: Task): number =>
    task.runAt ? toMs(task.runAt) : task.week > week ? Number.MAX_SAFE_INTEGER : now;
  const ready = tasks.filter((task) => task.status === 'pending' && !isDraft(task));
  const times = ready.map(timeOf);
  return ready[times.indexOf(Math.min(...times))];
}

function count(tasks: readonly Task[], toCome: number): AgentSummary['tasks'] {
  const counts = {
    total: tasks.length + toCome,
    pending: toCome,
    'in-progress': 0,
    waiting: 0,
    blocked: 0,
    completed: 0,
    failed: 0,
    skipped: 0,
    verified: 0,
    draft: 0,
  };
  for (const task of tasks) {
    counts[isDraft(task) ? 'draft' : task.status]++;
    if (task.verified) counts.verified++;
  }
  return counts;
}
