import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { AgentSummary } from '../api-types.ts';
import { useRuns } from '../data/queries.ts';
import { RunCost } from '../runs/run-cost.tsx';
import { Elapsed } from '../time/clock.tsx';
import { FoldedList } from '../ui/folded-list.tsx';
import { Nothing } from '../ui/states.tsx';
import { Glyph, LOOKS } from '../ui/status.tsx';

export function Running({ agents }: { agents: AgentSummary[] }): ReactNode {
  const rows = agents.flatMap(({ slug, running }) => (running ? <Row key={slug} agent={slug} {...running} /> : []));
  return rows.length > 0 ? <FoldedList room={4}>{rows}</FoldedList> : <Nothing>No agent is working right now.</Nothing>;
}

function Row({ agent, title, runId }: { agent: string; title: string; runId?: string }): ReactNode {
  const run = useRuns({ agent, limit: '1' }).data?.runs.find(({ id }) => id === runId);
  return (
    <li className="row">
      <Glyph look={LOOKS['in-progress']} size={16} />
      <div className="min-w-0 flex-1">
        <Link
          to={`/agents/${agent}/${runId ? `runs/${runId}` : 'activity'}`}
          className="covers block truncate font-medium"
        >
          {title}
        </Link>
        <p className="truncate text-faint text-xs">
          {agent}
          {run && (
            <>
              {' '}
              · <Elapsed {...run} /> · <RunCost {...run} />
            </>
          )}
        </p>
      </div>
      <ChevronRight size={14} className="text-faint" />
    </li>
  );
}
