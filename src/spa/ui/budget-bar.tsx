import clsx from 'clsx';
import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Budget, budgetRemarks, describeBudget, shareUsed, WARN_AT } from '../../core/budget/budget.ts';
import { formatUsd } from '../../core/budget/usage.ts';

export function BudgetBar({ budget }: { budget: Budget }): ReactNode {
  const share = shareUsed(budget);
  const words = describeBudget(budget);
  const fill = share >= 1 ? 'bg-bad-fill' : share >= WARN_AT ? 'bg-warn-fill' : 'bg-accent-fill';
  return (
    <div className="min-w-0 text-xs">
      <div className="mb-1.5 flex justify-between gap-2 whitespace-nowrap">
        <span className={clsx('truncate', share >= 1 ? 'font-medium text-bad' : 'text-soft')}>{words}</span>
        <span className="text-faint">{words.startsWith('$') ? '' : formatUsd(budget.usedUsd)}</span>
      </div>
      <div className="h-1.5 overflow-hidden rounded-full bg-selected">
        <div className={clsx('h-full rounded-full', fill)} style={{ width: `${Math.min(1, share) * 100}%` }} />
      </div>
      <BudgetRemarks budget={budget} />
    </div>
  );
}

/** In words, what a bar's colour says, and what its figures leave out. */
export function BudgetRemarks({ budget }: { budget: Budget }): ReactNode {
  const share = shareUsed(budget);
  const remarks = [...(share >= WARN_AT ? [`${Math.floor(share * 100)}% used`] : []), ...budgetRemarks(budget)];
  const warns = share >= WARN_AT || budget.partial;
  if (remarks.length === 0) return null;
  return (
    <p className={clsx('mt-1 flex gap-1 text-xs', warns ? 'text-warn' : 'text-faint')}>
      {warns && <TriangleAlert size={12} className="mt-0.5" />}
      {remarks.join(', ')}
    </p>
  );
}
