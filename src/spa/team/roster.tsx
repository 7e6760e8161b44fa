import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { AgentSummary } from '../api-types.ts';
import { When } from '../time/clock.tsx';
import { Avatar } from '../ui/agent-mark.tsx';
import { BudgetBar } from '../ui/budget-bar.tsx';
import { Command, Sentence } from '../ui/command.tsx';
import { listCounts } from '../ui/counts.ts';
import { AGENT_LOOKS, Badge } from '../ui/status.tsx';

const COLUMNS =
  'grid grid-cols-2 gap-x-6 xl:grid-cols-[minmax(0,1.7fr)_7rem_minmax(0,1fr)_minmax(0,1.2fr)_minmax(0,1.2fr)]';
const SEGMENTS = {
  completed: 'bg-good-fill',
  'in-progress': 'bg-accent-fill',
  blocked: 'bg-warn-fill',
  failed: 'bg-bad-fill',
  skipped: 'bg-line-strong',
};

export function Roster({ agents }: { agents: AgentSummary[] }): ReactNode {
  return (
    <div className="card overflow-hidden">
      <div aria-hidden className={clsx(COLUMNS, 'border-b px-4 py-2 text-faint text-xs max-xl:hidden')}>
        {['Agent', 'State', 'This week', 'Next', 'Budget'].map((heading) => (
          <span key={heading}>{heading}</span>
        ))}
      </div>
      <ul className="divide-y">
        {agents.map((agent) => (
          <Row key={agent.slug} agent={agent} />
        ))}
      </ul>
    </div>
  );
}

function Row({ agent }: { agent: AgentSummary }): ReactNode {
  const { slug, description, state, next, reason, mend } = agent;
  return (
    <li className={clsx('row gap-y-2.5', COLUMNS)}>
      <div className="col-span-2 flex min-w-0 items-center gap-3 xl:grid xl:grid-cols-subgrid xl:gap-6">
        <div className="flex min-w-0 flex-1 items-center gap-3">
          <Avatar slug={slug} size="medium" />
          <div className="min-w-0">
            <Link to={`/agents/${slug}`} className="covers block truncate font-medium">
              {slug}
            </Link>
            <p className="truncate text-faint text-xs">{description}</p>
          </div>
        </div>
        <Badge look={AGENT_LOOKS[state]} />
      </div>
      <Progress tasks={agent.tasks} />
      <div className="min-w-0 text-xs">
        <p className={clsx('truncate', !next && 'text-faint')}>{next?.title ?? 'Nothing planned'}</p>
        {next && <p className="mt-0.5 text-faint">{next.runAt ? <When at={next.runAt} /> : 'Any time'}</p>}
      </div>
      <div className="max-xl:col-span-2">
        <BudgetBar budget={agent.budget} />
      </div>
      {reason && (
        <div className="col-span-full flex flex-wrap items-center gap-x-3 gap-y-1.5 text-soft text-xs xl:pl-11">
          <p className="min-w-0">
            <Sentence>{reason}</Sentence>
          </p>
          {mend && <Command>{mend}</Command>}
        </div>
      )}
    </li>
  );
}

function Progress({ tasks }: { tasks: AgentSummary['tasks'] }): ReactNode {
  const { failed, blocked, draft } = tasks;
  return (
    <div className="min-w-0 text-xs">
      <p className="mb-1.5 flex justify-between gap-2 whitespace-nowrap text-soft">
        {tasks.total > 0 ? `${tasks.completed} of ${tasks.total} done` : 'No tasks'}
        <span className="truncate text-faint">{listCounts({ failed, blocked, draft })}</span>
      </p>
      <div className="flex h-1.5 gap-px overflow-hidden rounded-full bg-selected">
        {Object.entries(SEGMENTS).map(([status, fill]) => {
          const count = tasks[status as keyof typeof SEGMENTS];
          return (
            count > 0 && <span key={status} className={fill} style={{ width: `${(count / tasks.total) * 100}%` }} />
          );
        })}
      </div>
    </div>
  );
}
