import { ChevronLeft, ChevronRight } from 'lucide-react';
import { type ReactNode, useContext } from 'react';
import { Link } from 'react-router';
import { TimeZone } from '../time/clock.tsx';
import { formatWeek, shiftWeek } from '../time/local.ts';

/** Names the week, and moves between weeks through the address. */
export function WeekBar({ week }: { week: string }): ReactNode {
  return (
    <div className="flex h-12 shrink-0 items-center gap-3 border-b px-4 md:px-6">
      <h2 className="whitespace-nowrap font-semibold text-base">{formatWeek(week)}</h2>
      <p className="truncate text-faint text-xs max-sm:hidden">
        Week {Number(week.slice(6))} · {useContext(TimeZone)}
      </p>
      <nav aria-label="Weeks" className="ml-auto flex gap-1">
        <Link to={`?week=${shiftWeek(week, -1)}`} aria-label="Previous week" className="button w-8 px-0">
          <ChevronLeft size={16} />
        </Link>
        <Link to="?" className="button">
          Today
        </Link>
        <Link to={`?week=${shiftWeek(week, 1)}`} aria-label="Next week" className="button w-8 px-0">
          <ChevronRight size={16} />
        </Link>
      </nav>
    </div>
  );
}
