import type { ReactNode } from 'react';
import { Link, useSearchParams } from 'react-router';
import { OPINIONS } from '../../core/result/state.ts';
import { plural } from '../../core/text/text.ts';
import type { ResultList } from '../api-types.ts';
import { useInbox, useResults } from '../data/queries.ts';
import { isDecision, NeedsYou } from '../team/needs-you.tsx';
import { When } from '../time/clock.tsx';
import { Body, Page, Section } from '../ui/layout.tsx';
import { Pager, usePage } from '../ui/pager.tsx';
import { Loaded, Nothing } from '../ui/states.tsx';
import { Badge, LOOKS, StatusIcon } from '../ui/status.tsx';
import { ChoiceLink } from './choice-link.tsx';
import { RESULT_LOOKS } from './looks.ts';

const PAGE_SIZE = 25;

interface Group {
  name: string;
  label: string;
  states: (keyof ResultList['counts'])[];
  empty: string;
}

const DECIDED: Group = {
  name: 'decided',
  label: 'Decided',
  states: ['accepted', 'discarded'],
  empty: 'Results that you accept or discard appear here.',
};
const GROUPS: Group[] = [
  DECIDED,
  { name: 'ready', label: 'Ready', states: ['ready'], empty: 'No finished result is undecided.' },
  {
    name: 'under-way',
    label: 'Under way',
    states: ['in-review', 'revising'],
    empty: 'Nothing is in review or being revised.',
  },
];

export default function ResultsPage(): ReactNode {
  const [params] = useSearchParams();
  const group = GROUPS.find(({ name }) => name === params.get('show')) ?? DECIDED;
  const { page } = usePage();
  const query = useResults({
    states: group.states.join(),
    offset: String((page - 1) * PAGE_SIZE),
    limit: String(PAGE_SIZE),
  });
  return (
    <Page title="Results">
      <Body narrow>
        <Section title="Waiting for your decision">
          <Loaded query={useInbox()}>
            {({ items }) =>
              items.some(isDecision) ? (
                <NeedsYou items={items.filter(isDecision)} room={10} />
              ) : (
                <Nothing>No change, call or doubtful result waits for you.</Nothing>
              )
            }
          </Loaded>
        </Section>
        <Section title="All results">
          <Loaded query={query}>{(list) => <Listing list={list} group={group} />}</Loaded>
        </Section>
      </Body>
    </Page>
  );
}

function Listing({ list, group }: { list: ResultList; group: Group }): ReactNode {
  const { results, total, counts } = list;
  const { page, before, after } = usePage();
  return (
    <>
      <nav aria-label="State" className="flex flex-wrap gap-1.5">
        {GROUPS.map(({ name, label, states }) => (
          <ChoiceLink key={name} to={`?show=${name}`} isChosen={name === group.name}>
            {label} <span className="font-normal">{states.reduce((sum, state) => sum + counts[state], 0)}</span>
          </ChoiceLink>
        ))}
      </nav>
      {results.length === 0 ? (
        <Nothing>{total === 0 ? group.empty : 'The list ends before this page.'}</Nothing>
      ) : (
        <ul className="card divide-y overflow-hidden">
          {results.map((result) => (
            <Row key={result.id} result={result} />
          ))}
        </ul>
      )}
      <Pager before={before} after={page * PAGE_SIZE < total ? after : undefined} />
    </>
  );
}

function Row({ result }: { result: ResultList['results'][number] }): ReactNode {
  const { id, agent, title, state, at, size, opinion, revisions, verified, unconfirmed } = result;
  const facts = [
    agent,
    size,
    revisions > 0 && plural(revisions, 'revision'),
    opinion && `${opinion.reviewer} ${OPINIONS[opinion.verdict]}`,
  ];
  return (
    <li className="row">
      <div className="min-w-0 flex-1">
        <div className="flex items-center gap-1.5">
          <Link to={`/results/${id}`} className="covers truncate font-medium">
            {title}
          </Link>
          {(verified || unconfirmed) && <StatusIcon look={verified ? LOOKS.verified : LOOKS.unconfirmed} />}
        </div>
        <p className="truncate text-faint text-xs">
          <When at={at} /> · {facts.filter(Boolean).join(' · ')}
        </p>
      </div>
      <Badge look={RESULT_LOOKS[state]} />
    </li>
  );
}
