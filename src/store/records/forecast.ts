import { budgetOf, spendOf } from '../../core/budget/budget.ts';
import { type Forecast, forecastOf, Price, type Range } from '../../core/budget/forecast.ts';
import type { Run } from '../../core/outcome/run.ts';
import { stagesBefore } from '../../core/recurrence/pipeline.ts';
import { awayUntil } from '../../core/schedule/away.ts';
import { kindOf } from '../../core/task/kinds.ts';
import { isOpen } from '../../core/task/task.ts';
import { weekSpan } from '../../core/time/time.ts';
import { readConfig } from '../config.ts';
import type { Files, Transaction } from '../files.ts';
import { agentFolder, readAgent } from './agents.ts';
import { tasksWithStages } from './rounds.ts';
import { readRoutines, teamRoutines } from './routines.ts';
import { readableRunsOfDay, runDays, runsDuring } from './runs.ts';
import { readBudget } from './spend.ts';
import { awayUnlessDamaged } from './time-off.ts';

const HISTORY_DAYS = 60;
const HISTORY_RUNS = 1000;

const keptPath = (slug: string, week: string): string => `${agentFolder(slug)}/forecasts/${week}.json`;

/** The runs of the last days on which the agent worked, oldest first. A damaged file only makes the sample smaller. */
function recentRuns(files: Files, slug: string): Run[] {
  const runs: Run[] = [];
  for (const day of runDays(files, slug).slice(-HISTORY_DAYS).reverse()) {
    if (runs.unshift(...readableRunsOfDay(files, slug, day)) >= HISTORY_RUNS) break;
  }
  return runs;
}

function stagesBehindGates(files: Files, slug: string): string[] {
  const stages = readRoutines(files, slug).filter(({ after }) => after);
  const team = stages.length > 0 ? teamRoutines(files) : [];
  return stages.filter((stage) => stagesBefore(stage, team).some(({ gate }) => gate)).map(({ id }) => id);
}

/** The price of what the week still holds, drafts and routines included. */
export function readForecast(files: Files, slug: string, week: string, now: number): Forecast {
  const { timeZone, staleTaskWindowMs } = readConfig(files);
  const { start, end } = weekSpan(week, timeZone);
  const history = recentRuns(files, slug);
  const agent = readAgent(files, slug);
  const from = Math.max(start, Math.min(now, end - 1));
  const backAt = awayUntil(awayUnlessDamaged(files), Math.max(from, now));
  return forecastOf({
    week,
    timeZone,
    span: { start: from, end },
    tasks: tasksWithStages(files, slug, week, timeZone, now).filter(
      (task) => isOpen(task) && kindOf(task).isOwnersWork,
    ),
    away: backAt === undefined ? undefined : { backAt, staleTaskWindowMs },
    behindGates: stagesBehindGates(files, slug),
    history,
    budget: now < start ? budgetOf(agent, [], timeZone, start) : readBudget(files, agent, timeZone, from),
  });
}

export function keptForecast(files: Files, slug: string, week: string): Price | undefined {
  return files.readUnlessDamaged(keptPath(slug, week), Price);
}

/** Keeps the price of the whole week as it looks now, for its review to compare with. */
export function keepForecast(tx: Transaction, slug: string, week: string, now: number): void {
  const { tokens, usd, tasks } = readForecast(tx, slug, week, now);
  if (!tokens || !usd || tasks === 0) return;
  const span = weekSpan(week, readConfig(tx).timeZone);
  const spent = spendOf(runsDuring(tx, slug, span), span);
  const plus = ({ low, expected, high }: Range, more: number): Range => ({
    low: low + more,
    expected: expected + more,
    high: high + more,
  });
  tx.write(keptPath(slug, week), Price, { tokens: plus(tokens, spent.tokens), usd: plus(usd, spent.usd) });
}
