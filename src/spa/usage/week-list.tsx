// The weekly chart on a phone, where a column is too narrow for its figure: a row for each week, newest first.
import clsx from 'clsx';
import type { ReactNode } from 'react';
import { type ChartProps, spentIn, weekLabel } from './week-chart.tsx';

export function WeekList({ columns, current, limit, unit, hue }: ChartProps): ReactNode {
  const scale = Math.max(...columns.map((column) => spentIn(column) + (column.forecast?.expected ?? 0))) || 1;
  const width = (amount: number): string => `${(amount / scale) * 100}%`;
  return (
    <>
      <ul aria-label="Weeks" className="grid grid-cols-[auto_minmax(0,1fr)_auto] gap-x-3 gap-y-2 text-xs">
        {columns.toReversed().map((column) => {
          const { week, parts, forecast } = column;
          const spent = spentIn(column);
          if (week > current && !forecast) return null;
          return (
            <li key={week} className="col-span-full grid grid-cols-subgrid items-center">
              <span className={clsx(week === current ? 'font-semibold' : 'text-faint')}>
                {weekLabel(week, current)}
              </span>{' '}
              <span className="flex h-3 gap-px">
                {parts.map(([name, amount]) => (
                  <span
                    key={name}
                    style={{ ...hue(name), width: width(amount) }}
                    className="hued rounded-xs bg-(--solid)"
                  />
                ))}
                {forecast && (
                  <span
                    style={{ width: width(forecast.expected) }}
                    className="rounded-xs border border-faint border-dashed bg-muted"
                  />
                )}
              </span>
              <span className="text-right tabular-nums">
                {week <= current && unit.format(spent)}{' '}
                {forecast && <span className="block text-faint">≈ {unit.format(spent + forecast.expected)}</span>}
              </span>
            </li>
          );
        })}
      </ul>
      {limit > 0 && <p className="mt-3 text-center text-faint text-xs">Limit {unit.format(limit)} a week</p>}
    </>
  );
}
