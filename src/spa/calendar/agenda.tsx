// The calendar on a phone: a strip of days, and one day's tasks as a list.
import clsx from 'clsx';
import { Fragment, type ReactNode, useContext, useRef, useState } from 'react';
import { useNavigate, useSearchParams } from 'react-router';
import { plural } from '../../core/text/text.ts';
import { TimeZone } from '../time/clock.tsx';
import { formatDate, type LocalTime, localTime } from '../time/local.ts';
import { useHue } from '../ui/agent-mark.tsx';
import { useFocusOnMore } from '../ui/focus-on-more.ts';
import { Scroller, Section } from '../ui/layout.tsx';
import { DayOff, hasNotes, Notes, type WeekNotes } from './notes.tsx';
import { HOURS, mostTelling, type Placement, timeOf } from './placement.ts';
import { TaskCard, TaskStack } from './task-card.tsx';
import { useAddressAt } from './week-bar.tsx';

interface AgendaProps {
  week: string;
  placement: Placement;
  notes: WeekNotes;
  now: LocalTime;
}

export function Agenda({ week, placement: { days, untimed, at }, notes, now }: AgendaProps): ReactNode {
  const timeZone = useContext(TimeZone);
  const hue = useHue();
  const dates = [...days.keys()];
  const navigate = useNavigate();
  const addressAt = useAddressAt();
  const named = useSearchParams()[0].get('day') ?? '';
  const chosen =
    [named, now.date].find((date) => days.has(date)) ?? dates.find((date) => days.get(date)?.length) ?? dates[0] ?? '';
  const [unfolded, setUnfolded] = useState(false);
  const list = useRef<HTMLOListElement>(null);
  const focusOn = useFocusOnMore(() => list.current?.querySelectorAll('a'), unfolded);
  const all = days.get(chosen) ?? [];
  const shown = unfolded ? all : HOURS.flatMap((hour) => mostTelling(at(chosen, hour), all.length));
  const tasks = shown.map((task) => ({ task, clock: localTime(timeOf(task) ?? 0, timeZone).clock }));
  function unfold(): void {
    focusOn(all.findIndex((task) => !shown.includes(task)));
    setUnfolded(true);
  }
  const past = chosen === now.date ? tasks.filter(({ clock }) => clock <= now.clock).length : -1;
  const nowLine = (
    <li aria-label={`Now, ${now.clock}`} className="flex items-center font-semibold text-accent text-xs tabular-nums">
      <span className="w-11">{now.clock}</span>
      <span className="size-2 rounded-full bg-accent" />
      <span className="h-0.5 flex-1 bg-accent" />
    </li>
  );

  return (
    <>
      <div className="grid shrink-0 grid-cols-7 border-b px-2 py-1.5">
        {[...days].map(([date, ofDay]) => (
          <button
            key={date}
            type="button"
            aria-pressed={date === chosen}
            onClick={() => date !== chosen && navigate(addressAt({ week, day: date }))}
            className="flex flex-col items-center gap-1 rounded-lg py-1"
          >
            <span className="text-2xs text-faint">{formatDate(date, { weekday: 'short' })}</span>{' '}
            <span
              className={clsx(
                'flex size-8 items-center justify-center rounded-full font-semibold text-base',
                date === chosen ? 'bg-accent text-on-accent' : date === now.date && 'text-accent ring ring-accent',
              )}
            >
              {Number(date.slice(8))}
            </span>
            <span className="sr-only">, {plural(ofDay.length, 'task')}</span>
            <span className="flex h-1 gap-0.5">
              {[...new Set(ofDay.map(({ agent }) => agent))].slice(0, 5).map((agent) => (
                <span key={agent} style={hue(agent)} className="hued size-1 rounded-full bg-(--solid)" />
              ))}
            </span>
          </button>
        ))}
      </div>
      <Scroller label="Agenda" className="flex min-h-64 flex-1 flex-col gap-6 p-4">
        <Section title={formatDate(chosen, { weekday: 'long', month: 'long', day: 'numeric' })}>
          <DayOff date={chosen} timeOff={notes.timeOff} />
          {tasks.length === 0 && <p className="text-faint">No task has a time on this day.</p>}
          <ol ref={list} className="flex flex-col gap-1.5">
            {tasks.map(({ task, clock }, index) => (
              <Fragment key={task.id}>
                {index === past && nowLine}
                <li className="grid grid-cols-[3rem_minmax(0,1fr)]">
                  <span className="pt-3 text-faint text-xs tabular-nums">{clock}</span>
                  <TaskCard task={task} roomy />
                </li>
              </Fragment>
            ))}
            {past === tasks.length && nowLine}
          </ol>
          {shown.length < all.length && (
            <button type="button" onClick={unfold} className="button">
              Show {plural(all.length - shown.length, 'more occurrence')} of routines
            </button>
          )}
        </Section>
        {untimed.length > 0 && (
          <Section title="Any time this week">
            <div className="flex flex-col gap-1.5">
              <TaskStack tasks={untimed} room={5} roomy />
            </div>
          </Section>
        )}
        {hasNotes(notes) && (
          <Section title="About this week">
            <Notes {...notes} />
          </Section>
        )}
      </Scroller>
    </>
  );
}
