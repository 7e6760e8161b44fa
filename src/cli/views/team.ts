import { describeBudget } from '../../core/budget/budget.ts';
import { formatTokens, formatUsd } from '../../core/budget/usage.ts';
import { describeWindow } from '../../core/schedule/outage.ts';
import { plural } from '../../core/text/text.ts';
import { toMs } from '../../core/time/instant.ts';
import type { ResultOf } from '../../skills/registry.ts';
import type { NextTask } from '../../skills/summary/next-task.ts';
import type { AgentSummary } from '../../skills/summary/roster.ts';
import { table } from '../layout.ts';
import { cyan, dim, type Lines, red, yellow } from '../terminal.ts';
import { resolved } from '../typed.ts';
import {
  budgetCell,
  explanation,
  fields,
  heading,
  issueLines,
  nearTime,
  nextStep,
  paragraph,
  withRemarks,
} from './prose.ts';

type Team = ResultOf<'summary', 'team'>;
type AgentDetails = ResultOf<'summary', 'agent'>;

const NO_AGENTS: Lines = ['No agent is hired yet.', nextStep('aweek hire')];

export function stateOf({ state }: AgentSummary): string {
  return state === 'idle' ? state : state === 'running' ? cyan(state) : yellow(state);
}

/** Never a time that has passed, or at which a hold keeps the task from starting. */
function whenNext({ runAt, heldBy, heldUntil }: NextTask, format: (instant: string) => string): string | undefined {
  if (heldBy) return heldUntil ? `held to ${format(heldUntil)}` : 'held';
  return runAt && (toMs(runAt) <= Date.now() ? 'due now' : format(runAt));
}

function teamTable({ agents, timeZone }: Team): Lines {
  const rows = agents.map((agent) => {
    const { completed, verified, failed, total, draft } = agent.tasks;
    return [
      agent.slug,
      stateOf(agent),
      `${completed}/${total - draft}`,
      String(verified),
      failed > 0 ? red(String(failed)) : '0',
      agent.next ? (whenNext(agent.next, (at) => nearTime(at, timeZone)) ?? 'any time') : dim('-'),
      budgetCell(agent.budget),
    ];
  });
  return table(['Agent', 'State', 'Done', 'Verified', 'Failed', 'Next run', 'Budget'], rows, {
    keep: [5],
    right: [2, 3, 4],
  });
}

function subscriptionLine(
  { agents, windows }: Team['subscriptions'][number],
  { subscriptions, timeZone }: Team,
): Lines {
  const whose = subscriptions.length > 1 ? ` of ${agents.join(', ')}` : '';
  const uses = windows.map((window) => `${describeWindow(window)} (resets ${nearTime(window.resetsAt, timeZone)})`);
  return paragraph(`Subscription${whose}: ${uses.join(', ')}`);
}

/** `waiting` counts what `aweek inbox` lists. */
export function teamLines(team: Team, waiting: number): Lines {
  const { heartbeat, teamBudget, agents, spent } = team;
  const atLeast = spent.partial ? 'at least ' : '';
  const notes = [
    ...team.outages.map(({ reason, mend, agents: parked }) => ({
      reason: `${reason} Waiting: ${parked.join(', ')}.`,
      mend,
    })),
    ...new Map(
      agents
        .filter(({ reason, paused, state }) => reason && (paused || state === 'held'))
        .map((agent) => [agent.reason, agent]),
    ).values(),
    ...(waiting > 0 ? [{ reason: `Waiting for you: ${plural(waiting, 'item')}.`, mend: 'aweek inbox' }] : []),
    ...(heartbeat.state === 'healthy' ? [] : [heartbeat]),
  ];
  return [
    heading(`Week ${team.week}`, team.timeZone),
    agents.length > 0 ? teamTable(team) : team.issues.length === 0 && NO_AGENTS,
    spent.tokens > 0 && `Spent this week: ${atLeast}${formatTokens(spent.tokens)} tokens, ${formatUsd(spent.usd)}`,
    teamBudget && `Team budget: ${atLeast}${formatTokens(teamBudget.used)} of ${formatTokens(teamBudget.limit)} tokens`,
    team.subscriptions.map((each) => subscriptionLine(each, team)),
    heartbeat.state === 'healthy' && dim(heartbeat.reason),
    notes.map((note) => ['', explanation(note, '', yellow)]),
    issueLines(team.issues),
  ];
}

