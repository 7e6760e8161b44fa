import { Activity as ActivityIcon } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import { inline, quoted } from '../../core/text/quote.ts';
import type { RunView } from '../api-types.ts';
import { useRuns } from '../data/queries.ts';
import { RunCost } from '../runs/run-cost.tsx';
import { Clock, Elapsed } from '../time/clock.tsx';
import { AgentName } from '../ui/agent-mark.tsx';
import { Days, ShowOlder } from '../ui/days.tsx';
import { Body, Page } from '../ui/layout.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { runLook, StatusIcon } from '../ui/status.tsx';

const AT_A_TIME = 50;

export function ActivityPage(): ReactNode {
  return (
    <Page title="Activity">
      <Activity />
    </Page>
  );
}

/** Runs, newest first, for one agent or the team. */
export function Activity({ agent }: { agent?: string }): ReactNode {
  const [limit, setLimit] = useState(AT_A_TIME);
  return (
    <Loaded query={useRuns({ agent, limit: String(limit) })}>
      {({ runs }) =>
        runs.length === 0 ? (
          <Empty icon={ActivityIcon} title="Nothing has run yet" command="aweek heartbeat --dry-run">
            This command shows what the next heartbeat will start, and why.
          </Empty>
        ) : (
          <Body>
            <Days items={runs} at={({ startedAt }) => startedAt}>
              {(run) => <Row key={run.id} run={run} named={!agent} />}
            </Days>
            {runs.length === limit && <ShowOlder onClick={() => setLimit(limit + AT_A_TIME)} />}
          </Body>
        )
      }
    </Loaded>
  );
}

function Row({ run, named }: { run: RunView; named: boolean }): ReactNode {
  return (
    <li className="row items-start lg:items-center">
      <span className="w-9 shrink-0 text-faint text-xs leading-5">
        <Clock at={run.startedAt} />
      </span>
      <StatusIcon look={runLook(run)} size={16} className="max-lg:mt-0.5" />
      <div className="flex min-w-0 flex-1 flex-col gap-x-6 gap-y-1 lg:flex-row lg:items-center">
        <div className="min-w-0 flex-1">
          <Link to={`/agents/${run.agent}/runs/${run.id}`} className="covers block truncate font-medium">
            {run.title}
          </Link>
          <p className="truncate text-faint text-xs">
            {inline(run.reason ?? quoted(run.summary)) || runLook(run).label}
          </p>
        </div>
        <div className="flex items-center gap-3 whitespace-nowrap text-faint text-xs">
          {named && (
            <span className="flex min-w-0 text-soft lg:w-28">
              <AgentName slug={run.agent} />
            </span>
          )}
          <span className="text-right max-sm:hidden lg:w-14">
            <Elapsed {...run} />
          </span>
          <span className="text-right tabular-nums lg:min-w-38">
            <RunCost {...run} />
          </span>
        </div>
      </div>
    </li>
  );
}
