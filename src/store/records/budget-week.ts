import { type BudgetWeek, budgetWeek, WeekMark } from '../../core/budget/week.ts';
import { toIso } from '../../core/time/instant.ts';
import type { Files, Transaction } from '../files.ts';

const MARK = 'spend/week.json';

export function readBudgetWeek(files: Files, timeZone: string, now: number): BudgetWeek {
  return budgetWeek(files.read(MARK, WeekMark), timeZone, now);
}

/** Call it with every charge, so that even a zone that is changed by hand finds the week on record. */
export function markBudgetWeek(tx: Transaction, timeZone: string, now: number): void {
  const { key, start, end } = readBudgetWeek(tx, timeZone, now);
  const mark: WeekMark = { key, timeZone, start: toIso(start), end: toIso(end) };
  if (JSON.stringify(mark) !== JSON.stringify(tx.read(MARK, WeekMark))) tx.write(MARK, WeekMark, mark);
}