function describeCounts({
  total,
  completed,
  verified,
  unconfirmed,
  'in-progress': running,
  ...rest
}: AgentSummary['tasks']): string {
  const counts = Object.entries({
    verified,
    completed: completed - verified - unconfirmed,
    unconfirmed,
    running,
    ...rest,
  });
  const parts = counts.flatMap(([word, count]) => (count > 0 ? `${count} ${word}` : []));
  return total > 0 ? parts.join(', ') : 'no tasks';
}

export function agentHeading(agent: AgentDetails): Lines {
  return [heading(agent.slug, agent.state), paragraph(agent.description), explanation(agent, '', yellow)];
}

export function agentStanding(agent: AgentDetails): Lines {
  const { next, running, budget, timeZone } = agent;
  return fields({
    'This week': describeCounts(agent.tasks),
    Running: running?.title,
    Next: next && [next.title, whenNext(next, (at) => resolved(at, timeZone))].filter(Boolean).join(', '),
    Budget: withRemarks(
      `${describeBudget({ ...budget, usdLimit: 0 })}, ${formatUsd(budget.usedUsd)}${budget.usdLimit ? ` of ${formatUsd(budget.usdLimit)}` : ''}`,
      budget,
    ),
  });
}

const ACCESS_MEANS = {
  read: 'reads the project and the web, and writes its own deliverables',
  edit: 'writes inside the project, and runs only allowed commands',
  shell: 'writes inside the project and runs any command that is not denied',
};

export function agentSettings({
  settings,
  identity,
  runner,
  model,
  sandbox,
  workingHours,
  fallbacks,
}: AgentDetails): Lines {
  const { weeklyTokenLimit, weeklyUsdLimit, taskTokenLimit, access } = settings;
  return fields({
    Identity: identity?.path,
    Runner: `${runner}${settings.runner ? '' : " (the project's)"}`,
    Model: model ?? "the CLI's choice",
    Fallback: fallbacks.join('\n'),
    Access: `${access}: ${sandbox && access === 'edit' ? 'writes inside the project' : ACCESS_MEANS[access]}`,
    Sandbox: sandbox
      ? `on: any command runs inside it, ${sandbox.hosts.length > 0 ? 'and reaches only these hosts' : 'with no network'}`
      : settings.sandbox !== undefined && (access === 'shell' ? 'does not hold shell access' : 'off'),
    Hosts: (sandbox?.hosts ?? settings.hosts)?.join(', '),
    'Also reads': settings.readPaths?.join('\n'),
    Allowed: settings.allow?.join('\n'),
    Denied: settings.deny?.join('\n'),
    'Asks first': settings.ask?.join('\n'),
    Trusts: settings.trusts?.join(', '),
    Budget: weeklyTokenLimit ? `${formatTokens(weeklyTokenLimit)} tokens a week` : 'no limit on tokens',
    'USD budget': weeklyUsdLimit ? `${formatUsd(weeklyUsdLimit)} a week` : undefined,
    'Task budget': taskTokenLimit ? `${formatTokens(taskTokenLimit)} tokens` : undefined,
    'Works in': settings.isolation === 'worktree' ? 'a git worktree per task' : "the project's folder",
    Hours: workingHours && `${workingHours}${settings.workingHours ? '' : " (the team's)"}`,
    'Holds off': settings.yieldMinutes
      ? `for ${settings.yieldMinutes} min after you change a file in the checkout`
      : undefined,
    Machines: settings.machines?.join(', then '),
    Reviewer: settings.reviewer,
    Changes: settings.autoPullRequest ? 'pushed as pull requests when their check passes' : undefined,
    Planning: settings.planning === false ? 'left out of the weekly planning runs' : undefined,
    Drafts: settings.autoApprove ? 'approved when they fit and hold no commands' : 'wait for your approval',
  });
}
