// In the words of the weekly review, so that the two always agree.

import type { ReactNode } from 'react';
import type { AgentAcceptance } from '../../core/review/acceptance.ts';
import {
  describeAcceptance,
  describeUnused,
  isWorthTelling,
  routinesToTell,
  summariseAcceptance,
} from '../../core/review/acceptance-words.ts';
import { Command } from '../ui/command.tsx';
import { SegmentBar } from '../ui/segment-bar.tsx';

const SEGMENTS = { accepted: 'bg-good-fill', waiting: 'bg-accent-fill', discarded: 'bg-bad-fill' };

export const hasAcceptance = (figures: AgentAcceptance): boolean =>
  figures.results + summariseAcceptance(figures).length + figures.unusedRoutines.length > 0;

/** What became of an agent's results in one week, and what they cost. */
export function AcceptedWork({ figures }: { figures: AgentAcceptance }): ReactNode {
  const isDecided = isWorthTelling(figures);
  const undecided = !isDecided && figures.results > 0 ? [describeAcceptance(figures)] : [];
  return (
    <div className="flex min-w-0 flex-col gap-1.5">
      {[...undecided, ...summariseAcceptance(figures)].map((sentence) => (
        <p key={sentence} className="text-soft">
          {sentence}
        </p>
      ))}
      {isDecided && <SegmentBar fills={SEGMENTS} counts={figures} total={figures.results} />}
      {routinesToTell(figures).map((routine) => (
        <p key={routine.routineId} className="wrap-anywhere text-faint text-xs">
          Routine {routine.title}: {describeAcceptance(routine)}
        </p>
      ))}
      {figures.unusedRoutines.map((routine) => (
        <div key={routine.routineId} className="flex flex-wrap items-center gap-x-3 gap-y-1.5">
          <p className="wrap-anywhere text-warn text-xs">
            {routine.title}: {describeUnused(routine)}
          </p>
          <Command>{routine.pause}</Command>
        </div>
      ))}
    </div>
  );
}
