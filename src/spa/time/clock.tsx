import { createContext, type ReactNode, useContext, useEffect, useState } from 'react';
import { MINUTE, SECOND, toMs } from '../../core/time/instant.ts';
import { formatElapsed, formatWhen, localTime } from './local.ts';

/** The project's zone. The browser's own is never used. */
export const TimeZone = createContext('UTC');

export function useNow(every = MINUTE / 4): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), every);
    return () => clearInterval(timer);
  }, [every]);
  return now;
}

/** The date in the project's zone. */
export const useToday = (): string => localTime(useNow(), useContext(TimeZone)).date;

export function When({ at }: { at: string }): ReactNode {
  return (
    <time dateTime={at} className="whitespace-nowrap">
      {formatWhen(at, useNow(), useContext(TimeZone))}
    </time>
  );
}

/** How long a run took. It counts up while the run goes on. */
export function Elapsed({ startedAt, endedAt }: { startedAt: string; endedAt?: string }): ReactNode {
  return endedAt ? formatElapsed(toMs(endedAt) - toMs(startedAt)) : <Stopwatch since={toMs(startedAt)} />;
}

function Stopwatch({ since }: { since: number }): ReactNode {
  return <span className="tabular-nums">{formatElapsed(useNow(SECOND) - since)}</span>;
}

/** `09:30` */
export function Clock({ at }: { at: string }): ReactNode {
  return (
    <time dateTime={at} className="tabular-nums">
      {localTime(at, useContext(TimeZone)).clock}
    </time>
  );
}
