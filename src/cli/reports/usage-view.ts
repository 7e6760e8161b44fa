import { breakdownOf, type Dimension, type Row } from '../../core/budget/breakdown.ts';
import { formatTokens, formatUsd } from '../../core/budget/usage.ts';
import type { ResultOf } from '../../skills/registry.ts';
import { table } from '../layout.ts';
import { bold, dim, type Lines } from '../terminal.ts';
import { issueLines } from '../views/prose.ts';

function usageTable(by: readonly Dimension[], rows: readonly Row[]): Lines {
  const ordered = by.includes('week') || by.length > 1 ? rows : rows.toSorted((a, b) => b.tokens - a.tokens);
  const cells = ordered.map((row) => [
    ...by.map((dimension) => row[dimension] ?? ''),
    String(row.runs),
    `${row.estimated ? '~' : ''}${formatTokens(row.tokens)}`,
    formatUsd(row.costUsd),
  ]);
  const headings = [...by, 'runs', 'tokens', 'cost'].map((name) => name.replace(/^./, (first) => first.toUpperCase()));
  return [table(headings, cells, { right: [0, 1, 2].map((offset) => by.length + offset) }), ''];
}

/** With `weeks`, each dimension gets a table of its own and the weeks follow. Without, one table crosses them all. */
export function usageLines(
  { by, rows, total, issues }: ResultOf<'usage', 'breakdown'>,
  { from, to }: { from?: string; to?: string },
  weeks?: readonly Row[],
): Lines {
  if (rows.length === 0) return ['Nothing was spent.', issueLines(issues)];
  const apart = (dimension: Dimension): Lines => usageTable([dimension], breakdownOf(rows, [dimension]).rows);
  const span = from === to ? from && ` in ${from}` : `${from ? ` from ${from}` : ''}${to ? ` to ${to}` : ''}`;
  return [
    weeks ? [by.map(apart), usageTable(['week'], weeks)] : usageTable(by, rows),
    bold(`Total${span ?? ' on record'}: ${formatTokens(total.tokens)} tokens, ${formatUsd(total.costUsd)}`),
    total.estimated && dim('~ holds a step whose usage could not be read, and was estimated.'),
    issueLines(issues),
  ];
}
