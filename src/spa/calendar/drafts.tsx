import { CircleDashed } from 'lucide-react';
import type { ReactNode } from 'react';
import { plural } from '../../core/text/text.ts';
import type { TaskView } from '../api-types.ts';
import { useForecasts } from '../data/queries.ts';
import { Command } from '../ui/command.tsx';
import { WithIssues } from '../ui/issues.tsx';
import { Scroller } from '../ui/layout.tsx';
import { aweek } from '../ui/shell-words.ts';

/** Each agent's draft of the week, with its price and the command that approves it. */
export function Drafts({ week, drafts }: { week: string; drafts: TaskView[] }): ReactNode {
  const priced = useForecasts(week).data;
  return (
    <Scroller label="Drafts" className="max-h-40 shrink-0 divide-y border-b bg-accent/4">
      <WithIssues of={priced} />
      {[...new Set(drafts.map(({ agent }) => agent))].map((slug) => (
        <div key={slug} className="flex flex-wrap items-center gap-x-6 gap-y-1.5 px-4 py-2 md:px-6">
          <div className="flex min-w-0 grow basis-80 gap-2.5">
            <CircleDashed size={14} className="mt-0.75 text-accent" />
            <div className="min-w-0">
              <p className="font-medium">
                {slug} has {plural(drafts.filter(({ agent }) => agent === slug).length, 'task')} to approve
              </p>
              <p className="text-faint text-xs">{priced?.forecasts.find(({ agent }) => agent === slug)?.text}</p>
            </div>
          </div>
          <Command className="bg-card!">{aweek('plan', 'approve', slug, '--week', week)}</Command>
        </div>
      ))}
    </Scroller>
  );
}
