import type { ReactNode } from 'react';
import { Link, useSearchParams } from 'react-router';
import { AcceptedWork, hasAcceptance } from '../agent/accepted-work.tsx';
import { LoadedWeek, WeekBar } from '../calendar/week-bar.tsx';
import { useReview } from '../data/queries.ts';
import { AgentName } from '../ui/agent-mark.tsx';
import { Section } from '../ui/layout.tsx';

/** For the week in the address, each agent's accepted results against what all its results cost. */
export function Accepted(): ReactNode {
  const [params] = useSearchParams();
  const query = useReview({ week: params.get('week') ?? undefined });
  return (
    <Section title="Accepted work" aside="As in the weekly review">
      <div className="card overflow-hidden">
        <LoadedWeek query={query}>
          {({ period, agents }) => {
            const rows = agents.flatMap(({ agent, acceptance }) =>
              acceptance && hasAcceptance(acceptance) ? { agent, acceptance } : [],
            );
            return (
              <>
                <WeekBar week={period} />
                {rows.length === 0 && <p className="px-4 py-3.5 text-faint md:px-6">This week has no results.</p>}
                <ul className="divide-y">
                  {rows.map(({ agent, acceptance }) => (
                    <li
                      key={agent}
                      className="grid items-start gap-x-6 gap-y-1.5 px-4 py-3 md:grid-cols-[10rem_1fr] md:px-6"
                    >
                      <Link to={`/agents/${agent}/reviews?week=${period}`} className="flex min-w-0 font-medium">
                        <AgentName slug={agent} />
                      </Link>
                      <AcceptedWork figures={acceptance} />
                    </li>
                  ))}
                </ul>
              </>
            );
          }}
        </LoadedWeek>
      </div>
    </Section>
  );
}
