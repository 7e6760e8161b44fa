import type { UseQueryResult } from '@tanstack/react-query';
import { CalendarOff, ChevronLeft, ChevronRight } from 'lucide-react';
import { type ReactNode, useContext } from 'react';
import { Link, useSearchParams } from 'react-router';
import { AweekError } from '../../core/errors.ts';
import { TimeZone } from '../time/clock.tsx';
import { formatWeek, shiftWeek } from '../time/local.ts';
import { queryWith } from '../ui/query.ts';
import { Empty, Loaded } from '../ui/states.tsx';

/** The page's address at another place in time. With none, that is today. */
export function useAddressAt(): (place?: { week: string; day?: string }) => string {
  const [params] = useSearchParams();
  return (place) => queryWith(params, { week: place?.week, day: place?.day });
}

/** Names the week, and moves between weeks through the address. */
export function WeekBar({ week }: { week: string }): ReactNode {
  const addressAt = useAddressAt();
  return (
    <div className="flex min-h-12 shrink-0 items-center gap-3 border-b px-4 py-1 md:px-6">
      <div className="flex min-w-0 flex-col gap-x-3 sm:flex-row sm:items-baseline">
        <h2 className="font-semibold sm:text-base">{formatWeek(week)}</h2>
        <p className="text-faint text-xs">
          Week {Number(week.slice(6))} · {useContext(TimeZone)}
        </p>
      </div>
      <nav aria-label="Weeks" className="ml-auto flex shrink-0 gap-1">
        <Link to={addressAt({ week: shiftWeek(week, -1) })} aria-label="Previous week" className="button w-8 px-0">
          <ChevronLeft size={16} />
        </Link>
        <Link to={addressAt()} className="button">
          Today
        </Link>
        <Link to={addressAt({ week: shiftWeek(week, 1) })} aria-label="Next week" className="button w-8 px-0">
          <ChevronRight size={16} />
        </Link>
      </nav>
    </div>
  );
}

/** `Loaded` for an answer about the week in the address. Whatever is wrong with that week, there is a way back. */
export function LoadedWeek<T>(props: { query: UseQueryResult<T>; children: (data: T) => ReactNode }): ReactNode {
  const week = useSearchParams()[0].get('week');
  const addressAt = useAddressAt();
  const { error } = props.query;
  if (week === null || !(error instanceof AweekError)) return <Loaded {...props} />;
  return (
    <div role="alert" className="flex flex-1">
      <Empty icon={CalendarOff} title={error.code === 'EINVALID_INPUT' ? 'There is no such week' : error.message}>
        {error.code === 'EINVALID_INPUT' ? 'A week is last, this, next, or one such as 2026-W52.' : error.hint}
        <Link to={addressAt()} className="button mx-auto mt-4 flex w-fit">
          Go to this week
        </Link>
      </Empty>
    </div>
  );
}
