import type { Cost } from './measure.ts';

/** One line of the report. */
export interface Figure {
  work: string;
  measured: string;
  /** Absent on a figure that is only for information. */
  target?: [text: string, met: boolean];
  /** Shown as a ratio to `node`, the cost of `node -e 0` at about the same time. */
  cost?: Partial<Cost>;
  node?: Cost;
}

/** Measures in projects that it makes under `root`. It rejects when the work itself went wrong. */
export type Row = (root: string) => Promise<Figure[]>;

export const inMs = (ms: number): string => `${ms.toFixed(ms < 20 ? 1 : 0)} ms`;

export function againstNode(work: string, cost: Cost, node: Cost, times: number): Figure {
  return { work, measured: inMs(cost.ms), cost, node, target: [`${times}x`, cost.ms <= times * node.ms] };
}

export function cellsOf({ work, measured, target, cost = {}, node }: Figure): string[] {
  const { ms, cpuMs, peakMib } = cost;
  return [
    work,
    measured,
    ms && node ? `${(ms / node.ms).toFixed(ms < node.ms ? 2 : 1)}x` : '',
    cpuMs && node ? `${inMs(cpuMs)}, ${(cpuMs / node.cpuMs).toFixed(1)}x` : '',
    peakMib ? `${peakMib.toFixed(0)} MiB` : '',
    target?.[0] ?? '',
    target ? (target[1] ? 'met' : 'MISSED') : '',
  ];
}

export const HEADINGS = ['Work', 'Measured', 'To node', 'CPU', 'Peak', 'Target', ''];
