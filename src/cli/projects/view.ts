import { formatTokens, formatUsd, type Spend } from '../../core/budget/usage.ts';
import { asName } from '../../core/text/quote.ts';
import { plural, shellQuote } from '../../core/text/text.ts';
import type { ResultOf } from '../../skills/registry.ts';
import { bold, dim, type Lines, yellow } from '../terminal.ts';
import { explanation, nextStep, paragraph } from '../views/prose.ts';

type Listed = ResultOf<'projects', 'list'>;

/** For the kinds of inbox item that are no nouns themselves. */
const NOUNS: Record<string, string> = {
  permission: 'refused permission',
  blocked: 'blocked task',
  stopped: 'stopped agent',
  routine: 'paused routine',
  failed: 'failed task',
  unconfirmed: 'unconfirmed result',
  refused: 'refusal',
};

function spendText({ tokens, usd, partial }: Spend & { partial: boolean }): string {
  return `${partial ? 'at least ' : ''}${formatTokens(tokens)} tokens (${formatUsd(usd)})`;
}

function rowLines({ dir, current, agents = 0, waiting = {}, spend, reason, mend }: Listed['projects'][number]): Lines {
  const waits = Object.entries(waiting).map(([kind, count]) => plural(count, NOUNS[kind] ?? kind));
  const inbox = waits.length > 0 ? `Waiting for you: ${waits.join(', ')}.` : 'Nothing waits.';
  return [
    bold(asName(dir)) + dim(current ? '  this project' : ''),
    spend && paragraph(`${plural(agents, 'agent')}, ${spendText(spend)}. ${inbox}`, '  '),
    waits.length > 0 && nextStep(`aweek inbox --project-dir ${shellQuote(dir)}`, '  '),
    explanation({ reason, mend }, '  ', yellow),
    '',
  ];
}

export function projectLines({ projects, spend }: Listed): Lines {
  if (projects.length === 0) return ['You have no projects yet. Set one up in its folder:', nextStep('aweek setup')];
  return [projects.map(rowLines), `This week, in ${plural(projects.length, 'project')}: ${spendText(spend)}.`];
}
