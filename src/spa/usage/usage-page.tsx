import { ChartColumn } from 'lucide-react';
import type { CSSProperties, ReactNode } from 'react';
import { useSearchParams } from 'react-router';
import { plural } from '../../core/text/text.ts';
import type { Team, UsageRow } from '../api-types.ts';
import { useForecasts, useTeam, useUsage } from '../data/queries.ts';
import { shiftWeek } from '../time/local.ts';
import { useHue } from '../ui/agent-mark.tsx';
import { Command } from '../ui/command.tsx';
import { FoldedList } from '../ui/folded-list.tsx';
import { WithIssues } from '../ui/issues.tsx';
import { Body, Figure, Figures, Page, Section } from '../ui/layout.tsx';
import { useMedia } from '../ui/media.ts';
import { queryWith } from '../ui/query.ts';
import { Empty, Loaded } from '../ui/states.tsx';
import { Accepted } from './accepted.tsx';
import { DOLLARS, stillToCome, sum, TOKENS, totalsBy, type Unit } from './amounts.ts';
import { ByAgent } from './by-agent.tsx';
import { describeShare, weeklyLimit } from './limits.ts';
import { Meter } from './meter.tsx';
import { type Column, WeekChart } from './week-chart.tsx';
import { WeekList } from './week-list.tsx';

const WEEKS = 8;
const IN_LEGEND = 12;

export default function UsagePage(): ReactNode {
  const [params, setParams] = useSearchParams();
  const unit = params.get('unit') === 'dollars' ? DOLLARS : TOKENS;
  const setUnit = (chosen: Unit): void =>
    setParams(queryWith(params, { unit: chosen === DOLLARS ? 'dollars' : undefined }));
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
            <Charts team={team} rows={rows} unit={unit} partial={issues.length > 0} />
          </Body>
        )
      }
    </Loaded>
  );
}

interface ChartsProps {
  team: Team;
  rows: UsageRow[];
  unit: Unit;
  /** A file could not be read, so more may have been spent. */
  partial: boolean;
}

function Charts({ team, rows, unit, partial }: ChartsProps): ReactNode {
  const Chart = useMedia('(min-width: 40rem)') ? WeekChart : WeekList;
  const hue = useHue();
  const next = shiftWeek(team.week, 1);
  const priced = { [team.week]: useForecasts(team.week).data, [next]: useForecasts(next).data };
  const forecasts = priced[team.week]?.forecasts ?? [];
  const ahead = Object.fromEntries(
    Object.entries(priced).map(([week, price]) => [
      week,
      price?.issues?.length ? undefined : stillToCome(price?.forecasts ?? [], unit),
    ]),
  );
  const agents = totalsBy(rows, 'agent', unit).map(([name]) => name);
  const during = (week: string): UsageRow[] => rows.filter((row) => row.week === week);
  const spent = (some: UsageRow[]): number => sum(some.map((row) => row[unit.spent]));
  const columns = Array.from({ length: WEEKS + 1 }, (_, index): Column => {
    const week = shiftWeek(next, index - WEEKS);
    const parts = totalsBy(during(week), 'agent', unit).sort(([a], [b]) => agents.indexOf(a) - agents.indexOf(b));
    return { week, parts, forecast: ahead[week] };
  });
  const atLeast = (isPart: boolean | undefined, amount: number): string =>
    `${isPart ? 'At least ' : ''}${unit.format(amount)}`;
  const soFar = spent(during(team.week));

  function outlook(label: string, week: string, base: number): ReactNode {
    const range = ahead[week];
    if (priced[week]?.issues?.length)
      return (
        <Figure label={label} value="–">
          Unknown while a file cannot be read
        </Figure>
      );
    return (
      <Figure label={label} value={range ? `≈ ${unit.format(base + range.expected)}` : '–'}>
        {range ? `${unit.format(base + range.low)} to ${unit.format(base + range.high)}` : 'No work ahead has a price'}
      </Figure>
    );
  }

  return (
    <>
      <WithIssues of={priced[team.week]} />
      <WithIssues of={priced[next]} />
      <Figures>
        <Figure label="This week so far" value={atLeast(team.spent.partial, soFar)}>
          {describeShare(team, unit)}
        </Figure>
        {outlook("By the week's end", team.week, soFar)}
        {outlook('Next week, as planned', next, 0)}
        <Figure label={`Last ${plural(WEEKS, 'week')}`} value={atLeast(partial, spent(rows))}>
          {unit === TOKENS ? 'Cache reads count a tenth' : 'At list price'}
          {rows.some(({ estimated }) => estimated) && ', partly estimated'}
        </Figure>
      </Figures>
      <Section title="By week">
        <div className="card p-4">
          <Chart columns={columns} current={team.week} limit={weeklyLimit(team, unit)} unit={unit} hue={hue} />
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
          <ByModel models={totalsBy(rows, 'model', unit)} unit={unit} partial={partial} />
          <Command>aweek usage --by week,agent,model --csv</Command>
        </Section>
      </div>
      <Accepted />
    </>
  );
}

function ByModel({ models, unit, partial }: { models: [string, number][]; unit: Unit; partial: boolean }): ReactNode {
  const total = sum(models.map(([, amount]) => amount));
  return (
    <FoldedList room={10}>
      {models.map(([model, amount]) => (
        <li key={model} className="flex flex-col gap-1 px-4 py-2.5">
          <div className="flex justify-between gap-3">
            <span className="truncate font-medium">{model}</span>
            <span className="shrink-0 tabular-nums">
              {unit.format(amount)}{' '}
              {!partial && <span className="text-faint">{Math.round((amount / (total || 1)) * 100)}%</span>}
            </span>
          </div>
          <Meter amount={amount} scale={total} hue={{ '--solid': 'var(--color-faint)' } as CSSProperties} />
        </li>
      ))}
    </FoldedList>
  );
}
