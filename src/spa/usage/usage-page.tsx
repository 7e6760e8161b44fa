import { ChartColumn } from 'lucide-react';
import { type CSSProperties, type ReactNode, useState } from 'react';
import { plural } from '../../core/text/text.ts';
import type { Team, UsageRow } from '../api-types.ts';
import { useForecasts, useTeam, useUsage } from '../data/queries.ts';
import { shiftWeek } from '../time/local.ts';
import { useHue } from '../ui/agent-mark.tsx';
import { Command } from '../ui/command.tsx';
import { FoldedList } from '../ui/folded-list.tsx';
import { Body, Figure, Figures, Page, Section } from '../ui/layout.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { combinedLimit, DOLLARS, stillToCome, sum, TOKENS, totalsBy, type Unit } from './amounts.ts';
import { ByAgent } from './by-agent.tsx';
import { Meter } from './meter.tsx';
import { type Column, WeekChart } from './week-chart.tsx';

const WEEKS = 8;
const IN_LEGEND = 12;

export default function UsagePage(): ReactNode {
  const [unit, setUnit] = useState(TOKENS);
  const units = (
    <fieldset aria-label="Unit" className="flex rounded-lg bg-muted p-0.5">
      {[TOKENS, DOLLARS].map((each) => (
        <button
          key={each.label}
          type="button"
          aria-pressed={each === unit}
          onClick={() => setUnit(each)}
          className="h-7 rounded-md border border-transparent px-2.5 font-medium text-faint aria-pressed:border-line aria-pressed:bg-card aria-pressed:text-ink"
        >
          {each.label}
        </button>
      ))}
    </fieldset>
  );
  return (
    <Page title="Usage" actions={units}>
      <Loaded query={useTeam()}>{(team) => <Usage team={team} unit={unit} />}</Loaded>
    </Page>
  );
}

function Usage({ team, unit }: { team: Team; unit: Unit }): ReactNode {
  const query = useUsage({ by: 'week,agent,model', from: shiftWeek(team.week, 1 - WEEKS), to: team.week });
  return (
    <Loaded query={query}>
      {({ rows, issues }) =>
        rows.length + issues.length === 0 ? (
          <Empty icon={ChartColumn} title={`Nothing was spent in ${WEEKS} weeks`}>
            No model is called unless there is work.
          </Empty>
        ) : (
          <Body>
            <Charts team={team} rows={rows} unit={unit} />
          </Body>
        )
      }
    </Loaded>
  );
}

function Charts({ team, rows, unit }: { team: Team; rows: UsageRow[]; unit: Unit }): ReactNode {
  const hue = useHue();
  const next = shiftWeek(team.week, 1);
  const forecasts = useForecasts(team.week).data?.forecasts ?? [];
  const ahead = {
    [team.week]: stillToCome(forecasts, unit),
    [next]: stillToCome(useForecasts(next).data?.forecasts ?? [], unit),
  };
  const agents = totalsBy(rows, 'agent', unit).map(([name]) => name);
  const during = (week: string): UsageRow[] => rows.filter((row) => row.week === week);
  const spent = (some: UsageRow[]): number => sum(some.map((row) => row[unit.spent]));
  const columns = Array.from({ length: WEEKS + 1 }, (_, index): Column => {
    const week = shiftWeek(next, index - WEEKS);
    const parts = totalsBy(during(week), 'agent', unit).sort(([a], [b]) => agents.indexOf(a) - agents.indexOf(b));
    return { week, parts, forecast: ahead[week] };
  });
  const limit = combinedLimit(
    team.agents.map(({ budget }) => budget[unit.limit]),
    unit === TOKENS ? team.teamBudget?.limit : 0,
  );
  const soFar = spent(during(team.week));

  function outlook(label: string, week: string, base: number): ReactNode {
    const range = ahead[week];
    return (
      <Figure label={label} value={range ? `≈ ${unit.format(base + range.expected)}` : '–'}>
        {range ? `${unit.format(base + range.low)} to ${unit.format(base + range.high)}` : 'No work ahead has a price'}
      </Figure>
    );
  }

  return (
    <>
      <Figures>
        <Figure label="This week so far" value={unit.format(soFar)}>
          {limit > 0
            ? `${Math.round((soFar / limit) * 100)}% of the limit, ${unit.format(limit)}`
            : 'No limit covers the whole team'}
        </Figure>
        {outlook("By the week's end", team.week, soFar)}
        {outlook('Next week, as planned', next, 0)}
        <Figure label={`Last ${plural(WEEKS, 'week')}`} value={unit.format(spent(rows))}>
          {unit === TOKENS ? 'Cache reads count a tenth' : 'At list price'}
          {rows.some(({ estimated }) => estimated) && ', partly estimated'}
        </Figure>
      </Figures>
      <Section title="By week">
        <div className="card p-4">
          <WeekChart columns={columns} current={team.week} limit={limit} unit={unit} hue={hue} />
          <ul aria-label="Legend" className="mt-3 flex flex-wrap justify-center gap-x-4 gap-y-1 text-soft text-xs">
            {agents.slice(0, IN_LEGEND).map((agent) => (
              <li key={agent} className="flex items-center gap-1.5">
                <span style={hue(agent)} className="hued size-2.5 rounded-xs bg-(--solid)" />
                {agent}
              </li>
            ))}
            <li className="flex items-center gap-1.5">
              <span className="size-2.5 rounded-xs border border-faint border-dashed bg-muted" />
              Forecast
            </li>
          </ul>
        </div>
      </Section>
      <div className="grid items-start gap-6 lg:grid-cols-[3fr_2fr]">
        <Section title="By agent" aside="This week, against limit and forecast">
          <ByAgent agents={team.agents} forecasts={forecasts} unit={unit} />
        </Section>
        <Section title="By model" aside={`Last ${WEEKS} weeks`}>
          <ByModel models={totalsBy(rows, 'model', unit)} unit={unit} />
          <Command>aweek usage --by week,agent,model --csv</Command>
        </Section>
      </div>
    </>
  );
}

function ByModel({ models, unit }: { models: [string, number][]; unit: Unit }): ReactNode {
  const total = sum(models.map(([, amount]) => amount));
  return (
    <FoldedList room={10}>
      {models.map(([model, amount]) => (
        <li key={model} className="flex flex-col gap-1 px-4 py-2.5">
          <div className="flex justify-between gap-3">
            <span className="truncate font-medium">{model}</span>
            <span className="shrink-0 tabular-nums">
              {unit.format(amount)} <span className="text-faint">{Math.round((amount / (total || 1)) * 100)}%</span>
            </span>
          </div>
          <Meter amount={amount} scale={total} hue={{ '--solid': 'var(--color-faint)' } as CSSProperties} />
        </li>
      ))}
    </FoldedList>
  );
}
