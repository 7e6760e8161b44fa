import { spendOf } from '../../core/budget/budget.ts';
import type { Run } from '../../core/outcome/run.ts';
import { RUNNERS } from '../../runners/descriptions.ts';

/** A run's record without the worker's bookkeeping, and with what it cost. `tokens` is what a budget counts. */
export type RunView = Omit<Run, 'process' | 'worker' | 'spendIfCut' | 'inFlight' | 'stopRequest' | 'watchKeys'> & {
  runnerTitle: string;
  tokens: number;
  costUsd: number;
  estimated: boolean;
};

export function viewRun(run: Run): RunView {
  const { process: _, worker, spendIfCut, inFlight, stopRequest, watchKeys, ...shown } = run;
  const { tokens, usd } = spendOf([run]);
  return {
    ...shown,
    runnerTitle: RUNNERS[run.runner].title,
    tokens,
    costUsd: usd,
    estimated: run.spend.some(({ estimated }) => estimated),
  };
}
