import { ChevronLeft, ChevronRight, CircleDashed, CornerDownRight, Repeat } from 'lucide-react';
import { type ReactNode, useContext, useMemo } from 'react';
import { Link, useSearchParams } from 'react-router';
import { plural } from '../../core/text.ts';
import type { TaskView } from '../api-types.ts';
import { useTeam, useWeek } from '../data/queries.ts';
import { TimeZone, useNow } from '../time/clock.tsx';
import { datesOf, formatWeek, localTime, shiftWeek } from '../time/local.ts';
import { Command } from '../ui/command.tsx';
import { Page, Scroller } from '../ui/layout.tsx';
import { useMedia } from '../ui/media.ts';
import { aweek } from '../ui/shell-words.ts';
import { BrokenFiles, Loaded } from '../ui/states.tsx';
import { Glyph, LOOKS, type Look } from '../ui/status.tsx';
import { Agenda } from './agenda.tsx';
import { place } from './placement.ts';
import { WeekGrid } from './week-grid.tsx';

const { interrupted: _, ...TASK_LOOKS } = LOOKS;
const LEGEND: Look[] = [
  ...Object.values(TASK_LOOKS),
  { label: 'Routine', icon: Repeat, tone: 'plain' },
  { label: 'Handed on', icon: CornerDownRight, tone: 'plain' },
];

export function CalendarPage(): ReactNode {
  return (
    <Page title="Calendar">
      <Calendar />
    </Page>
  );
}

/** The week that the address names, for one agent or the team. */
export function Calendar({ agent }: { agent?: string }): ReactNode {
  const [params] = useSearchParams();
  const query = useWeek({ agent, week: params.get('week') ?? undefined });
  return (
    <Loaded query={query}>
      {({ week, tasks, issues }) => (
        <>
          <Toolbar week={week} />
          {issues.length > 0 && (
            <Scroller label="Broken files" className="flex max-h-40 shrink-0 flex-col gap-2 border-b p-3">
              <BrokenFiles issues={issues} />
            </Scroller>
          )}
          <Drafts week={week} drafts={tasks.filter(({ draft }) => draft)} />
          <Week key={week} week={week} tasks={tasks} />
        </>
      )}
    </Loaded>
  );
}

function Toolbar({ week }: { week: string }): ReactNode {
  const current = useTeam().data?.week;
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
        <Link to="?" aria-current={week === current ? 'date' : undefined} className="button">
          Today
        </Link>
        <Link to={`?week=${shiftWeek(week, 1)}`} aria-label="Next week" className="button w-8 px-0">
          <ChevronRight size={16} />
        </Link>
      </nav>
    </div>
  );
}

function Drafts({ week, drafts }: { week: string; drafts: TaskView[] }): ReactNode {
  if (drafts.length === 0) return null;
  return (
    <Scroller
      label="Drafts"
      className="flex max-h-28 shrink-0 flex-wrap items-center gap-2 border-b bg-accent/4 px-4 py-2 md:px-6"
    >
      <p className="mr-auto flex items-center gap-2 text-soft">
        <CircleDashed size={14} className="text-accent" />
        {plural(drafts.length, 'draft task')} will run only once approved.
      </p>
      {[...new Set(drafts.map(({ agent }) => agent))].map((agent) => (
        <Command key={agent} className="bg-card!">
          {aweek('plan', 'approve', agent, '--week', week)}
        </Command>
      ))}
    </Scroller>
  );
}

function Week({ week, tasks }: { week: string; tasks: TaskView[] }): ReactNode {
  const timeZone = useContext(TimeZone);
  const now = localTime(useNow(), timeZone);
  const placement = useMemo(() => place(tasks, datesOf(week), timeZone), [tasks, week, timeZone]);
  if (!useMedia('(min-width: 64rem)')) return <Agenda placement={placement} now={now} />;
  return (
    <>
      <WeekGrid placement={placement} now={now} />
      <ul aria-label="Legend" className="flex shrink-0 flex-wrap gap-x-4 border-t px-6 py-2 text-2xs text-faint">
        {LEGEND.map((look) => (
          <li key={look.label} className="flex items-center gap-1.5">
            <Glyph look={look} size={12} className="animate-none!" />
            {look.label}
          </li>
        ))}
      </ul>
    </>
  );
}
