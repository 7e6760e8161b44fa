import { Activity as ActivityIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useSearchParams } from 'react-router';
import { inline, quoted } from '../../core/text/quote.ts';
import type { RunView } from '../api-types.ts';
import { useRuns } from '../data/queries.ts';
import { RunCost } from '../runs/run-cost.tsx';
import { Clock, Elapsed } from '../time/clock.tsx';
import { AgentName } from '../ui/agent-mark.tsx';
import { Days } from '../ui/days.tsx';
import { Body, Page } from '../ui/layout.tsx';
import { queryWith } from '../ui/query.ts';
import { Empty, Loaded } from '../ui/states.tsx';
import { runLook, StatusIcon } from '../ui/status.tsx';
import { FilterBar, filtersIn } from './filters.tsx';

const AT_A_TIME = 50;
/** Past this many rows, older runs get a page of their own, since every change fetches and draws them all again. */
const MOST_AT_ONCE = 300;

export function ActivityPage(): ReactNode {
  return (
    <Page title="Activity">
      <Activity />
    </Page>
  );
}

/** Runs, newest first, for one agent or the team. */
export function Activity({ agent }: { agent?: string }): ReactNode {
  const [params, setParams] = useSearchParams();
  const filters = filtersIn(params);
  const before = params.get('before') || undefined;
  const shown = Math.min(MOST_AT_ONCE, Math.max(AT_A_TIME, Number.parseInt(params.get('shown') ?? '', 10) || 0));
  const wanted = { ...filters, agent: agent ?? filters.agent, before, partial: 'true', limit: String(shown) };
  const query = useRuns(wanted);

  function move(place: { shown?: string; before?: string }, replace = false): void {
    setParams(queryWith(params, { before: place.before, shown: place.shown }), { replace });
  }

  function showOlder(runs: RunView[]): void {
    if (shown < MOST_AT_ONCE) move({ before, shown: String(shown + AT_A_TIME) }, true);
    else move({ before: runs.at(-1)?.id });
  }

  return (
    <>
      <FilterBar withAgent={!agent} />
      {before && (
        <p className="shrink-0 border-b px-4 py-2 text-faint md:px-6">
          These are older runs.{' '}
          <button type="button" onClick={() => move({})} className="link">
            Show the newest
          </button>
        </p>
      )}
      <Loaded query={query}>
        {({ runs, more, issues }) =>
          runs.length === 0 ? (
            <NoRuns isFiltered={Object.values({ ...filters, before }).some(Boolean)} isDamaged={issues?.length > 0} />
          ) : (
            <Body key={before}>
              <Days items={runs} at={({ startedAt }) => startedAt} onOlder={more ? () => showOlder(runs) : undefined}>
                {(run) => <Row key={run.id} run={run} named={!agent} />}
              </Days>
            </Body>
          )
        }
      </Loaded>
    </>
  );
}

function NoRuns({ isFiltered, isDamaged }: { isFiltered: boolean; isDamaged: boolean }): ReactNode {
  if (isDamaged) return <Empty title="No run to show">There may be some in the files that cannot be used.</Empty>;
  if (isFiltered)
    return (
      <Empty icon={ActivityIcon} title="No run matches">
        Change or clear the filters.
      </Empty>
    );
  return (
    <Empty icon={ActivityIcon} title="Nothing has run yet" command="aweek heartbeat --dry-run">
      This command shows what the next heartbeat will start, and why.
    </Empty>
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
