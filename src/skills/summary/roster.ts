// Each agent as the team's table shows it.

import { sandboxOf } from '../../core/access/reach.ts';
import { runnerAndModel } from '../../core/agent.ts';
import type { Budget } from '../../core/budget/budget.ts';
import type { Access, RunnerName } from '../../core/fields.ts';
import { stillToCome } from '../../core/recurrence/routine.ts';
import { explainWait, type Wait } from '../../core/schedule/explain.ts';
import { closedUntil } from '../../core/schedule/hours.ts';
import type { AgentState, State } from '../../core/schedule/state.ts';
import { hoursOf } from '../../core/schedule/time-off.ts';
import { agentHold, machineWait, outageWait, quotaWait } from '../../core/schedule/waits.ts';
import { kindOf } from '../../core/task/kinds.ts';
import { isDraft, type Task, type TaskStatus } from '../../core/task/task.ts';
import { weekAt } from '../../core/time/time.ts';
import { identityFileOf, loadState } from '../../heartbeat/state.ts';
import { type Issue, mapAgents } from '../../store/records/agents.ts';
import { carriedInto } from '../../store/records/carried.ts';
import { distinctIssues, readAround } from '../../store/records/read-around.ts';
import { readBudget } from '../../store/records/spend.ts';
import { readIdentity } from '../../subagents/discovery.ts';
import type { Context } from '../operation.ts';
import { type NextTask, nextTaskOf } from './next-task.ts';

export const AGENT_STATES = ['running', 'idle', 'paused', 'out-of-budget', 'outage', 'held'] as const;

export interface AgentSummary {
  slug: string;
  description: string;
  runner: RunnerName;
  model?: string;
  access: Access;
  /** Present when its commands are confined. */
  sandbox?: { hosts: string[] };
  state: (typeof AGENT_STATES)[number];
  /** True while it takes no new work until the owner acts or Monday comes. */
  paused: boolean;
  /** What the state is due to. */
  waitsFor?: Wait['for'];
  reason?: string;
  mend?: string;
  budget: Budget;
  /**
   * This week's tasks, with those of earlier weeks that run in it. A closed gate and a planning run are no work that
   * anyone expected, and are not counted.
   */
  tasks: Record<TaskStatus | 'total' | 'verified' | 'unconfirmed' | 'draft', number>;
  running?: { taskId: string; title: string; runId?: string };
  next?: NextTask;
}

const STATE_OF: Partial<Record<Wait['for'], AgentSummary['state']>> = {
  resume: 'paused',
  budget: 'out-of-budget',
  'team-budget': 'out-of-budget',
  outage: 'outage',
  mend: 'held',
  quota: 'held',
  machine: 'held',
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
    agents: read.results.flat().map(({ summary }) => summary),
    issues: distinctIssues([
      ...issues,
      ...read.issues.filter(({ agent }) => agent && loaded.has(agent)),
      ...read.results.flat().flatMap((each) => each.issues),
    ]),
    state,
  };
}

/** An agent that a damaged file holds is still shown, with what its other files say. */
function budgetOf(
  { agent, readiness }: AgentState,
  { project, config, now }: Context,
): { budget: Budget; issues: Issue[] } {
  const ready = readiness();
  if ('budget' in ready) return { budget: ready.budget, issues: [] };
  const unknown = { limit: agent.weeklyTokenLimit, used: 0, usdLimit: agent.weeklyUsdLimit ?? 0, usedUsd: 0 };
  const { result, issues } = readAround(
    project,
    agent.slug,
    (files) => readBudget(files, agent, config.timeZone, now),
    unknown,
  );
  return { budget: issues.length > 0 ? { ...result, partial: true } : result, issues };
}

function summarise(agentState: AgentState, state: State, context: Context): { summary: AgentSummary; issues: Issue[] } {
  const { project, env, now } = context;
  const { agent } = agentState;
  const { config } = state;
  const span = weekAt(now, config.timeZone);
  const week = span.key;
  const readiness = agentState.readiness();
  const hold = agentHold(agentState, state, now);
  const hours = hoursOf(agent, config);
  const opensAt = closedUntil(hours, config.timeZone, now);
  const offHours: Wait | undefined = hours && opensAt ? { for: 'hours', hours, at: opensAt } : undefined;
  const wait =
    hold ??
    machineWait(agentState, state) ??
    outageWait(agentState, state, true) ??
    quotaWait(agentState, state, now) ??
    offHours;
  const running = agentState.tasks.find(({ status }) => status === 'in-progress');
  const carried = readAround(project, agent.slug, (files) => carriedInto(files, agent.slug, span, now), []);
  const tasks = [
    ...agentState.tasks.filter((task) => task.week === week),
    ...carried.result.map(({ task }) => task),
  ].filter((task) => task.cause !== 'gate-closed' && kindOf(task).isOwnersWork);
  const routines = agentState.routines.map((routine) => stillToCome(routine, config.timeZone, now));
  const toCome = routines.reduce((sum, { thisWeek }) => sum + thisWeek, 0);
  const { budget, issues } = budgetOf(agentState, context);
  const summary: AgentSummary = {
    slug: agent.slug,
    description: 'problem' in readiness ? '' : readIdentity(identityFileOf(project, env, config, agent)).description,
    ...runnerAndModel(agent, config),
    access: agent.access,
    sandbox: sandboxOf(agent, config),
    state: running ? 'running' : (STATE_OF[wait?.for ?? 'turn'] ?? 'idle'),
    paused: hold !== undefined,
    waitsFor: wait?.for,
    ...(wait && explainWait(wait, { agent: agent.slug, week, attempts: 0 }, config.timeZone)),
    budget,
    tasks: count(tasks, toCome),
    running: running && { taskId: running.id, title: running.title, runId: running.runs.at(-1) },
    next: nextTaskOf(
      agentState,
      routines.flatMap((each) => each.next ?? []),
      state,
      context,
    ),
  };
  return { summary, issues: [...issues, ...carried.issues] };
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
    unconfirmed: 0,
    draft: 0,
  };
  for (const task of tasks) {
    counts[isDraft(task) ? 'draft' : task.status]++;
    if (task.verified) counts.verified++;
    if (task.unconfirmed) counts.unconfirmed++;
  }
  return counts;
}
