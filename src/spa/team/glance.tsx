// The four answers that the owner came for: is it running, what needs me, what did I get, what did it cost.
import { HeartCrack, HeartOff, HeartPulse } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatTokens, formatUsd } from '../../core/budget/usage.ts';
import type { AgentSummary, InboxItem, Team } from '../api-types.ts';
import { When } from '../time/clock.tsx';
import { listCounts } from '../ui/counts.ts';
import { Figure, Figures } from '../ui/layout.tsx';
import { Glyph, type Look } from '../ui/status.tsx';
import { leftOut } from './left-out.ts';
import { KINDS } from './needs-you.tsx';

export const HEARTBEATS: Record<Team['heartbeat']['state'], Look> = {
  healthy: { label: 'Healthy', icon: HeartPulse, tone: 'good' },
  overdue: { label: 'Overdue', icon: HeartCrack, tone: 'bad' },
  'not-installed': { label: 'Not installed', icon: HeartOff, tone: 'warn' },
};

const COUNTED = ['verified', 'unconfirmed', 'failed', 'skipped'] as const;

function describeWaiting(items: InboxItem[]): string {
  const counts = Object.entries(KINDS).map(([kind, { noun }]) => {
    const count = items.filter((item) => item.kind === kind).length;
    return [count === 1 ? noun : `${noun}s`, count];
  });
  return listCounts(Object.fromEntries(counts)) || 'Nothing waits for you';
}

export function Glance({ team, waiting }: { team: Team; waiting?: InboxItem[] }): ReactNode {
  const { heartbeat, agents, teamBudget, spent } = team;
  const unread = leftOut(team);
  const look = HEARTBEATS[heartbeat.state];
  const count = (key: keyof AgentSummary['tasks']): number =>
    agents.reduce((total, { tasks }) => total + tasks[key], 0);
  return (
    <Figures>
      <Figure
        label="Heartbeat"
        value={
          <>
            <Glyph look={look} size={18} />
            {look.label}
          </>
        }
      >
        {heartbeat.lastTickAt ? (
          <>
            Last tick: <When at={heartbeat.lastTickAt} />
          </>
        ) : (
          'It has not ticked yet'
        )}
      </Figure>
      <Figure label="Waiting for you" value={waiting?.length ?? '…'}>
        {waiting && describeWaiting(waiting)}
      </Figure>
      <Figure label="Done this week" value={`${count('completed')} of ${count('total') - count('draft')}`}>
        {listCounts(Object.fromEntries(COUNTED.map((key) => [key, count(key)])))}
        {unread.length > 0 && <span className="block text-warn">Without the tasks of {unread.join(', ')}</span>}
      </Figure>
      <Figure label="Spent this week" value={`${spent.partial ? 'At least ' : ''}${formatUsd(spent.usd)}`}>
        {teamBudget
          ? `${formatTokens(teamBudget.used)} of the team's ${formatTokens(teamBudget.limit)} tokens`
          : `${formatTokens(spent.tokens)} tokens, at list price`}
      </Figure>
    </Figures>
  );
}
