// What a week will cost, as a range from what the agent's past tasks cost.

import { type Static, Type } from '@sinclair/typebox';
import type { Run } from '../outcome/run.ts';
import { kindOf } from '../task/kinds.ts';
import type { Task } from '../task/task.ts';
import { plural } from '../text/text.ts';
import { DAY, toMs } from '../time/instant.ts';
import { formatLocal, localDate, type Span } from '../time/time.ts';
import { type Budget, type Spend, shareUsed, spendOf } from './budget.ts';
import { formatTokens, formatUsd } from './usage.ts';

const Range = Type.Object({ low: Type.Number(), expected: Type.Number(), high: Type.Number() });
export type Range = Static<typeof Range>;

export const Price = Type.Object({ tokens: Range, usd: Range });
export type Price = Static<typeof Price>;

/** With no history there is no price, and `fits` is known only for an agent that has no limit. */
export interface Forecast extends Partial<Price> {
  week: string;
  /** How many tasks were priced, and how many past ones the price rests on. */
  tasks: number;
  samples: number;
  /** The mean tokens of those past tasks. */
  perTask?: number;
  budget: Budget;
  /** Whether even the high end stays within the agent's limits. */
  fits?: boolean;
  /** The local day on which the budget runs out at the expected price, and at the high one. */
  runsOutOn?: string;
  mayRunOutOn?: string;
  text: string;
}

export interface Outlook {
  week: string;
  /** The part of the week that is still to come. */
  span: Span;
  timeZone: string;
  tasks: readonly Task[];
  /** The ids of the routines that run only when the gate of an earlier stage opens. */
  behindGates?: readonly string[];
  /** Set when the owner is away for the start of the span. */
  away?: { backAt: number; staleTaskWindowMs: number };
  history: readonly Run[];
  budget: Budget;
}

type Sample = Spend & { routineId?: string; at: number };

/** One for each past task that was worked to an end, over all its attempts. */
function samplesOf(history: readonly Run[]): Sample[] {
  const byTask = new Map<string, Run[]>();
  for (const run of history)
    if (kindOf(run).isOwnersWork) byTask.set(run.taskId, [...(byTask.get(run.taskId) ?? []), run]);
  return [...byTask.values()].flatMap((runs) => {
    const last = runs.at(-1);
    const spend = spendOf(runs);
    const ended = last?.outcome === 'completed' || last?.outcome === 'failed';
    return ended && spend.tokens > 0 ? { ...spend, routineId: last.routineId, at: toMs(last.startedAt) } : [];
  });
}

/** The tenth percentile, the mean and the ninetieth. */
function rangeOf(values: readonly number[]): Range {
  const sorted = values.toSorted((a, b) => a - b);
  const tail = Math.floor(sorted.length / 10);
  const expected = sorted.reduce((sum, value) => sum + value, 0) / sorted.length;
  return {
    low: Math.min(sorted[tail] ?? 0, expected),
    expected,
    high: Math.max(sorted.at(-1 - tail) ?? 0, expected),
  };
}

function mapRange(change: (end: keyof Range) => number): Range {
  return { low: change('low'), expected: change('expected'), high: change('high') };
}

/**
 * A routine is priced from its own history, and any other task from the agent's. A gate is assumed to open as often as
 * it has so far.
 */
function priceOf(task: Task, samples: readonly Sample[], { tasks, span, behindGates }: Outlook): Price {
  const isGated = task.gate || behindGates?.includes(task.routineId ?? '');
  const alike = samples.filter(({ routineId }) => routineId === task.routineId);
  const basis = alike.length > 0 ? alike : samples;
  let chance = 1;
  if (isGated && task.routineId) {
    const observed = Math.max(DAY, span.start - (alike[0]?.at ?? span.start));
    const openings = Math.max(1, (alike.length * (span.end - span.start)) / observed);
    chance = Math.min(1, openings / tasks.filter(({ routineId }) => routineId === task.routineId).length);
  }
  const priced = (unit: keyof Spend): Range => {
    const range = rangeOf(basis.map((sample) => sample[unit]));
    return mapRange((end) => (isGated && end === 'low' ? 0 : range[end] * chance));
  };
  return { tokens: priced('tokens'), usd: priced('usd') };
}

