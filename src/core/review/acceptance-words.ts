// The figures of acceptance in sentences, the same for a page, a notification and a planning run.
import { formatTokens, formatUsd } from '../budget/usage.ts';
import { plural } from '../text/text.ts';
import type { Acceptance, AgentAcceptance, UnusedRoutine } from './acceptance.ts';

/** Such as `2 accepted`, for each count above zero. */
const counted = (counts: Record<string, number>): string[] =>
  Object.entries(counts).flatMap(([what, count]) => (count > 0 ? `${count} ${what}` : []));

/** Deliverables that nobody decided on are no news, and "0 accepted" would read as a reproach. */
export function isWorthTelling({ results, plain, revised }: Acceptance): boolean {
  return results > plain || revised > 0;
}

export function describeAcceptance(figures: Acceptance): string {
  const { results, accepted, automatic, discarded, waiting, plain, revised, partialCost, perAccepted } = figures;
  const outcomes = isWorthTelling(figures)
    ? [
        `${accepted} of ${plural(results, 'result')} accepted${automatic > 0 ? ` (${automatic} automatically)` : ''}`,
        ...counted({ discarded, waiting, 'needing no decision': plain }),
      ].join(', ')
    : `${plural(results, 'result')} needing no decision`;
  const { tokens, costUsd } = perAccepted ?? figures;
  const subject = perAccepted ? 'An accepted result' : results === 1 ? 'It' : 'They';
  const sentBack = revised > 0 ? `; ${revised} ${revised === 1 ? 'was' : 'were'} revised` : '';
  return `${outcomes}${sentBack}. ${subject} cost ${partialCost ? 'at least ' : ''}${formatTokens(tokens)} tokens (${formatUsd(costUsd)}).`;
}

/** The agent's own figures, and what was decided late. Empty when there is nothing to tell. */
export function summariseAcceptance(figures: AgentAcceptance): string[] {
  const late = counted(figures.decidedLate);
  return [
    ...(isWorthTelling(figures) ? [describeAcceptance(figures)] : []),
    ...(late.length > 0 ? [`Decided in this week, from earlier ones: ${late.join(', ')}.`] : []),
  ];
}

/** Those with decisions to show come first, since a list may be cut. */
export function routinesToTell(figures: AgentAcceptance): AgentAcceptance['routines'] {
  if (!isWorthTelling(figures)) return [];
  return figures.routines.toSorted((a, b) => Number(isWorthTelling(b)) - Number(isWorthTelling(a)));
}

export function describeUnused({ discarded, left }: UnusedRoutine): string {
  return `its changes keep going unused (${counted({ discarded, 'left for a week or more': left }).join(', ')}).`;
}
