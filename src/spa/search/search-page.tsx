import { BookOpen, Brain, ClipboardCheck, FileText, MessageSquare, Search, SearchX } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { Link, useSearchParams } from 'react-router';
import { plural, printable } from '../../core/text/text.ts';
import type { Match } from '../api-types.ts';
import { useSearch, useTeam } from '../data/queries.ts';
import { Marked, Sought } from '../ui/found.tsx';
import { Body, Page, Section } from '../ui/layout.tsx';
import { Pager, usePage } from '../ui/pager.tsx';
import { Empty, Loaded, Nothing } from '../ui/states.tsx';
import { addressOf } from './hit.ts';

const PAUSE_MS = 200;
const A_PAGE = 30;
const LEFT_OUT =
  'Tasks and transcripts are not searched. A file that is over 1 MiB, or is not text, is found by its name alone.';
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
          <Empty icon={Search} title="Find a note or a file">
            Search covers facts, journals, reviews, your feedback and deliverables. {LEFT_OUT}
          </Empty>
        )}
      </Body>
    </Page>
  );
}

function Results({ query }: { query: string }): ReactNode {
  const { page, before, after } = usePage();
  const offset = (page - 1) * A_PAGE;
  return (
    <Loaded query={useSearch({ query, limit: String(A_PAGE), offset: String(offset) })}>
      {({ matches, total }) =>
        total === 0 ? (
          <Empty icon={SearchX} title={`Nothing matches “${query}”`}>
            Try fewer or other words. {LEFT_OUT}
          </Empty>
        ) : (
          <Sought query={query}>
            <Section
              title={page > 1 ? `Matches, page ${page}` : 'Best matches'}
              aside={<span role="status">{plural(total, 'result')}</span>}
            >
              {matches.length === 0 ? (
                <Nothing>The results end before this page.</Nothing>
              ) : (
                <ol className="card divide-y overflow-hidden">
                  {matches.map((match) => (
                    <Row key={`${match.position}:${match.path}`} match={match} query={query} />
                  ))}
                </ol>
              )}
            </Section>
            <Pager before={before} after={offset + A_PAGE < total ? after : undefined} words={['Previous', 'Next']} />
          </Sought>
        )
      }
    </Loaded>
  );
}

function Row({ match, query }: { match: Match; query: string }): ReactNode {
  const { kind, agent, path, date, excerpt, superseded } = match;
  const [params] = useSearchParams();
  // Every agent's memory tab shows what the team shares.
  const slug = useTeam().data?.agents[0]?.slug;
  const [label, Icon] = KINDS[kind];
  const name = printable(path.split('/').at(-1) ?? '');
  const title = kind === 'deliverable' ? name : label;
  const owner = agent ?? slug;
  return (
    <li className="row items-start py-3">
      <Icon size={16} className="mt-0.5 text-faint" />
      <div className="min-w-0 flex-1">
        <div className="flex items-baseline justify-between gap-3">
          {owner ? (
            <Link to={addressOf(match, owner, query, params)} className="covers truncate font-medium">
              {title}
            </Link>
          ) : (
            <span className="font-medium">{title}</span>
          )}
          <span className="shrink-0 text-faint text-xs">
            {[superseded && 'superseded', agent ?? 'The team', date].filter(Boolean).join(' · ')}
          </span>
        </div>
        <p className="wrap-anywhere line-clamp-3 text-soft">
          <Marked>{readable(excerpt, name)}</Marked>
        </p>
      </div>
    </li>
  );
}

/** Without the file's name, which the row has, and a journal's bookkeeping. */
function readable(excerpt: string, name: string): string {
  return excerpt.replace(`${name} `, '').replace(/ \(run-[\w-]+\)/, '.');
}
