import { type ReactNode, useContext } from 'react';
import { Link } from 'react-router';
import type { Team } from '../api-types.ts';
import { useDeliverables, useInbox, useTeam } from '../data/queries.ts';
import { FileRow } from '../deliverables/file-row.tsx';
import { TimeZone } from '../time/clock.tsx';
import { formatWeek } from '../time/local.ts';
import { FoldedList, Nothing } from '../ui/folded-list.tsx';
import { Body, Page, Section } from '../ui/layout.tsx';
import { Loaded } from '../ui/states.tsx';
import { FirstSteps } from './first-steps.tsx';
import { Glance, Troubles } from './glance.tsx';
import { NeedsYou } from './needs-you.tsx';
import { Roster } from './roster.tsx';
import { Running } from './running.tsx';
import { Subscriptions } from './subscriptions.tsx';

export function TeamPage(): ReactNode {
  const query = useTeam();
  const timeZone = useContext(TimeZone);
  const week = query.data && (
    <span className="truncate text-faint text-xs">
      {formatWeek(query.data.week)} · {timeZone}
    </span>
  );
  return (
    <Page title="Team" actions={week}>
      <Loaded query={query}>
        {(team) => (
          <Body>{team.agents.length + team.issues.length === 0 ? <FirstSteps /> : <Overview team={team} />}</Body>
        )}
      </Loaded>
    </Page>
  );
}

function Overview({ team }: { team: Team }): ReactNode {
  const inbox = useInbox();
  return (
    <>
      <Glance team={team} waiting={inbox.data?.items} />
      <Subscriptions team={team} />
      <Troubles team={team} />
      <div className="grid items-start gap-6 lg:grid-cols-[3fr_2fr]">
        <Section title="Needs you">
          <Loaded query={inbox}>{({ items }) => <NeedsYou items={items} />}</Loaded>
        </Section>
        <div className="flex min-w-0 flex-col gap-6">
          <Section title="Running now">
            <Running agents={team.agents} />
          </Section>
          <LatestDeliverables />
        </div>
      </div>
      <Section title="Agents">
        <Roster agents={team.agents} />
      </Section>
    </>
  );
}

function LatestDeliverables(): ReactNode {
  const all = (
    <Link to="/deliverables" className="link">
      See all
    </Link>
  );
  return (
    <Section title="Latest deliverables" aside={all}>
      <Loaded query={useDeliverables({ limit: '4' })}>
        {({ deliverables }) =>
          deliverables.length === 0 ? (
            <Nothing>Files that agents make for you appear here.</Nothing>
          ) : (
            <FoldedList room={4}>
              {deliverables.map((file) => (
                <FileRow key={file.file} file={file} />
              ))}
            </FoldedList>
          )
        }
      </Loaded>
    </Section>
  );
}
