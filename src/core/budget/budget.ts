import type { Agent } from '../agent.ts';
import type { Charge, Run } from '../outcome/run.ts';
import { MINUTE, toIso, toMs } from '../time/instant.ts';
import { type Span, weekAt } from '../time/time.ts';
import { countedTokens, formatTokens, formatUsd, type Spend, sumUsage, USAGE_AMOUNTS, type Usage } from './usage.ts';

export type { Spend };

export const WARN_AT = 0.8;

/** An agent's week so far. A limit of 0 is none. */
export interface Budget {
  limit: number;
  used: number;
  usdLimit: number;
  usedUsd: number;
  /** Set when what is used counts from a top-up in this week. */
  toppedUpAt?: string;
  /** For display only: a file could not be read, so more may have been used. */
  partial?: true;
}

function holds({ start, end }: Span, instant: string): boolean {
  const at = toMs(instant);
  return at >= start && at < end;
}

/** What the runs spent, inside the span when one is given. */
export function spendOf(runs: readonly Pick<Run, 'spend'>[], span?: Span): Spend {
  const counted: Charge[] = [];
  for (const { spend } of runs) for (const charge of spend) if (!span || holds(span, charge.at)) counted.push(charge);
  const total = sumUsage(counted);
  return { tokens: countedTokens(total), usd: total.costUsd };
}

export function budgetOf(
  agent: Agent,
  runs: readonly Pick<Run, 'spend'>[],
  timeZone: string,
  now: number,
  week: Span = weekAt(now, timeZone),
): Budget {
  const mark = agent.toppedUpAt ? toMs(agent.toppedUpAt) : week.start;
  // A clock that was set back leaves the mark ahead, where it would hide all that is spent until then.
  const start = mark <= now + MINUTE ? Math.max(mark, week.start) : week.start;
  const { tokens, usd } = spendOf(runs, { start, end: week.end });
  const budget = { limit: agent.weeklyTokenLimit, used: tokens, usdLimit: agent.weeklyUsdLimit ?? 0, usedUsd: usd };
  return start > week.start ? { ...budget, toppedUpAt: toIso(start) } : budget;
}

const tokenShare = (budget: Budget): number => (budget.limit > 0 ? budget.used / budget.limit : 0);
const usdShare = (budget: Budget): number => (budget.usdLimit > 0 ? budget.usedUsd / budget.usdLimit : 0);

/** How much of the tighter limit is used: 1 or more means that the agent is out of budget. */
export function shareUsed(budget: Budget): number {
  return Math.max(tokenShare(budget), usdShare(budget));
}

/** `1.6M of 2M tokens`, or the same in dollars when that limit is the tighter. */
export function describeBudget(budget: Budget): string {
  if (usdShare(budget) > tokenShare(budget)) return `${formatUsd(budget.usedUsd)} of ${formatUsd(budget.usdLimit)}`;
  return `${formatTokens(budget.used)}${budget.limit > 0 ? ` of ${formatTokens(budget.limit)}` : ''} tokens`;
}

/** What must be said beside a budget's figures, such as `since the top-up`. */
export function budgetRemarks(budget: Budget): string[] {
  return [
    ...(budget.toppedUpAt ? ['since the top-up'] : []),
    ...(budget.partial ? ['maybe more: a file cannot be read'] : []),
  ];
}

/** Every zone's midnight falls on a quarter of an hour, so a charge that stays inside one belongs to one local day. */
const quarterOf = (instant: number): number => Math.floor(instant / (15 * MINUTE));

/**
 * Brings a run's charges up to its new total. Growth is dated `now`, joining the last charge unless a quarter of an
 * hour or a top-up lies between them. A total that was corrected downwards comes off the latest charges.
 */
export function chargeTo(
  charges: readonly Charge[],
  total: readonly Usage[],
  now: number,
  toppedUpAt?: string,
): Charge[] {
  const next = charges.map((charge) => ({ ...charge }));
  for (const model of new Set([...total, ...charges].map((usage) => usage.model))) {
    const reported = total.filter((usage) => usage.model === model);
    const own = next.filter((charge) => charge.model === model);
    const [target, charged] = [sumUsage(reported), sumUsage(own)];
    let current = own.at(-1);
    if (
      !current ||
      quarterOf(toMs(current.at)) !== quarterOf(now) ||
      (toppedUpAt && toMs(current.at) < toMs(toppedUpAt))
    ) {
      current = { at: toIso(now), model, ...sumUsage([]) };
      own.push(current);
      next.push(current);
    }
    for (const amount of USAGE_AMOUNTS) {
      let change = target[amount] - charged[amount];
      for (const charge of own.toReversed()) {
        const share = Math.max(change, -charge[amount]);
        charge[amount] += share;
        change -= share;
      }
    }
    current.estimated = reported.some((usage) => usage.estimated) || undefined;
  }
  return next.filter((charge) => USAGE_AMOUNTS.some((amount) => charge[amount] > 1e-9));
}
