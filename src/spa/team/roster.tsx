import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { toMs } from '../../core/time/instant.ts';
import type { AgentSummary } from '../api-types.ts';
import { useNow, When } from '../time/clock.tsx';
import { Avatar } from '../ui/agent-mark.tsx';
import { BudgetBar } from '../ui/budget-bar.tsx';
import { Command } from '../ui/command.tsx';
import { listCounts } from '../ui/counts.ts';
import { holdOf } from '../ui/holds.ts';
import { SegmentBar } from '../ui/segment-bar.tsx';
import { Sentence } from '../ui/sentence.tsx';
import { AGENT_LOOKS, Badge } from '../ui/status.tsx';
import { agentLook } from './agent-look.ts';

const COLUMNS =
  'grid grid-cols-2 gap-x-6 xl:grid-cols-[minmax(0,1.7fr)_7rem_minmax(0,1fr)_minmax(0,1.2fr)_minmax(0,1.2fr)]';
const SEGMENTS = {
  completed: 'bg-good-fill',
  unconfirmed: 'bg-good-fill/40',
  'in-progress': 'bg-accent-fill',
  blocked: 'bg-warn-fill',
  failed: 'bg-bad-fill',
  skipped: 'bg-line-strong',
};

/** What holds the whole team is told once, and is not repeated in each row. */
const TOLD_ONCE: AgentSummary['waitsFor'][] = ['team-budget', 'away'];

export function Roster({ agents, unreadable }: { agents: AgentSummary[]; unreadable: string[] }): ReactNode {
  return (
    <div className="card overflow-hidden">
      <TeamLimit agents={agents} />
      <div aria-hidden className={clsx(COLUMNS, 'border-b px-4 py-2 text-faint text-xs max-xl:hidden')}>
        {['Agent', 'State', 'This week', 'Next', 'Budget'].map((heading) => (
          <span key={heading}>{heading}</span>
        ))}
      </div>
      <ul className="divide-y">
        {agents.map((agent) => (
          <Row key={agent.slug} agent={agent} />
        ))}
        {unreadable.map((slug) => (
          <li key={slug} className={clsx('row', COLUMNS)}>
            <Name slug={slug} description="One of its files cannot be read" />
            <Badge look={AGENT_LOOKS.held} />
          </li>
        ))}
      </ul>
    </div>
  );
}

function TeamLimit({ agents }: { agents: AgentSummary[] }): ReactNode {
  const stopped = agents.find(({ waitsFor }) => waitsFor === 'team-budget');
  const waiting = agents.filter(({ next }) => next?.heldBy === 'team-budget').map(({ slug }) => slug);
  if (!stopped) return null;
  return (
    <p className="border-b bg-bad/5 px-4 py-2.5 text-soft">
      <span className="font-medium text-ink">The team limit is reached.</span> {stopped.reason}{' '}
      {waiting.length > 0 ? `Waiting: ${waiting.join(', ')}.` : 'No work waits for it.'}
    </p>
  );
}

function Row({ agent }: { agent: AgentSummary }): ReactNode {
  const { next, waitsFor, reason, mend } = agent;
  return (
    <li className={clsx('row gap-y-2.5', COLUMNS)}>
      <div className="col-span-2 flex min-w-0 items-center gap-3 xl:grid xl:grid-cols-subgrid xl:gap-6">
        <Name {...agent} />
        <Badge look={agentLook(agent)} />
      </div>
      <Progress tasks={agent.tasks} />
      <div className="min-w-0 text-xs">
        <p className={clsx('truncate', !next && 'text-faint')}>{next?.title ?? 'Nothing planned'}</p>
        {next && <NextTime {...next} />}
      </div>
      <div className="max-xl:col-span-2">
        <BudgetBar budget={agent.budget} />
      </div>
      {reason && !TOLD_ONCE.includes(waitsFor) && (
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

function Name({ slug, description }: Pick<AgentSummary, 'slug' | 'description'>): ReactNode {
  return (
    <div className="flex min-w-0 flex-1 items-center gap-3">
      <Avatar slug={slug} size="medium" />
      <div className="min-w-0">
        <Link to={`/agents/${slug}`} className="covers block truncate font-medium">
          {slug}
        </Link>
        <p className="truncate text-faint text-xs">{description}</p>
      </div>
    </div>
  );
}

/** Never a time that has passed, or at which a hold keeps the task from starting. */
function NextTime({ runAt, heldBy, heldUntil }: NonNullable<AgentSummary['next']>): ReactNode {
  const now = useNow();
  if (!heldBy)
    return (
      <p className="mt-0.5 text-faint">{!runAt ? 'Any time' : toMs(runAt) <= now ? 'Due now' : <When at={runAt} />}</p>
    );
  return (
    <p className="mt-0.5 text-warn">
      Held: {holdOf({ waitsFor: heldBy })}{' '}
      {heldUntil && (
        <span className="block text-faint">
          Until: <When at={heldUntil} />
        </span>
      )}
    </p>
  );
}

function Progress({ tasks }: { tasks: AgentSummary['tasks'] }): ReactNode {
  const { failed, blocked, unconfirmed, draft } = tasks;
  const parts = { ...tasks, completed: tasks.completed - unconfirmed };
  const approved = tasks.total - draft;
  return (
    <div className="min-w-0 text-xs">
      <p className="mb-1.5 flex flex-wrap justify-between gap-x-2 text-soft">
        {approved > 0 ? `${tasks.completed} of ${approved} done` : 'No tasks'}
        <span className="text-faint">{listCounts({ failed, blocked, unconfirmed, draft })}</span>
      </p>
      <SegmentBar fills={SEGMENTS} counts={parts} total={approved} />
    </div>
  );
}
