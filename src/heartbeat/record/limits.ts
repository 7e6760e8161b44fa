// The limits on a task's run as they stand now, and the notices that the owner gets about them.
import { describeBudget, shareUsed, spendOf, WARN_AT } from '../../core/budget/budget.ts';
import type { Limit } from '../../core/budget/reservations.ts';
import { formatTokens } from '../../core/budget/usage.ts';
import type { BudgetWeek } from '../../core/budget/week.ts';
import type { Notice } from '../../core/notification.ts';
import type { Stop } from '../../core/outcome/ending.ts';
import { explainUnknownSpend, explainWait } from '../../core/schedule/explain.ts';
import { reservedUntil } from '../../core/schedule/routes.ts';
import { readConfig } from '../../store/config.ts';
import type { Files } from '../../store/files.ts';
import { isLocked } from '../../store/locks.ts';
import { findAccount } from '../../store/records/accounts.ts';
import { readAgent } from '../../store/records/agents.ts';
import { readBudgetWeek } from '../../store/records/budget-week.ts';
import { runsSinceRetry } from '../../store/records/runs.ts';
import { readBudget, readTeamSpend } from '../../store/records/spend.ts';
import { readTask } from '../../store/records/tasks.ts';
import type { Job } from '../job.ts';
import { agentLockFile } from '../slots.ts';

export type RunLimit = Limit & { notice?: Notice };

/** The task's, the agent's and the team's, in that order. */
export function readLimits(files: Files, job: Job, now: number): RunLimit[] {
  const week = readBudgetWeek(files, readConfig(files).timeZone, now);
  return [...taskLimit(files, job), ...agentLimits(files, job, week, now), ...teamLimit(files, job, week, now)];
}

function taskLimit(files: Files, job: Job): RunLimit[] {
  const task = readTask(files, job.task.id, job.agent.slug);
  const limit = task.tokenLimit ?? readAgent(files, task.agent).taskTokenLimit;
  if (!limit) return [];
  const left = limit - spendOf(runsSinceRetry(files, task)).tokens;
  return [{ unit: 'tokens', left, stop: { for: 'task-limit', limit } }];
}

function agentLimits(files: Files, job: Job, week: BudgetWeek, now: number): RunLimit[] {
  const { timeZone } = readConfig(files);
  const agent = readAgent(files, job.agent.slug);
  const budget = readBudget(files, agent, timeZone, now);
  const { reason, mend } = explainWait({ for: 'budget', budget, at: week.end }, job.task, timeZone);
  const period = [agent.slug, agent.hiredAt, week.key, agent.toppedUpAt, budget.limit, budget.usdLimit].join();
  const said =
    shareUsed(budget) >= 1
      ? { key: `budget-spent:${period}`, title: `${agent.slug} is out of budget`, body: reason }
      : {
          key: `budget-warning:${period}`,
          title: `${agent.slug} has used ${WARN_AT * 100}% of its budget`,
          body: `It has used ${describeBudget(budget)} this week, and pauses at the limit.`,
        };
  const notice: Notice | undefined =
    shareUsed(budget) >= WARN_AT ? { ...said, kind: 'budget', agent: agent.slug, week: week.key, mend } : undefined;
  const stop: Stop = { for: 'budget', reason };
  const limits: RunLimit[] = [];
  if (budget.limit > 0) limits.push({ unit: 'tokens', left: budget.limit - budget.used, stop, notice });
  if (budget.usdLimit > 0) limits.push({ unit: 'usd', left: budget.usdLimit - budget.usedUsd, stop, notice });
  return limits;
}

function teamLimit(files: Files, job: Job, week: BudgetWeek, now: number): RunLimit[] {
  const { timeZone, teamTokenLimit: limit } = readConfig(files);
  if (limit === 0) return [];
  const { tokens: used, open, unreadable } = readTeamSpend(files, timeZone, now);
  if (unreadable) {
    const { reason } = explainUnknownSpend("The team's", unreadable);
    return [{ unit: 'tokens', left: 0, stop: { for: 'budget', reason } }];
  }
  // A dead worker's lock is free, and its steps are over.
  const others = open.flatMap(({ agent, inFlight }) =>
    inFlight && agent !== job.agent.slug && isLocked(agentLockFile(job.project, agent)) ? inFlight : [],
  );
  const { reason, mend } = explainWait({ for: 'team-budget', limit, used, at: week.end }, job.task, timeZone);
  const spent = used >= limit;
  const notice: Notice = {
    key: `team-budget:${week.key}:${limit}:${spent}`,
    kind: 'budget',
    title: spent ? 'The team is out of budget' : `The team has used ${WARN_AT * 100}% of its budget`,
    body: spent ? reason : `It has used ${formatTokens(used)} of ${formatTokens(limit)} tokens this week.`,
    mend,
    week: week.key,
  };
  const stop: Stop = { for: 'budget', reason };
  return [{ unit: 'tokens', left: limit - used, others, stop, notice: used >= limit * WARN_AT ? notice : undefined }];
}

/** The share of a subscription that is kept for the owner. Checked only before a step, so no step is cut short. */
export function quotaLimit(files: Files, job: Job, now: number): RunLimit[] {
  const { reserveQuota, timeZone } = readConfig(files);
  const at =
    job.task.priority === 'critical'
      ? undefined
      : reservedUntil(findAccount(files, job.account)?.quota, reserveQuota, now);
  if (at === undefined) return [];
  return [
    {
      unit: 'tokens',
      left: 0,
      stop: { for: 'budget', reason: explainWait({ for: 'quota', at }, job.task, timeZone).reason },
    },
  ];
}
