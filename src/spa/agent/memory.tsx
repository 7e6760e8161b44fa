import clsx from 'clsx';
import type { ReactNode } from 'react';
import { useSearchParams } from 'react-router';
import type { Remembered } from '../api-types.ts';
import { useMemory } from '../data/queries.ts';
import { hitIn, roomFor } from '../search/hit.ts';
import { useToday } from '../time/clock.tsx';
import { formatDay } from '../time/local.ts';
import { Command } from '../ui/command.tsx';
import { FoldedList } from '../ui/folded-list.tsx';
import { Found, Marked } from '../ui/found.tsx';
import { Body, Section } from '../ui/layout.tsx';
import { Pager } from '../ui/pager.tsx';
import { aweek } from '../ui/shell-words.ts';
import { Loaded, Nothing } from '../ui/states.tsx';
import { JournalDay } from './journal.tsx';

/** What an empty list says, unless its file is the reason. */
function whyEmpty({ issues = [] }: Remembered, file: string, none: string): string {
  return issues.some((issue) => issue.file.includes(`/memory/${file}`)) ? 'The file cannot be read.' : none;
}

export function Memory({ agent }: { agent: string }): ReactNode {
  const [params] = useSearchParams();
  const until = /^\d{4}-\d\d-\d\d$/.exec(params.get('until') ?? '')?.[0];
  const ownQuery = useMemory({ agent, until });
  // Both are awaited, so that nothing moves after a search's hit has been scrolled to.
  return (
    <Loaded query={useMemory({})}>
      {(team) => (
        <Loaded query={ownQuery}>
          {(own) => (
            <Body>
              <div className="grid items-start gap-6 lg:grid-cols-[2fr_3fr]">
                <NoteLists agent={agent} own={own} team={team} />
                <Journal agent={agent} memory={own} />
              </div>
            </Body>
          )}
        </Loaded>
      )}
    </Loaded>
  );
}

function NoteLists({ agent, own, team }: { agent: string; own: Remembered; team: Remembered }): ReactNode {
  const noFeedback = "A finished task's sheet has the command that gives feedback.";
  const archives = [
    ['Superseded facts', 'superseded', own.archived],
    ["The team's superseded facts", 'team-superseded', team.archived],
  ] as const;
  return (
    <div className="flex min-w-0 flex-col gap-6">
      <Section title="Facts">
        <Notes list="facts" notes={own.facts} none={whyEmpty(own, 'facts.md', 'It has saved no fact yet.')} />
        <Command>{aweek('memory', agent, '--add')}</Command>
      </Section>
      <Section title="Your feedback">
        <Notes list="feedback" notes={own.feedback} none={whyEmpty(own, 'feedback.md', noFeedback)} />
      </Section>
      <Section title="Shared by the team">
        <Notes list="team-facts" notes={team.facts} none={whyEmpty(team, 'facts.md', 'The team shares no fact yet.')} />
      </Section>
      {archives.map(
        ([title, list, notes = []]) =>
          notes.length > 0 && (
            <Section key={list} title={title}>
              <Notes list={list} notes={notes} room={3} />
            </Section>
          ),
      )}
    </div>
  );
}

function Journal({ agent, memory }: { agent: string; memory: Remembered }): ReactNode {
  const [params] = useSearchParams();
  const today = useToday();
  const { journal, older, newer } = memory;
  const none = newer ? 'There is no journal this old.' : 'Each run leaves its summary here.';
  return (
    <Section title="Journal">
      {journal.length === 0 && <Nothing>{whyEmpty(memory, 'journal', none)}</Nothing>}
      {journal
        .toSorted((a, b) => b.date.localeCompare(a.date))
        .map(({ date, text }) => (
          <div key={date} className="mb-2">
            <h3 className="mb-1.5 text-faint text-xs">{formatDay(date, today)}</h3>
            <JournalDay agent={agent} text={text} hit={hitIn(params, date)} />
          </div>
        ))}
      <Pager before={newer && `?until=${newer}`} after={older && `?until=${older}`} />
    </Section>
  );
}

interface NotesProps {
  /** Its name in the address of a search's hit. */
  list: string;
  notes: readonly { text: string; date?: string; superseded?: boolean; title?: string }[];
  none?: string;
  room?: number;
}

/** Newest first. */
function Notes({ list, notes, none, room = 8 }: NotesProps): ReactNode {
  const hit = hitIn(useSearchParams()[0], list);
  const today = useToday();
  if (notes.length === 0) return <Nothing>{none}</Nothing>;
  const rows = [...notes.entries()].map(([position, { text, date, superseded, title }]) => (
    <li key={position} className="px-4 py-2.5">
      <Found
        query={position === hit?.position ? hit.query : undefined}
        className={clsx('wrap-anywhere', superseded && 'text-faint line-through')}
      >
        <Marked>{text}</Marked>
      </Found>
      <p className="text-faint text-xs">
        {[date && formatDay(date, today), title, superseded && 'superseded'].filter(Boolean).join(' · ')}
      </p>
    </li>
  ));
  return <FoldedList room={roomFor(hit, rows.length, room)}>{rows.reverse()}</FoldedList>;
}
