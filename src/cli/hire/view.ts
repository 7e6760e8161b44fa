import { describeLimits } from '../../core/access/tool-limits.ts';
import { oneLine } from '../../core/text/text.ts';
import type { FromFile } from '../../skills/hire/from-file.ts';
import type { ResultOf } from '../../skills/registry.ts';
import { table } from '../layout.ts';
import { dim, type Lines, yellow } from '../terminal.ts';
import { fields, issueLines, nextStep, paragraph, section } from '../views/prose.ts';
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

export function takenLines({ slug, model, access, toolLimits = [], leftOut }: FromFile): Lines {
  const rows = {
    Model: model,
    Access: access && 'read: it changes only its deliverables',
    Limits: describeLimits(toolLimits).join('\n'),
    'Left out': leftOut.map(({ field, reason }) => `${field}: ${reason}`).join('\n'),
  };
  return Object.values(rows).some(Boolean) ? ['', paragraph(`From the file of ${slug}:`), fields(rows)] : [];
}

export function hiredLines({ slug, path, identity, taken, warnings = [] }: ResultOf<'hire', 'create'>): Lines {
  return [
    `Hired ${slug}.`,
    identity === 'kept' && yellow('It had an identity file already, which is used as it is.'),
    dim(`Identity: ${path}`),
    taken && takenLines(taken),
    warningLines(warnings),
  ];
}

type Found = ResultOf<'hire', 'discover'>['subagents'][number];

const hiredCell = ({ hired, hiredAs }: Found): string => (hiredAs ? `as ${hiredAs}` : hired ? 'yes' : 'no');

function pluginLines(subagents: Found[]): Lines {
  const plugins = new Set(subagents.flatMap(({ plugin }) => plugin?.name ?? []));
  return [...plugins].map((name) => {
    const rows = subagents
      .filter(({ plugin }) => plugin?.name === name)
      .map((each) => [each.slug, hiredCell(each), oneLine(each.description)]);
    return section(`Plugin ${name}`, [table(['Subagent', 'Hired', 'Description'], rows, { keep: [0] })]);
  });
}

export function foundLines({ subagents, issues }: ResultOf<'hire', 'discover'>): Lines {
  const own = subagents.filter(({ plugin }) => !plugin);
  const next = [...own, ...subagents].find(({ hired }) => !hired);
  const rows = own.map((each) => [each.slug, each.scope, hiredCell(each), oneLine(each.description)]);
  return [
    rows.length > 0 && table(['Subagent', 'Scope', 'Hired', 'Description'], rows, { keep: [0] }),
    subagents.length === 0 && 'No subagent was found.',
    pluginLines(subagents),
    issueLines(issues),
    '',
    next && [!next.plugin && nextStep('aweek hire --all'), nextStep(`aweek hire ${next.slug}`)],
    nextStep('aweek hire --template'),
    nextStep(CREATE),
  ];
}

export function adoptedLines(
  { hired, skipped, taken, issues, warnings = [] }: ResultOf<'hire', 'adopt'>,
  ofSkipped: Lines,
): Lines {
  return [
    hired.length > 0 && paragraph(`Hired ${hired.join(', ')}.`),
    skipped.length > 0 && paragraph(`Hired already: ${skipped.join(', ')}.`, '', dim),
    hired.length + skipped.length === 0 && [
      'No subagent was found to hire. Create an agent instead:',
      nextStep(CREATE),
    ],
    taken.map(takenLines),
    ofSkipped,
    issueLines(issues),
    warningLines(warnings),
    firstSteps(hired[0]),
  ];
}
