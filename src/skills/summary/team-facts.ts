// What the team's summary says of the project as a whole.
import { ownVault } from '../../backup/losses.ts';
import type { Spend } from '../../core/budget/usage.ts';
import { kindOf } from '../../core/task/kinds.ts';
import type { Files } from '../../store/files.ts';
import type { Issue } from '../../store/records/agents.ts';
import { readAround } from '../../store/records/read-around.ts';
import { runDays, runsOfDay } from '../../store/records/runs.ts';
import { readWeekSpend, spenderSlugs } from '../../store/records/spend.ts';
import type { Context } from '../operation.ts';

/** The whole week, whatever was topped up, and with what deleted agents spent. `partial` says that it may be more. */
export function weekSpendOf({ project, config, now }: Context): { spent: Spend & { partial?: true }; issues: Issue[] } {
  const spent = { tokens: 0, usd: 0 };
  const issues = spenderSlugs(project).flatMap((slug) => {
    const read = (files: Files): Spend => readWeekSpend(files, slug, config.timeZone, now);
    const { result, issues: own } = readAround(project, slug, read, { tokens: 0, usd: 0 });
    spent.tokens += result.tokens;
    spent.usd += result.usd;
    return own;
  });
  return { spent: { ...spent, partial: issues.length > 0 || undefined }, issues };
}

/** Whether any task's run has ended. A damaged file of runs is taken to hold one. */
export function hasRunATask(project: Files): boolean {
  return spenderSlugs(project).some((slug) => {
    const look = (files: Files): boolean =>
      runDays(files, slug)
        .reverse()
        .some((day) => runsOfDay(files, slug, day).some((run) => run.outcome && kindOf(run).isOwnersWork));
    const { result, issues } = readAround(project, slug, look, true);
    return result || issues.length > 0;
  });
}

/** `lastAt` is the latest snapshot's time, and `failure` says why an attempt since then failed. */
export function lastBackupOf({ project, env }: Context): { lastAt?: string; failure?: string } {
  const vault = ownVault(project, env);
  return { lastAt: vault?.peek('state')?.latest?.at, failure: vault?.read('failure')?.message };
}
