import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Forecast } from '../../core/budget/forecast.ts';
import type { AgentSummary } from '../api-types.ts';
import { formatDate } from '../time/local.ts';
import { AgentName, useHue } from '../ui/agent-mark.tsx';
import { BudgetRemarks } from '../ui/budget-bar.tsx';
import { FoldedList } from '../ui/folded-list.tsx';
import { stillToCome, type Unit } from './amounts.ts';
import { Meter } from './meter.tsx';

interface Props {
  agents: AgentSummary[];
  forecasts: (Forecast & { agent: string })[];
  unit: Unit;
}

/** This week, each agent against its own limit. */
export function ByAgent({ agents, forecasts, unit }: Props): ReactNode {
  const hue = useHue();
  const rows = agents.map(({ slug, budget }) => {
    const own = forecasts.filter(({ agent }) => agent === slug);
    return {
      slug,
      budget,
      used: budget[unit.used],
      limit: budget[unit.limit],
      ahead: stillToCome(own, unit),
      forecast: own[0],
    };
  });
  const scale = Math.max(...rows.map(({ used, limit, ahead }) => Math.max(limit, used + (ahead?.high ?? 0))));
  return (
    <FoldedList room={10}>
      {rows
        .sort((a, b) => b.used - a.used)
        .map(({ slug, budget, used, limit, ahead, forecast }) => (
          <li key={slug} className="row flex-col items-stretch gap-1">
            <div className="flex items-center justify-between gap-3">
              <Link to={`/agents/${slug}/activity`} className="covers flex min-w-0 font-medium">
                <AgentName slug={slug} />
              </Link>
              <span className="shrink-0 tabular-nums">
                {unit.format(used)} <span className="text-faint">{limit > 0 && `of ${unit.format(limit)}`}</span>
              </span>
            </div>
            <Meter amount={used} scale={scale} forecast={ahead} limit={limit} hue={hue(slug)} />
            <BudgetRemarks budget={budget} />
            <p className="text-faint text-xs">
              {ahead
                ? `Forecast: ${unit.format(used + ahead.low)} to ${unit.format(used + ahead.high)} by the week's end.`
                : forecast && (forecast.tasks > 0 ? 'No forecast: it has no past runs.' : 'Nothing more is planned.')}
              <Shortfall {...forecast} />
            </p>
          </li>
        ))}
    </FoldedList>
  );
}

function Shortfall({ runsOutOn, mayRunOutOn }: Partial<Forecast>): ReactNode {
  const date = runsOutOn ?? mayRunOutOn;
  if (!date) return null;
  return (
    <span className="font-medium text-warn">
      {` It ${runsOutOn ? 'runs' : 'may run'} out on ${formatDate(date, { weekday: 'long' })}.`}
    </span>
  );
}