/** What is left of the week once the owner is back: what falls due later, and what was missed but is still run. */
function afterTimeAway(outlook: Outlook): Outlook {
  const { away, span, tasks } = outlook;
  if (!away) return outlook;
  const { backAt, staleTaskWindowMs } = away;
  if (backAt >= span.end) return { ...outlook, tasks: [] };
  const dueAt = ({ runAt }: Task): number => (runAt ? toMs(runAt) : Infinity);
  const missed = tasks.filter((task) => dueAt(task) <= backAt).toSorted((a, b) => dueAt(a) - dueAt(b));
  const lastOfEach = new Map(missed.map((task) => [task.routineId ?? task.id, task]));
  const madeUp = [...lastOfEach.values()].filter(
    (task) => task.ifMissed === 'run' || backAt - dueAt(task) <= staleTaskWindowMs,
  );
  const later = tasks.filter((task) => dueAt(task) > backAt);
  return { ...outlook, span: { ...span, start: backAt }, tasks: [...madeUp, ...later] };
}

export function forecastOf(whole: Outlook): Forecast {
  const outlook = afterTimeAway(whole);
  const { week, span, timeZone, tasks, budget, away } = outlook;
  const samples = samplesOf(outlook.history);
  const known = { week, tasks: tasks.length, samples: samples.length, budget };
  if (samples.length === 0) {
    const text = `There is no forecast yet: this agent has no history of finished tasks. ${describeLimit(budget)}`;
    return { ...known, fits: budget.limit === 0 && budget.usdLimit === 0 ? true : undefined, text };
  }

  const startOf = ({ runAt }: Task): number => Math.max(span.start, runAt ? toMs(runAt) : 0);
  const prices = new Map<string, Price>();
  let total: Price = { tokens: mapRange(() => 0), usd: mapRange(() => 0) };
  const runsOut: Partial<Range> = {};
  for (const task of tasks.toSorted((a, b) => startOf(a) - startOf(b))) {
    const kind = `${task.routineId}:${Boolean(task.gate)}`;
    const price = prices.get(kind) ?? priceOf(task, samples, outlook);
    prices.set(kind, price);
    const { tokens, usd } = total;
    total = {
      tokens: mapRange((end) => tokens[end] + price.tokens[end]),
      usd: mapRange((end) => usd[end] + price.usd[end]),
    };
    for (const end of ['expected', 'high'] as const) {
      const then = { ...budget, used: budget.used + total.tokens[end], usedUsd: budget.usedUsd + total.usd[end] };
      if (shareUsed(then) > 1) runsOut[end] ??= startOf(task);
    }
  }

  const price = { tokens: mapRange((end) => Math.round(total.tokens[end])), usd: total.usd };
  const day = (at: number): string => formatLocal(at, timeZone).slice(0, -6);
  const sentences = [
    tasks.length === 0
      ? `Nothing is left to run in ${week}.`
      : `Forecast for ${plural(tasks.length, 'task')}: ${describePrice(price)}, from ${plural(samples.length, 'past task')}.`,
    away && `You are away until ${day(away.backAt)}.`,
    describeLimit(budget),
    runsOut.expected !== undefined
      ? `It would run out on ${day(runsOut.expected)}.`
      : runsOut.high !== undefined && `At the high end it would run out on ${day(runsOut.high)}.`,
  ];
  return {
    ...known,
    ...price,
    perTask: Math.round(rangeOf(samples.map(({ tokens }) => tokens)).expected),
    fits: runsOut.high === undefined,
    runsOutOn: runsOut.expected === undefined ? undefined : localDate(runsOut.expected, timeZone),
    mayRunOutOn: runsOut.high === undefined ? undefined : localDate(runsOut.high, timeZone),
    text: sentences.filter(Boolean).join(' '),
  };
}

/** `120k to 340k tokens ($0.80 to $2.10)` */
export function describePrice({ tokens, usd }: Price): string {
  const between = ({ low, high }: Range, format: (amount: number) => string): string =>
    format(low) === format(high) ? `about ${format(low)}` : `${format(low)} to ${format(high)}`;
  return `${between(tokens, formatTokens)} tokens (${between(usd, formatUsd)})`;
}

function describeLimit({ limit, used, usdLimit, usedUsd }: Budget): string {
  const limits = [
    limit > 0 && `${formatTokens(limit)} tokens${used > 0 ? ` (${formatTokens(used)} used)` : ''}`,
    usdLimit > 0 && `${formatUsd(usdLimit)}${usedUsd > 0 ? ` (${formatUsd(usedUsd)} used)` : ''}`,
  ].filter(Boolean);
  return limits.length > 0 ? `The limit is ${limits.join(' and ')}.` : 'There is no limit.';
}
