import { type ReactNode, useContext, useMemo } from 'react';
import { useSearchParams } from 'react-router';
import type { CalendarWeek, TaskView } from '../api-types.ts';
import { useTeam, useWeek } from '../data/queries.ts';
import { TimeZone, useNow } from '../time/clock.tsx';
import { datesOf, localTime } from '../time/local.ts';
import { Page, Scroller } from '../ui/layout.tsx';
import { useMedia } from '../ui/media.ts';
import { Glyph, LOOKS, SOURCE_LOOKS } from '../ui/status.tsx';
import { Agenda } from './agenda.tsx';
import { Drafts } from './drafts.tsx';
import { hasNotes, Notes } from './notes.tsx';
import { place } from './placement.ts';
import { Pipelines } from './task-card.tsx';
import { allOffOn } from './time-off.ts';
import { LoadedWeek, WeekBar } from './week-bar.tsx';
import { HATCHED, WeekGrid } from './week-grid.tsx';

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
    <LoadedWeek query={query}>
      {(shown) => (
        <Pipelines value={shown.pipelines}>
          <WeekBar week={shown.week} />
          {shown.tasks.some(isDraft) && <Drafts week={shown.week} drafts={shown.tasks.filter(isDraft)} />}
          <Week key={shown.week} agent={agent} {...shown} />
        </Pipelines>
      )}
    </LoadedWeek>
  );
}

function Week({ agent, week, tasks, carried, ...notes }: CalendarWeek & { agent?: string }): ReactNode {
  const { timeOff } = notes;
  const timeZone = useContext(TimeZone);
  const team = useTeam().data?.agents;
  const now = localTime(useNow(), timeZone);
  const placement = useMemo(
    () => place([...tasks, ...carried], datesOf(week), timeZone),
    [tasks, carried, week, timeZone],
  );
  const off = useMemo(() => {
    const agents = agent ? [agent] : (team ?? []).map(({ slug }) => slug);
    return new Map(datesOf(week).map((date) => [date, allOffOn(date, timeOff, agents, timeZone)]));
  }, [agent, team, week, timeOff, timeZone]);
  if (!useMedia('(min-width: 64rem)')) return <Agenda week={week} placement={placement} notes={notes} now={now} />;
  return (
    <>
      {hasNotes(notes) && (
        <Scroller label="About this week" className="max-h-40 shrink-0 border-b px-6 py-2">
          <Notes {...notes} />
        </Scroller>
      )}
      <WeekGrid placement={placement} off={off} now={now} />
      <ul aria-label="Legend" className="flex shrink-0 flex-wrap gap-x-4 border-t px-6 py-2 text-2xs text-faint">
        {LEGEND.map((look) => (
          <li key={look.label} className="flex items-center gap-1.5">
            <Glyph look={look} size={12} className="animate-none!" />
            {look.label}
          </li>
        ))}
        {timeOff.length > 0 && (
          <li className="flex items-center gap-1.5">
            <span className={`size-3 rounded-xs border border-line-strong ${HATCHED}`} />
            Time off
          </li>
        )}
      </ul>
    </>
  );
}
