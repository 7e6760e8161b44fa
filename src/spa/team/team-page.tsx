import { type ReactNode, useContext } from 'react';
import { Link } from 'react-router';
import type { Team } from '../api-types.ts';
import { useDeliverables, useInbox, useTeam } from '../data/queries.ts';
import { FileRow } from '../deliverables/file-row.tsx';
import { TimeZone } from '../time/clock.tsx';
import { formatWeek } from '../time/local.ts';
import { FoldedList } from '../ui/folded-list.tsx';
import { Body, Page, Section } from '../ui/layout.tsx';
import { Loaded, Nothing } from '../ui/states.tsx';
import { FirstSteps } from './first-steps.tsx';
import { Glance } from './glance.tsx';
import { leftOut } from './left-out.ts';
import { NeedsYou } from './needs-you.tsx';
import { Roster } from './roster.tsx';
import { Running } from './running.tsx';
import { Backup, Sandbox } from './safeguards.tsx';
import { Subscriptions } from './subscriptions.tsx';
import { Troubles } from './troubles.tsx';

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
          <Body>
            {team.agents.length + team.issues.length === 0 ? <FirstSteps agents={[]} /> : <Overview team={team} />}
          </Body>
        )}
      </Loaded>
    </Page>
  );
}

function Overview({ team }: { team: Team }): ReactNode {
  const inbox = useInbox();
  return (
    <>
      {!team.hasRun && team.agents.length > 0 && <FirstSteps agents={team.agents} />}
      <Section title="Needs you">
        <Loaded query={inbox}>{({ items }) => <NeedsYou items={items} />}</Loaded>
      </Section>
      <Troubles team={team} />
      <Glance team={team} waiting={inbox.data?.items} />
      <div className="grid items-start gap-6 lg:grid-cols-2">
        <Section title="Running now">
          <Running agents={team.agents} />
        </Section>
        <LatestDeliverables />
      </div>
      <Section title="Agents">
        <Roster agents={team.agents} unreadable={leftOut(team)} />
      </Section>
      <div className="grid items-start gap-6 lg:grid-cols-2">
        <Sandbox agents={team.agents} />
        <div className="flex min-w-0 flex-col gap-6">
          <Subscriptions team={team} />
          <Backup backup={team.backup} />
        </div>
      </div>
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
