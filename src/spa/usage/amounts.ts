// The sums behind the charts, in either unit.
import type { Price, Range } from '../../core/budget/forecast.ts';
import { formatTokens, formatUsd } from '../../core/budget/usage.ts';
import type { UsageRow } from '../api-types.ts';

export interface Unit {
  label: string;
  spent: 'tokens' | 'costUsd';
  used: 'used' | 'usedUsd';
  limit: 'limit' | 'usdLimit';
  price: keyof Price;
  format(amount: number): string;
}

export const TOKENS: Unit = {
  label: 'Tokens',
  spent: 'tokens',
  used: 'used',
  limit: 'limit',
  price: 'tokens',
  format: (amount) => formatTokens(Math.round(amount)),
};
export const DOLLARS: Unit = {
  label: 'Dollars',
  spent: 'costUsd',
  used: 'usedUsd',
  limit: 'usdLimit',
  price: 'usd',
  format: formatUsd,
};

export const sum = (amounts: readonly number[]): number => amounts.reduce((total, amount) => total + amount, 0);

/** Largest first. */
export function totalsBy(rows: readonly UsageRow[], key: 'agent' | 'model', unit: Unit): [string, number][] {
  const totals = new Map<string, number>();
  for (const { [key]: name = '', [unit.spent]: amount } of rows)
    totals.set(name, (totals.get(name) ?? 0) + Number(amount));
  return [...totals].sort(([, a], [, b]) => b - a);
}

/** What the work still to run will cost. Undefined when none of it has a price. */
export function stillToCome(forecasts: readonly Partial<Price>[], unit: Unit): Range | undefined {
  const ranges = forecasts.flatMap((forecast) => forecast[unit.price] ?? []);
  const end = (name: keyof Range): number => sum(ranges.map((range) => range[name]));
  return end('high') > 0 ? { low: end('low'), expected: end('expected'), high: end('high') } : undefined;
}

/** The most that the team can spend in a week, or 0 when nothing caps it. */
export function combinedLimit(agentLimits: readonly number[], teamLimit = 0): number {
  const limits = [teamLimit, agentLimits.includes(0) ? 0 : sum(agentLimits)].filter(Boolean);
  return limits.length > 0 ? Math.min(...limits) : 0;
}

/** Round values from 0 to at least `highest`, for an axis. */
export function ticksUpTo(highest: number): number[] {
  const rough = (highest || 5) / 5;
  const magnitude = 10 ** Math.floor(Math.log10(rough));
  const step = magnitude * ([1, 2, 5].find((factor) => factor * magnitude >= rough) ?? 10);
  return Array.from({ length: Math.ceil((rough * 5) / step) + 1 }, (_, index) => index * step);
}
