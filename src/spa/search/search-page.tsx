import { BookOpen, Brain, ClipboardCheck, FileText, MessageSquare, Search, SearchX } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { Link, useSearchParams } from 'react-router';
import { plural } from '../../core/text/text.ts';
import type { Match } from '../api-types.ts';
import { useSearch, useTeam } from '../data/queries.ts';
import { FileLink } from '../shell/sheet-links.tsx';
import { Body, Page, Section } from '../ui/layout.tsx';
import { Empty, Loaded } from '../ui/states.tsx';

const PAUSE_MS = 200;
const KINDS = {
  fact: ['Fact', Brain],
  feedback: ['Your feedback', MessageSquare],
  journal: ['Journal', BookOpen],
  review: ['Review', ClipboardCheck],
  deliverable: ['Deliverable', FileText],
} as const;

export default function SearchPage(): ReactNode {
  const [params, setParams] = useSearchParams();
  const query = params.get('query') ?? '';
  // What is typed moves into the address after a pause.
  const [typed, setTyped] = useState<string>();
  useEffect(() => {
    if (typed === undefined) return;
    if (typed === query) return setTyped(undefined);
    const timer = setTimeout(() => setParams({ query: typed }, { replace: true }), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed, query, setParams]);

  return (
    <Page title="Search">
      <Body narrow>
        <label className="card flex h-11 items-center gap-2.5 px-3.5 outline-accent focus-within:outline-2">
          <Search size={16} className="text-faint" />
          <input
            type="search"
            // biome-ignore lint/a11y/noAutofocus: typing is all that this page is for
            autoFocus
            aria-label="Search memory and deliverables"
            placeholder="Search memory and deliverables"
            value={typed ?? query}
            onChange={({ target }) => setTyped(target.value)}
            className="min-w-0 flex-1 text-[1rem] outline-none! placeholder:text-faint md:text-base"
          />
        </label>
        {query.trim() ? (
          <Results query={query.trim()} />
        ) : (
          <Empty icon={Search} title="Everything that the team wrote">
            Facts, journals, reviews, your feedback and the text of deliverables.
          </Empty>
        )}
      </Body>
    </Page>
  );
}

function Results({ query }: { query: string }): ReactNode {
  return (
    <Loaded query={useSearch(query)}>
      {({ matches }) => (
        <>
          {matches.length === 0 ? (
            <Empty icon={SearchX} title={`Nothing matches “${query}”`}>
              Try fewer or other words.
            </Empty>
          ) : (
            <Section title="Best matches" aside={<span role="status">{plural(matches.length, 'result')}</span>}>
              <ol className="card divide-y overflow-hidden">
                {[...matches.entries()].map(([rank, match]) => (
                  <Row key={rank} match={match} query={query} />
                ))}
              </ol>
            </Section>
          )}
        </>
      )}
    </Loaded>
  );
}

function Row({
  match: { kind, agent, path, date, excerpt, superseded },
  query,
}: {
  match: Match;
  query: string;
}): ReactNode {
  // Every agent's memory tab shows what the team shares.
  const anyAgent = useTeam().data?.agents[0]?.slug;
  const [label, Icon] = KINDS[kind];
  const name = path.split('/').at(-1) ?? '';
  const tab = kind === 'review' ? `reviews?week=${/\d{4}-W\d\d/.exec(name)?.[0] ?? ''}` : 'memory';
  const link = { className: 'covers truncate font-medium', children: kind === 'deliverable' ? name : label };
  return (
    <li className="row items-start py-3">
      <Icon size={16} className="mt-0.5 text-faint" />
      <div className="min-w-0 flex-1">
        <div className="flex items-baseline justify-between gap-3">
          {kind === 'deliverable' && agent ? (
            <FileLink file={{ agent, path }} {...link} />
          ) : (
            <Link to={`/agents/${agent ?? anyAgent}/${tab}`} {...link} />
          )}
          <span className="shrink-0 text-faint text-xs">
            {[superseded && 'superseded', agent ?? 'The team', date].filter(Boolean).join(' · ')}
          </span>
        </div>
        <p className="wrap-anywhere line-clamp-3 text-soft">
          <Marked text={readable(excerpt, name)} query={query} />
        </p>
      </div>
    </li>
  );
}

/** Without the file's name, which the row has, and a journal's bookkeeping. */
function readable(excerpt: string, name: string): string {
  return excerpt.replace(`${name} `, '').replace(/ \(run-[\w-]+\)/, '.');
}

function Marked({ text, query }: { text: string; query: string }): ReactNode {
  const words = query.match(/[\p{L}\p{N}]+/gu);
  if (!words) return text;
  return [...text.split(new RegExp(`(${words.join('|')})`, 'iu')).entries()].map(([index, piece]) =>
    index % 2 ? (
      <mark key={index} className="rounded-xs bg-accent/15 font-medium text-ink">
        {piece}
      </mark>
    ) : (
      piece
    ),
  );
}
