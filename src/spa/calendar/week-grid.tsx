// A task has a start but no length, so an hour's row grows to hold its tasks and an empty hour stays low.
import clsx from 'clsx';
import { type ReactNode, useLayoutEffect, useRef } from 'react';
import { formatDate, type LocalTime } from '../time/local.ts';
import { Scroller } from '../ui/layout.tsx';
import { HOURS, type Placement } from './placement.ts';
import { TaskStack } from './task-card.tsx';
import { type DayPart, describeParts } from './time-off.ts';

const COLUMNS = 'grid grid-cols-[3.75rem_repeat(7,minmax(0,1fr))]';
const DAWN = 6;
const WORKDAY = { start: 8, end: 19 };

export const HATCHED = 'bg-[repeating-linear-gradient(135deg,var(--color-line)_0_1px,transparent_1px_6px)]';

interface GridProps {
  placement: Placement;
  /** For each date, the parts in which no scheduled work starts. */
  off: Map<string, DayPart[]>;
  now: LocalTime;
}

export function WeekGrid({ placement, off, now }: GridProps): ReactNode {
  const dates = [...placement.days.keys()];
  const scroller = useRef<HTMLElement>(null);
  const opening = useRef(openingHour(placement));
  const thisWeek = dates.includes(now.date);
  useLayoutEffect(() => {
    const row = scroller.current?.querySelector<HTMLElement>(`[data-hour="${opening.current}"]`);
    if (scroller.current && row) scroller.current.scrollTop = row.offsetTop - 14;
  }, []);

  return (
    <div className="flex min-h-80 flex-1 flex-col">
      <div className={clsx(COLUMNS, 'shrink-0 overflow-hidden border-b [scrollbar-gutter:stable]')}>
        <span />
        {dates.map((date) => (
          <DayHeading key={date} date={date} today={date === now.date} off={off.get(date)} />
        ))}
      </div>
      {placement.untimed.length > 0 && (
        <Scroller
          label="Any time"
          className={clsx(COLUMNS, 'max-h-44 shrink-0 border-line-strong border-b [scrollbar-gutter:stable]')}
        >
          <span className="pt-2 pr-2 text-right text-2xs text-faint">Any time</span>
          <div className="col-span-7 grid grid-cols-[repeat(auto-fill,minmax(15rem,1fr))] gap-1 border-l p-1">
            <TaskStack tasks={placement.untimed} room={7} />
          </div>
        </Scroller>
      )}
      <Scroller ref={scroller} label="Hours" className="flex-1 [scrollbar-gutter:stable]">
        {HOURS.map((hour) => (
          <div
            key={hour}
            data-hour={hour}
            className={clsx(COLUMNS, 'relative', hour >= WORKDAY.start && hour < WORKDAY.end ? 'min-h-13' : 'min-h-7')}
          >
            <span
              className={clsx(
                'pr-2 text-right text-2xs text-faint tabular-nums',
                hour > 0 && '-mt-2',
                thisWeek && Math.abs(now.hour + now.minute / 60 - hour) < 0.35 && 'invisible',
              )}
            >
              {String(hour).padStart(2, '0')}:00
            </span>
            {thisWeek && hour === now.hour && <NowLine now={now} day={dates.indexOf(now.date)} />}
            {dates.map((date, day) => (
              <div
                key={date}
                data-date={date}
                className={clsx(
                  'relative flex flex-col gap-0.5 border-b border-l p-0.75',
                  date === now.date ? 'bg-accent/3' : day > 4 && 'bg-muted/45',
                )}
              >
                <OffShade parts={off.get(date)} hour={hour} />
                {placement.at(date, hour).length > 0 && (
                  <span className="sr-only">{formatDate(date, { weekday: 'long' })}</span>
                )}
                <TaskStack tasks={placement.at(date, hour)} room={3} />
              </div>
            ))}
          </div>
        ))}
      </Scroller>
    </div>
  );
}

/** The first hour with a task. A routine that runs through the night does not open the calendar on the small hours. */
function openingHour({ days, at }: Placement): number {
  const opens = (hour: number): boolean =>
    [...days.keys()].some((date) => at(date, hour).some(({ routineId }) => hour >= DAWN || !routineId));
  return HOURS.find(opens) ?? WORKDAY.start;
}

function OffShade({ parts = [], hour }: { parts?: DayPart[]; hour: number }): ReactNode {
  const share = (minutes: number): number => Math.min(1, Math.max(0, minutes / 60 - hour)) * 100;
  return parts
    .filter(({ from, until }) => share(from) < share(until))
    .map(({ from, until }) => (
      <span
        key={from}
        data-off
        style={{ top: `${share(from)}%`, bottom: `${100 - share(until)}%` }}
        className={clsx('pointer-events-none absolute inset-x-0', HATCHED)}
      />
    ));
}

function DayHeading({ date, today, off = [] }: { date: string; today: boolean; off?: DayPart[] }): ReactNode {
  return (
    <div aria-current={today ? 'date' : undefined} className="relative flex h-10 items-center justify-center gap-1.5">
      <span className={today ? 'font-medium' : 'text-faint'}>{formatDate(date, { weekday: 'short' })}</span>
      <span
        className={clsx(
          'font-semibold',
          today && 'min-w-6 rounded-md bg-accent px-1 py-0.5 text-center text-on-accent',
        )}
      >
        {Number(date.slice(8))}
      </span>
      {off.length > 0 && <span className="sr-only">, time off {describeParts(off)}</span>}
    </div>
  );
}

function NowLine({ now, day }: { now: LocalTime; day: number }): ReactNode {
  return (
    <div
      role="img"
      aria-label={`Now, ${now.clock}`}
      style={{ top: `${(now.minute / 60) * 100}%` }}
      className={clsx(COLUMNS, 'pointer-events-none absolute inset-x-0 -translate-y-1/2 items-center')}
    >
      <span className="mr-1 justify-self-end rounded bg-accent px-1 font-semibold text-2xs text-on-accent tabular-nums ring-4 ring-page">
        {now.clock}
      </span>
      <span className="col-span-7 col-start-2 row-start-1 h-px bg-accent/30" />
      <span style={{ gridColumn: day + 2 }} className="row-start-1 flex h-0.5 items-center bg-accent">
        <span className="-ml-1 size-2 rounded-full bg-accent" />
      </span>
    </div>
  );
}
