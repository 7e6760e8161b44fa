import { chargeTo, describeBudget, shareUsed, spendOf, WARN_AT } from '../../core/budget/budget.ts';
import { formatTokens, type Usage } from '../../core/budget/usage.ts';
import type { Stop } from '../../core/outcome/ending.ts';
import { explainWait } from '../../core/schedule/explain.ts';
import { weekAt } from '../../core/time/time.ts';
import { readConfig } from '../../store/config.ts';
import type { Transaction } from '../../store/files.ts';
import { readAgent } from '../../store/records/agents.ts';
import { notify } from '../../store/records/notifications.ts';
import { readBudget, readTeamTokens, runsSinceRetry, updateRun } from '../../store/records/runs.ts';
import { readTask } from '../../store/records/tasks.ts';
import type { Job } from '../job.ts';

/** Charges a run's new total, and says whether it has now passed a limit. Limits are read anew each time. */
export function meter(job: Job, total: readonly Usage[], ifCut?: readonly Usage[]): Stop | undefined {
  return job.project.transact((tx) => {
    const now = Date.now();
    const { toppedUpAt } = readAgent(tx, job.agent.slug);
    updateRun(tx, job.run, ({ spend }) => ({
      spend: chargeTo(spend, total, now, toppedUpAt),
      spendIfCut: ifCut && chargeTo(spend, ifCut, now, toppedUpAt),
    }));
    const [ofAgent, ofTeam] = [agentLimit(tx, job, now), teamLimit(tx, job, now)];
    return taskLimit(tx, job) ?? ofAgent ?? ofTeam;
  });
}

function agentLimit(tx: Transaction, job: Job, now: number): Stop | undefined {
  const { timeZone } = readConfig(tx);
  const agent = readAgent(tx, job.agent.slug);
  const budget = readBudget(tx, agent, timeZone, now);
  const week = weekAt(now, timeZone);
  const period = [agent.slug, agent.hiredAt, week.key, agent.toppedUpAt, budget.limit, budget.usdLimit].join();
  const about = { kind: 'budget', agent: agent.slug, week: week.key, mend: `aweek top-up ${agent.slug}` } as const;
  if (shareUsed(budget) >= 1) {
    const { reason } = explainWait({ for: 'budget', budget, at: week.end }, job.task, timeZone);
    notify(tx, { ...about, key: `budget-spent:${period}`, title: `${agent.slug} is out of budget`, body: reason }, now);
    return { for: 'budget', reason };
  }
  if (shareUsed(budget) >= WARN_AT) {
    const body = `It has used ${describeBudget(budget)} this week, and pauses at the limit.`;
    notify(
      tx,
      {
        ...about,
        key: `budget-warning:${period}`,
        title: `${agent.slug} has used ${WARN_AT * 100}% of its budget`,
        body,
      },
      now,
    );
  }
  return undefined;
}

function teamLimit(tx: Transaction, job: Job, now: number): Stop | undefined {
  const { timeZone, teamTokenLimit: limit } = readConfig(tx);
  if (limit === 0) return undefined;
  const used = readTeamTokens(tx, timeZone, now);
  if (used < limit * WARN_AT) return undefined;
  const week = weekAt(now, timeZone);
  const { reason, mend } = explainWait({ for: 'team-budget', limit, used, at: week.end }, job.task, timeZone);
  const spent = used >= limit;
  const title = spent ? 'The team is out of budget' : `The team has used ${WARN_AT * 100}% of its budget`;
  const body = spent ? reason : `It has used ${formatTokens(used)} of ${formatTokens(limit)} tokens this week.`;
  notify(
    tx,
    { key: `team-budget:${week.key}:${limit}:${spent}`, kind: 'budget', title, body, mend, week: week.key },
    now,
  );
  return spent ? { for: 'budget', reason } : undefined;
}

function taskLimit(tx: Transaction, job: Job): Stop | undefined {
  const task = readTask(tx, job.task.id, job.agent.slug);
  const limit = task.tokenLimit ?? readAgent(tx, task.agent).taskTokenLimit;
  if (!limit) return undefined;
  return spendOf(runsSinceRetry(tx, task)).tokens >= limit ? { for: 'task-limit', limit } : undefined;
}
