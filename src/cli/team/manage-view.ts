import { type Budget, describeBudget } from '../../core/budget/budget.ts';
import { formatTokens } from '../../core/budget/usage.ts';
import { plural } from '../../core/text/text.ts';
import type { ResultOf } from '../../skills/registry.ts';
import type { Session } from '../session.ts';
import { dim, type Lines, yellow } from '../terminal.ts';
import { heartbeatWarning } from '../views/heartbeat-warning.ts';
import { explanation, nextStep, paragraph } from '../views/prose.ts';

export function pausedLines(agent: string, until?: string): Lines {
  return [
    paragraph(`Paused ${agent}${until ? ` until ${until}` : ''}. It starts nothing new; a run in progress continues.`),
    nextStep(`aweek resume ${agent}`),
  ];
}

export function resumedLines(cli: Session, agent: string, { paused, budget }: ResultOf<'manage', 'resume'>): Lines {
  return [
    `Resumed ${agent}.`,
    paused
      ? explanation({ reason: `But it has used ${describeBudget(budget)}.`, mend: `aweek top-up ${agent}` }, '', yellow)
      : heartbeatWarning(cli),
  ];
}

function allowance(limit: number): string {
  return limit > 0 ? `${formatTokens(limit)} more tokens this week` : 'without a limit on tokens';
}

export function topUpConsequence(agent: string, budget: Budget, limit: number): string {
  return `${agent} has used ${describeBudget(budget)}. This lets it spend ${allowance(limit)}.`;
}

export function toppedUpLines(agent: string, limit: number, { paused }: ResultOf<'manage', 'topUp'>): Lines {
  return [
    paragraph(`Topped up ${agent}: it may spend ${allowance(limit)}.`),
    paused && explanation({ reason: 'It is still paused.', mend: `aweek resume ${agent}` }, '', yellow),
  ];
}

export function deletedLines(
  agent: string,
  { returned, identity: file }: ResultOf<'manage', 'delete'>,
  withIdentity = false,
): Lines {
  return [
    `Deleted ${agent}.`,
    returned.length > 0 && `${plural(returned.length, 'task')} in its queue came back undone.`,
    withIdentity && file?.scope === 'user' && yellow('Its identity file serves all your projects, so it stays.'),
    file && dim(`${file.deleted ? 'Deleted' : 'Kept'}: ${file.path}`),
  ];
}
