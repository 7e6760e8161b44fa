// Across, everything is placed in percent and down in pixels, so the chart fits any width and its text never stretches.
import type { CSSProperties, ReactNode } from 'react';
import type { Range } from '../../core/budget/forecast.ts';
import { formatDate, mondayOf } from '../time/local.ts';
import { sum, ticksUpTo, type Unit } from './amounts.ts';

export interface Column {
  week: string;
  parts: [name: string, amount: number][];
  /** On top of what is spent. */
  forecast?: Range;
}

export interface ChartProps {
  columns: Column[];
  current: string;
  limit: number;
  unit: Unit;
  hue(name: string): CSSProperties;
}

const TOP = 20;
const FLOOR = 220;
export const spentIn = ({ parts }: Column): number => sum(parts.map(([, amount]) => amount));

export const weekLabel = (week: string, current: string): string =>
  week === current ? 'This week' : formatDate(mondayOf(week), { month: 'short', day: 'numeric' });

export function WeekChart({ columns, current, limit, unit, hue }: ChartProps): ReactNode {
  const highest = Math.max(...columns.map((column) => spentIn(column) + (column.forecast?.high ?? 0)));
  // A limit far above the spend would flatten every bar.
  const limitShown = limit > 0 && limit <= highest * 3;
  const ticks = ticksUpTo(Math.max(highest, limitShown ? limit : 0));
  const y = (amount: number): number => FLOOR - (amount / (ticks.at(-1) ?? 1)) * (FLOOR - TOP);
  const x = (column: number, share: number): string => `${((column + share) / columns.length) * 100}%`;
  const width = x(0, 0.56);

  return (
    <div className="pl-10">
      <svg height={FLOOR + 24} className="w-full overflow-visible text-2xs">
        <title>{`${unit.label} by week`}</title>
        {ticks.map((tick) => (
          <g key={tick} transform={`translate(0 ${y(tick)})`}>
            <line x2="100%" className="stroke-line" />
            <text x={-8} dy="0.35em" textAnchor="end" className="fill-faint tabular-nums">
              {unit.format(tick).replace('.00', '')}
            </text>
          </g>
        ))}
        {columns.map((column, index) => {
          const { week, parts, forecast } = column;
          const spent = spentIn(column);
          return (
            <g key={week}>
              {parts.map(([name, amount], place) => {
                const top = sum(parts.slice(0, place + 1).map(([, each]) => each));
                return (
                  <rect
                    key={name}
                    x={x(index, 0.22)}
                    y={y(top)}
                    width={width}
                    height={FLOOR - y(amount)}
                    rx={2.5}
                    style={hue(name)}
                    className="hued fill-(--solid) stroke-card"
                  >
                    <title>{`${name}, ${week}: ${unit.format(amount)}`}</title>
                  </rect>
                );
              })}
              {forecast && (
                <g className="stroke-faint">
                  <title>{`Forecast for ${week}: ${unit.format(spent + forecast.low)} to ${unit.format(spent + forecast.high)}`}</title>
                  <rect
                    x={x(index, 0.23)}
                    y={y(spent + forecast.expected)}
                    width={x(0, 0.54)}
                    height={FLOOR - y(forecast.expected)}
                    rx={2.5}
                    strokeDasharray="3 2"
                    className="fill-muted"
                  />
                  <line
                    x1={x(index, 0.5)}
                    x2={x(index, 0.5)}
                    y1={y(spent + forecast.low)}
                    y2={y(spent + forecast.high)}
                    strokeWidth={1.5}
                  />
                </g>
              )}
              {(spent > 0 || forecast) && (
                <text
                  x={x(index, 0.5)}
                  y={y(spent + (forecast?.high ?? 0)) - 6}
                  textAnchor="middle"
                  className="fill-soft font-medium"
                >
                  {forecast ? `≈ ${unit.format(spent + forecast.expected)}` : unit.format(spent)}
                </text>
              )}
              <text
                x={x(index, 0.5)}
                y={FLOOR + 18}
                textAnchor="middle"
                className={week === current ? 'fill-ink font-semibold' : 'fill-faint'}
              >
                {weekLabel(week, current)}
              </text>
            </g>
          );
        })}
        {limit > 0 && (
          <g transform={`translate(0 ${limitShown ? y(limit) : TOP})`}>
            {limitShown && <line x2="100%" strokeDasharray="5 4" className="stroke-bad" />}
            <text y={-6} className="fill-bad font-medium">
              {`Limit ${unit.format(limit)}${limitShown ? '' : ', far above'}`}
            </text>
          </g>
        )}
      </svg>
    </div>
  );
}
