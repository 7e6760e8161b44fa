import clsx from 'clsx';
import { type ReactNode, useContext } from 'react';
import type { Remembered } from '../api-types.ts';
import { useMemory } from '../data/queries.ts';
import { TimeZone, useNow } from '../time/clock.tsx';
import { formatDay, localTime } from '../time/local.ts';
import { Command } from '../ui/command.tsx';
import { FoldedList, Nothing } from '../ui/folded-list.tsx';
import { Body, Section } from '../ui/layout.tsx';
import { aweek } from '../ui/shell-words.ts';
import { Loaded } from '../ui/states.tsx';
import { JournalDay } from './journal.tsx';

export function Memory({ agent }: { agent: string }): ReactNode {
  const today = localTime(useNow(), useContext(TimeZone)).date;
  const shared = useMemory(undefined).data?.facts ?? [];
  return (
    <Loaded query={useMemory(agent)}>
      {({ facts, feedback, journal }) => (
        <Body>
          <div className="grid items-start gap-6 lg:grid-cols-[2fr_3fr]">
            <div className="flex min-w-0 flex-col gap-6">
              <Section title="Facts">
                <Notes notes={facts} today={today} none="It has saved no fact yet." />
                <Command>{aweek('memory', agent, '--add')}</Command>
              </Section>
              <Section title="Your feedback">
                <Notes
                  notes={feedback}
                  today={today}
                  none="A finished task's sheet has the command that gives feedback."
                />
              </Section>
              <Section title="Shared by the team">
                <Notes notes={shared} today={today} none="The team shares no fact yet." />
              </Section>
            </div>
            <Section title="Journal">
              {journal.length === 0 && <Nothing>Each run leaves its summary here.</Nothing>}
              {journal
                .toSorted((a, b) => b.date.localeCompare(a.date))
                .map(({ date, text }) => (
                  <div key={date} className="mb-2">
                    <h3 className="mb-1.5 text-faint text-xs">{formatDay(date, today)}</h3>
                    <JournalDay agent={agent} text={text} />
                  </div>
                ))}
            </Section>
          </div>
        </Body>
      )}
    </Loaded>
  );
}

type Note = Pick<Remembered['facts'][number], 'text' | 'date'> & { superseded?: boolean; title?: string };

/** Newest first. */
function Notes({ notes, today, none }: { notes: Note[]; today: string; none: string }): ReactNode {
  if (notes.length === 0) return <Nothing>{none}</Nothing>;
  const rows = [...notes.entries()].map(([line, { text, date, superseded, title }]) => (
    <li key={line} className="px-4 py-2.5">
      <p className={clsx('wrap-anywhere', superseded && 'text-faint line-through')}>{text}</p>
      <p className="text-faint text-xs">
        {[date && formatDay(date, today), title, superseded && 'superseded'].filter(Boolean).join(' · ')}
      </p>
    </li>
  ));
  return <FoldedList room={8}>{rows.reverse()}</FoldedList>;
}
