// Agents and routines that do no work until the owner acts. One that the owner has paused is no news.
import { isPausedByAweek } from '../../core/recurrence/routine.ts';
import { prose } from '../../core/text/quote.ts';
import type { Files } from '../../store/files.ts';
import { readRoutines } from '../../store/records/routines.ts';
import type { AgentSummary } from '../summary/roster.ts';
import type { InboxItem } from './item.ts';

const STOPPED_BY: Partial<Record<AgentSummary['state'], string>> = {
  'out-of-budget': 'Out of budget',
  held: 'A file needs fixing',
};

/** What stops every agent for the one reason, as the team's limit does, is one item. */
export function stoppedItems(roster: readonly AgentSummary[]): InboxItem[] {
  // The subscription's window opens again by itself.
  const stopped = roster.filter(({ state, waitsFor }) => STOPPED_BY[state] && waitsFor !== 'quota');
  return stopped.flatMap((first): InboxItem | [] => {
    const { slug, state, waitsFor, reason = '', mend = '' } = first;
    const alike = stopped.filter((other) => other.reason === first.reason);
    if (alike[0] !== first) return [];
    const isTeamLimit = waitsFor === 'team-budget';
    const title = isTeamLimit ? 'The team limit is reached' : (STOPPED_BY[state] ?? '');
    if (alike.length === 1 && !isTeamLimit) return { kind: 'stopped', agent: slug, title, detail: reason, mend };
    const waiting = alike.filter(({ next }) => next?.heldBy).map((agent) => agent.slug);
    const whoWaits = waiting.length > 0 ? `The work of ${waiting.join(', ')} is held.` : 'No work is held yet.';
    return { kind: 'stopped', agent: waiting[0] ?? slug, title, detail: prose(reason, whoWaits), waiting, mend };
  });
}

export function pausedRoutineItems(files: Files, slug: string): InboxItem[] {
  return readRoutines(files, slug)
    .filter(isPausedByAweek)
    .map(({ id, title, pause, failures }) => ({
      kind: 'routine',
      agent: slug,
      title,
      detail: pause?.reason ?? '',
      routineId: id,
      cause: failures?.at(-1),
      mend: `aweek routines resume ${id}`,
    }));
}
