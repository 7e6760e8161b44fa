// Spend, added up by any of agent, model, source and week.

import { type Static, Type } from '@sinclair/typebox';
import { Count, OneOf } from '../fields.ts';
import type { Run } from '../outcome/run.ts';
import { kindOf } from '../task/kinds.ts';
import { toMs } from '../time/instant.ts';
import { countedTokens, sumUsage, Usage } from './usage.ts';

export const DIMENSIONS = ['agent', 'model', 'source', 'week'] as const;
export const Dimension = OneOf(DIMENSIONS);
export type Dimension = Static<typeof Dimension>;

/** Spend that has all four dimensions in common. */
export const Cell = Type.Object({
  agent: Type.String(),
  source: Type.String(),
  week: Type.String(),
  runs: Count,
  ...Usage.properties,
});
export type Cell = Static<typeof Cell>;

type Sums = Omit<Cell, Dimension | 'estimated'> & { estimated: boolean };
/** `tokens` is what a budget counts. */
export type Row = Partial<Pick<Cell, Dimension>> & Sums & { tokens: number };

/** One cell for each charge. A run is counted once, with its first. */
export function cellsOf(runs: readonly Run[], weekOf: (instant: number) => string): Cell[] {
  return runs.flatMap(({ agent, source, plansWeek, reviews, spend }) =>
    spend.map(({ at, ...usage }, index) => ({
      agent,
      source: kindOf({ plansWeek, reviews }).isOwnersWork ? source : kindOf({ plansWeek, reviews }).name,
      week: weekOf(toMs(at)),
      runs: index === 0 ? 1 : 0,
      ...usage,
    })),
  );
}

function sumsOf(cells: readonly (Cell | Row)[]): Sums {
  let runs = 0;
  for (const cell of cells) runs += cell.runs;
  return Object.assign({ runs }, sumUsage(cells), { estimated: cells.some(({ estimated }) => estimated) });
}

export function addUp<Item extends Cell | Row, By extends Dimension>(
  cells: readonly Item[],
  by: readonly By[],
): (Pick<Item, By> & Sums)[] {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const cell of cells) {
    const key = by.map((dimension) => cell[dimension]).join('\n');
    if (!groups.get(key)?.push(cell)) groups.set(key, [cell]);
  }
  return [...groups]
    .sort((a, b) => (a[0] < b[0] ? -1 : 1))
    .map(([, group]) => {
      const labels = {} as Pick<Item, By>;
      for (const dimension of by) labels[dimension] = group[0][dimension];
      return Object.assign(labels, sumsOf(group));
    });
}

export function breakdownOf(cells: readonly (Cell | Row)[], by: readonly Dimension[]): { rows: Row[]; total: Row } {
  // Spreading into a new object costs several times as much, and a large team has thousands of rows.
  const toRow = (sums: Sums): Row =>
    Object.assign(sums, { tokens: countedTokens(sums), costUsd: Number(sums.costUsd.toFixed(6)) });
  return { rows: addUp(cells, by).map(toRow), total: toRow(sumsOf(cells)) };
}
