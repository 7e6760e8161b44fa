import type { CSSProperties, ReactNode } from 'react';
import type { Range } from '../../core/budget/forecast.ts';

interface MeterProps {
  amount: number;
  /** The amount at the bar's far end. */
  scale: number;
  forecast?: Range;
  limit?: number;
  hue: CSSProperties;
}

/** One bar: what is spent, paler what is forecast, and a mark at the limit. Its row gives the figures in words. */
export function Meter({ amount, scale, forecast, limit, hue }: MeterProps): ReactNode {
  const at = (value: number): string => `${(value / (scale || 1)) * 100}%`;
  const bar = { y: 3, height: 8, rx: 4 };
  return (
    <svg aria-hidden="true" height={14} style={hue} className="hued w-full overflow-visible">
      <rect {...bar} width="100%" className="fill-muted" />
      {forecast && <rect {...bar} width={at(amount + forecast.high)} className="fill-(--solid) opacity-20" />}
      {forecast && <rect {...bar} width={at(amount + forecast.expected)} className="fill-(--solid) opacity-30" />}
      <rect {...bar} width={at(amount)} className="fill-(--solid)" />
      {!!limit && <line x1={at(limit)} x2={at(limit)} y2={14} strokeWidth={2} className="stroke-bad" />}
    </svg>
  );
}
