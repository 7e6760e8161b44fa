import { type ReactNode, useContext, useMemo } from 'react';
import { useSearchParams } from 'react-router';
import type { TaskView } from '../api-types.ts';
import { useWeek } from '../data/queries.ts';
import { TimeZone, useNow } from '../time/clock.tsx';
import { datesOf, localTime } from '../time/local.ts';
import { Page } from '../ui/layout.tsx';
import { useMedia } from '../ui/media.ts';
import { Loaded } from '../ui/states.tsx';
import { Glyph, LOOKS, SOURCE_LOOKS } from '../ui/status.tsx';
import { Agenda } from './agenda.tsx';
import { Drafts } from './drafts.tsx';
import { place } from './placement.ts';
import { WeekBar } from './week-bar.tsx';
import { WeekGrid } from './week-grid.tsx';

const { interrupted: _, ...TASK_LOOKS } = LOOKS;
const LEGEND = Object.values({ ...TASK_LOOKS, ...SOURCE_LOOKS });
const isDraft = ({ draft }: TaskView): boolean => draft;

export function CalendarPage(): ReactNode {
  return (
    <Page title="Calendar" headless>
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
      {({ week, tasks }) => (
        <>
          <WeekBar week={week} />
          {tasks.some(isDraft) && <Drafts week={week} drafts={tasks.filter(isDraft)} />}
          <Week key={week} week={week} tasks={tasks} />
        </>
      )}
    </Loaded>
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
