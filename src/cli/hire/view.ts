import type { ResultOf } from '../../skills/registry.ts';
import { table } from '../layout.ts';
import { dim, type Lines, yellow } from '../terminal.ts';
import { issueLines, nextStep, paragraph } from '../views/prose.ts';
import { warningLines } from '../views/steps.ts';

const CREATE = 'aweek hire --create';

export function firstSteps(slug: string | undefined): Lines {
  if (!slug) return [];
  return [
    '',
    'Next, write its goals and plan its week:',
    nextStep(`aweek plan strategy ${slug} --edit`),
    nextStep(`aweek plan add ${slug}`),
  ];
}

export function hiredLines({ slug, path, identity, warnings = [] }: ResultOf<'hire', 'create'>): Lines {
  return [
    `Hired ${slug}.`,
    identity === 'kept' && yellow('It had an identity file already, which is used as it is.'),
    dim(`Identity: ${path}`),
    warningLines(warnings),
  ];
}

export function foundLines({ subagents, issues }: ResultOf<'hire', 'discover'>): Lines {
  const free = subagents.filter(({ hired }) => !hired);
  const rows = subagents.map(({ slug, scope, hired, description }) => [slug, scope, hired ? 'yes' : 'no', description]);
  return [
    rows.length > 0
      ? table(['Subagent', 'Scope', 'Hired', 'Description'], rows, { keep: [0] })
      : 'No subagent was found.',
    issueLines(issues),
    '',
    free[0] && [nextStep('aweek hire --all'), nextStep(`aweek hire ${free[0].slug}`)],
    nextStep('aweek hire --template'),
    nextStep(CREATE),
  ];
}

export function adoptedLines({ hired, skipped, issues, warnings = [] }: ResultOf<'hire', 'adopt'>): Lines {
  return [
    hired.length > 0 && paragraph(`Hired ${hired.join(', ')}.`),
    skipped.length > 0 && paragraph(`Hired already: ${skipped.join(', ')}.`, '', dim),
    hired.length + skipped.length === 0 && [
      'No subagent was found to hire. Create an agent instead:',
      nextStep(CREATE),
    ],
    issueLines(issues),
    warningLines(warnings),
    firstSteps(hired[0]),
  ];
}
