// Charges a task's run, and grants budget for its next steps. Limits are read again each time.
import { chargeTo } from '../../core/budget/budget.ts';
import { type Flight, type Grant, grantUnder } from '../../core/budget/reservations.ts';
import type { Usage } from '../../core/budget/usage.ts';
import { AweekError } from '../../core/errors.ts';
import type { Stop } from '../../core/outcome/ending.ts';
import { explainUnknownSpend } from '../../core/schedule/explain.ts';
import { readConfig } from '../../store/config.ts';
import type { Transaction } from '../../store/files.ts';
import { readAgent } from '../../store/records/agents.ts';
import { markBudgetWeek } from '../../store/records/budget-week.ts';
import { notify } from '../../store/records/notifications.ts';
import { readRun, updateRun } from '../../store/records/runs.ts';
import type { Job } from '../job.ts';
import { quotaLimit, type RunLimit, readLimits } from './limits.ts';

/** Charges a run's new total, and says whether it has now passed a limit. */
export function meter(job: Job, total: readonly Usage[], ifCut?: readonly Usage[]): Promise<Stop | undefined> {
  return job.project.transactWhenFree((tx) => {
    const now = Date.now();
    // What was spent is recorded even when the files that hold the limits are damaged. That stops the run below.
    const { toppedUpAt } = unlessUnreadable(
      () => {
        markBudgetWeek(tx, readConfig(tx).timeZone, now);
        return readAgent(tx, job.agent.slug);
      },
      () => job.agent,
    );
    updateRun(tx, job.run, ({ spend }) => ({
      spend: chargeTo(spend, total, now, toppedUpAt),
      spendIfCut: ifCut && chargeTo(spend, ifCut, now, toppedUpAt),
    }));
    return checkLimits(tx, job, now).find(({ left }) => left <= 0)?.stop;
  });
}

/** Deciding and storing share a transaction, so two workers never take the same room. */
export async function reserve(job: Job, flight: Flight, wanted: number): Promise<Grant> {
  if (wanted === 0 && !readRun(job.project, job.run.id, job.run.agent).inFlight) return { granted: 0 };
  return job.project.transactWhenFree((tx) => {
    const now = Date.now();
    const limits = [
      ...checkLimits(tx, job, now),
      ...unlessUnreadable(
        () => quotaLimit(tx, job, now),
        () => [],
      ),
    ];
    const grant = grantUnder(flight, wanted, limits);
    const moving = flight.moving + grant.granted;
    const isShared = limits.some(({ others }) => others) && moving + flight.calling > 0;
    const inFlight = isShared ? { ...flight, moving } : undefined;
    if (JSON.stringify(inFlight) !== JSON.stringify(readRun(tx, job.run.id, job.run.agent).inFlight))
      updateRun(tx, job.run, () => ({ inFlight }));
    return grant;
  });
}

/** A limit that cannot be read counts as used up. */
function checkLimits(tx: Transaction, job: Job, now: number): RunLimit[] {
  const limits = unlessUnreadable(
    () => readLimits(tx, job, now),
    (error): RunLimit[] => {
      const { reason } = explainUnknownSpend(`${job.agent.slug}'s`, error);
      return [{ unit: 'tokens', left: 0, stop: { for: 'budget', reason } }];
    },
  );
  for (const { notice } of limits) if (notice) notify(tx, notice, now);
  return limits;
}

function unlessUnreadable<Result>(read: () => Result, otherwise: (error: AweekError) => Result): Result {
  try {
    return read();
  } catch (error) {
    if (error instanceof AweekError) return otherwise(error);
    throw error;
  }
}
