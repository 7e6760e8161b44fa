// Spend, added up by any of agent, model, source and week.
import { type Static, Type } from '@sinclair/typebox';
import { Count, OneOf } from './fields.ts';
import { toMs } from './instant.ts';
import type { Run } from './run.ts';
import { countedTokens, sumUsage, USAGE_AMOUNTS, Usage } from './usage.ts';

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
  return runs.flatMap(({ agent, source, plansWeek, spend }) =>
    spend.map(({ at, ...usage }, index) => ({
      agent,
      source: plansWeek ? 'planning' : source,
      week: weekOf(toMs(at)),
      runs: index === 0 ? 1 : 0,
      ...usage,
    })),
  );
}

const nothing = (): Sums => ({ runs: 0, ...sumUsage([]), estimated: false });

export function addUp<Item extends Cell | Row, By extends Dimension>(
  cells: readonly Item[],
  by: readonly By[],
): (Pick<Item, By> & Sums)[] {
  const groups = new Map<string, Pick<Item, By> & Sums>();
  for (const cell of cells) {
    const key = by.map((dimension) => cell[dimension]).join('\n');
    let group = groups.get(key);
    if (!group) {
      const labels = Object.fromEntries(by.map((dimension) => [dimension, cell[dimension]])) as Pick<Item, By>;
      group = { ...labels, ...nothing() };
      groups.set(key, group);
    }
    const sums: Sums = group;
    for (const amount of USAGE_AMOUNTS) sums[amount] += cell[amount];
    sums.runs += cell.runs;
    sums.estimated ||= cell.estimated === true;
  }
  return [...groups].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, group]) => group);
}

export function breakdownOf(cells: readonly (Cell | Row)[], by: readonly Dimension[]): { rows: Row[]; total: Row } {
  const toRow = (sums: Sums): Row => ({
    ...sums,
    tokens: countedTokens(sums),
    costUsd: Number(sums.costUsd.toFixed(6)),
  });
  return { rows: addUp(cells, by).map(toRow), total: toRow(addUp(cells, [])[0] ?? nothing()) };
}
