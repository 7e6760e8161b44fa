import { Repeat } from 'lucide-react';
import type { ReactNode } from 'react';
import { AweekError } from '../../core/errors.ts';
import { inline } from '../../core/text/quote.ts';
import { Stages } from '../calendar/notes.tsx';
import { useRoutines } from '../data/queries.ts';
import { When } from '../time/clock.tsx';
import { Command } from '../ui/command.tsx';
import { FoldedList } from '../ui/folded-list.tsx';
import { Section } from '../ui/layout.tsx';
import { Failure } from '../ui/states.tsx';

export function Routines({ agent }: { agent: string }): ReactNode {
  const { data, error } = useRoutines(agent);
  if (error instanceof AweekError)
    return (
      <Section title="Routines">
        <Failure error={error} />
      </Section>
    );
  const routines = data?.routines;
  if (!routines?.length) return null;
  return (
    <Section title="Routines">
      <FoldedList room={5}>
        {routines.map(({ id, title, schedule, nextRuns: [next], paused, reason, mend, pipeline }) => (
          <li key={id} className="flex gap-3 px-4 py-2.5">
            <Repeat size={14} className="mt-0.75 text-faint" />
            <div className="min-w-0">
              <p className="font-medium">{title}</p>
              <p className="wrap-anywhere text-faint text-xs">
                {schedule} ·{' '}
                {next && !paused ? (
                  <>
                    Next: <When at={next} />
                  </>
                ) : (
                  `${paused ? 'Paused. ' : ''}${inline(reason ?? '')}`
                )}
              </p>
              {pipeline && (
                <p className="wrap-anywhere mt-1 text-soft text-xs">
                  Pipeline: <Stages stages={pipeline} />
                </p>
              )}
              {mend && <Command className="mt-2">{mend}</Command>}
            </div>
          </li>
        ))}
      </FoldedList>
    </Section>
  );
}
