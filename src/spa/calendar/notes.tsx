// What shapes a week besides its tasks: time off, working hours, routines that have stopped, and pipelines.

import { CirclePause, Clock, type LucideIcon, Plane, Workflow } from 'lucide-react';
import { Fragment, type ReactNode, useContext } from 'react';
import type { CalendarWeek, TimeOff } from '../api-types.ts';
import { TimeZone, When } from '../time/clock.tsx';
import { Command } from '../ui/command.tsx';
import { Sentence } from '../ui/sentence.tsx';
import { describeParts, partsOn } from './time-off.ts';

const ICONS: Record<TimeOff['kind'], LucideIcon> = { away: Plane, pause: CirclePause, hours: Clock };

export type WeekNotes = Pick<CalendarWeek, 'timeOff' | 'stoppedRoutines' | 'pipelines'>;

export const hasNotes = ({ timeOff, stoppedRoutines, pipelines }: WeekNotes): boolean =>
  timeOff.length + stoppedRoutines.length + pipelines.length > 0;

function Note(props: { icon: LucideIcon; warns?: boolean; command?: string; children: ReactNode }): ReactNode {
  return (
    <li className="flex flex-wrap items-center gap-x-4 gap-y-1.5 text-soft">
      <div className="flex min-w-0 grow basis-64 gap-2.5">
        <props.icon size={14} className={`mt-0.75 ${props.warns ? 'text-warn' : 'text-faint'}`} />
        <p className="wrap-anywhere min-w-0">{props.children}</p>
      </div>
      {props.command && <Command>{props.command}</Command>}
    </li>
  );
}

/** A pipeline's stages in their order, each with its agent. */
export function Stages({ stages }: { stages: CalendarWeek['pipelines'][number] }): ReactNode {
  return stages.map(({ id, title, agent }, index) => (
    <Fragment key={id}>
      {index > 0 && ' → '}
      <span className="font-medium">{title}</span> <span className="text-faint">({agent})</span>
    </Fragment>
  ));
}

function TimeOffWords({ kind, agents, hours, until, mend }: TimeOff): ReactNode {
  if (kind === 'hours') return `Working hours of ${agents.join(', ')}: ${hours}`;
  const lasts = mend !== undefined;
  return (
    <>
      {kind === 'away' ? `You ${lasts ? 'are' : 'were'} away` : `${agents[0]} ${lasts ? 'is' : 'was'} paused`}
      {until && (
        <>
          {' '}
          until: <When at={until} />
        </>
      )}
    </>
  );
}

export function Notes({ timeOff, stoppedRoutines, pipelines }: WeekNotes): ReactNode {
  return (
    <ul className="flex flex-col gap-3 lg:gap-1.5">
      {stoppedRoutines.map(({ id, agent, title, paused, reason = '', mend }) => (
        <Note key={id} icon={CirclePause} warns command={mend}>
          <span className="font-medium text-ink">
            The routine “{title}” of {agent} {paused ? 'is paused' : 'gets no rounds'}.
          </span>{' '}
          <span className="line-clamp-2 text-xs">
            <Sentence>{reason}</Sentence>
          </span>
        </Note>
      ))}
      {timeOff.map((each) => (
        <Note key={each.kind + each.agents} icon={ICONS[each.kind]} warns={!!each.mend} command={each.mend}>
          <TimeOffWords {...each} />
        </Note>
      ))}
      {pipelines.map((stages) => (
        <Note key={stages[0]?.id} icon={Workflow}>
          Pipeline: <Stages stages={stages} />
        </Note>
      ))}
    </ul>
  );
}

/** One day's time off in words, for where there is no grid to shade. */
export function DayOff({ date, timeOff }: { date: string; timeOff: TimeOff[] }): ReactNode {
  const timeZone = useContext(TimeZone);
  const notes = timeOff.flatMap((each) => {
    const parts = partsOn(date, each, timeZone);
    const who = each.agents.join(', ');
    const what = { away: 'You are away', pause: `${who} is paused`, hours: `Off hours of ${who}:` };
    if (parts.length === 0) return [];
    return (
      <Note key={each.kind + who} icon={ICONS[each.kind]}>
        {what[each.kind]} {describeParts(parts)}
      </Note>
    );
  });
  return (
    notes.length > 0 && (
      <ul aria-label="Time off" className="flex flex-col gap-1 rounded-lg bg-muted px-3 py-2 text-xs leading-5">
        {notes}
      </ul>
    )
  );
}
