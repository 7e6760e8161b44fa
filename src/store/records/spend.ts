// What counts toward this week's limits, read from run records and from what deleted agents left.
import type { Agent } from '../../core/agent.ts';
import { type Budget, budgetOf, type Spend, spendOf } from '../../core/budget/budget.ts';
import { FileError } from '../../core/errors.ts';
import { Slug } from '../../core/fields.ts';
import type { Run } from '../../core/outcome/run.ts';
import type { Span } from '../../core/time/time.ts';
import type { Files } from '../files.ts';
import { readBudgetWeek } from './budget-week.ts';
import { findFormerAgent, formerSlugs } from './former-agents.ts';
import { runsDuring } from './runs.ts';

const SLUG = new RegExp(Slug.pattern ?? '');

function spendingIn(files: Files, slug: string, week: Span): Pick<Run, 'spend'>[] {
  const former = findFormerAgent(files, slug);
  return [...(former ? [former] : []), ...runsDuring(files, slug, week)];
}

export function readBudget(files: Files, agent: Agent, timeZone: string, now: number): Budget {
  const week = readBudgetWeek(files, timeZone, now);
  const toppedUpAt = findFormerAgent(files, agent.slug)?.toppedUpAt;
  return budgetOf({ toppedUpAt, ...agent }, spendingIn(files, agent.slug, week), timeZone, now, week);
}

/** Whoever may have spent: each agent with a folder, whatever has become of its own file, and the deleted ones. */
export function spenderSlugs(files: Files): string[] {
  return [...new Set([...files.list('agents', ''), ...formerSlugs(files)])].filter((name) => SLUG.test(name)).sort();
}

/** All that was spent under the slug this week. A top-up does not lower it. */
export function readWeekSpend(files: Files, slug: string, timeZone: string, now: number): Spend {
  const week = readBudgetWeek(files, timeZone, now);
  return spendOf(spendingIn(files, slug, week), week);
}

export interface TeamSpend {
  /** An agent's top-up does not lower it. */
  tokens: number;
  /** The runs that have not ended. */
  open: Run[];
  /** Set when a file could not be read, so that the team may have spent more. */
  unreadable?: FileError;
}

export function readTeamSpend(files: Files, timeZone: string, now: number): TeamSpend {
  const team: TeamSpend = { tokens: 0, open: [] };
  for (const slug of spenderSlugs(files)) {
    try {
      const week = readBudgetWeek(files, timeZone, now);
      const [former, runs] = [findFormerAgent(files, slug), runsDuring(files, slug, week)];
      team.tokens += spendOf(former ? [former, ...runs] : runs, week).tokens;
      team.open.push(...runs.filter(({ outcome }) => !outcome));
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      team.unreadable ??= error;
    }
  }
  return team;
}
