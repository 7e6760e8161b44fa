import type { ReactNode } from 'react';
import { NavLink, useParams } from 'react-router';
import { AweekError } from '../../core/errors.ts';
import { Activity } from '../activity/activity.tsx';
import type { AgentDetails } from '../api-types.ts';
import { Calendar } from '../calendar/calendar.tsx';
import { useAgent } from '../data/queries.ts';
import { Deliverables } from '../deliverables/deliverables.tsx';
import { NotFound } from '../shell/not-found.tsx';
import { agentLook } from '../team/agent-look.ts';
import { Avatar } from '../ui/agent-mark.tsx';
import { Banner } from '../ui/banner.tsx';
import { BudgetBar } from '../ui/budget-bar.tsx';
import { Page } from '../ui/layout.tsx';
import { Sentence } from '../ui/sentence.tsx';
import { Loaded } from '../ui/states.tsx';
import { Badge } from '../ui/status.tsx';
import { Memory } from './memory.tsx';
import { Profile } from './profile.tsx';
import { Reviews } from './reviews.tsx';
import { Strategy } from './strategy.tsx';

const TABS: [name: string, content: (props: { agent: string }) => ReactNode][] = [
  ['Calendar', Calendar],
  ['Activity', Activity],
  ['Deliverables', Deliverables],
  ['Reviews', Reviews],
  ['Memory', Memory],
  ['Strategy', Strategy],
  ['Profile', Profile],
];

export default function AgentPage(): ReactNode {
  const { slug = '', tab } = useParams();
  const query = useAgent(slug);
  const [name, Content] = TABS.find(([each]) => each.toLowerCase() === tab) ?? [];
  if (!name || !Content) return <NotFound />;
  // The team's answer names the file, and most tabs do not need it.
  const isDamaged = query.error instanceof AweekError && query.error.code === 'EBAD_FILE';
  const tabs = (
    <>
      <nav aria-label="Tabs" className="flex shrink-0 overflow-x-auto border-b px-2 [scrollbar-width:none] md:px-4">
        {TABS.map(([label]) => (
          <NavLink
            key={label}
            to={`/agents/${slug}/${label.toLowerCase()}`}
            ref={label === name ? reveal : undefined}
            className="mx-2 border-transparent border-b-2 py-2.5 font-medium text-faint -outline-offset-2 hover:text-ink aria-[current=page]:border-accent aria-[current=page]:text-ink"
          >
            {label}
          </NavLink>
        ))}
      </nav>
      <Content key={slug} agent={slug} />
    </>
  );
  return (
    <Page
      title={name}
      trail={[
        ['Team', '/agents'],
        [slug, `/agents/${slug}`],
      ]}
    >
      {isDamaged ? (
        tabs
      ) : (
        <Loaded query={query}>
          {(agent) => (
            <>
              <Heading agent={agent} />
              {tabs}
            </>
          )}
        </Loaded>
      )}
    </Page>
  );
}

/** On a phone the chosen tab may lie past the edge. */
function reveal(tab: HTMLElement | null): void {
  if (tab?.parentElement) tab.parentElement.scrollLeft = tab.offsetLeft - tab.parentElement.clientWidth / 2;
}

function Heading({ agent }: { agent: AgentDetails }): ReactNode {
  const { slug, description, budget, reason, mend } = agent;
  const look = agentLook(agent);
  return (
    <div className="flex shrink-0 flex-col gap-3 px-4 pt-4 pb-1 md:px-6">
      <div className="flex items-center gap-3">
        <Avatar slug={slug} size="large" />
        <div className="min-w-0 flex-1">
          <div className="flex items-center gap-2.5">
            <h2 className="truncate font-semibold text-lg leading-6 tracking-tight">{slug}</h2>
            <Badge look={look} />
          </div>
          <p title={description} className="truncate text-faint">
            {description}
          </p>
        </div>
        <div className="ml-6 w-52 max-lg:hidden">
          <BudgetBar budget={budget} />
        </div>
      </div>
      {reason && <Banner icon={look.icon} title={<Sentence>{reason}</Sentence>} command={mend} />}
    </div>
  );
}
