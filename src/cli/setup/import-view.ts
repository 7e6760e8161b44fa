import { formatTokens } from '../../core/budget/usage.ts';
import { plural } from '../../core/text/text.ts';
import type { ResultOf } from '../../skills/registry.ts';
import { table } from '../layout.ts';
import type { Lines } from '../terminal.ts';
import { explanation, paragraph, section } from '../views/prose.ts';
import { stepLines } from '../views/steps.ts';

export function importLines({ agents, timeZone, backup, steps, warnings }: ResultOf<'setup', 'import'>): Lines {
  return [
    paragraph(`Imported ${plural(agents.length, 'agent')}, in ${timeZone}.`),
    '',
    table(
      ['Agent', 'Weeks', 'Tasks', 'Runs', 'Tokens', 'Routines', 'Goals'],
      agents.map(({ slug, weeks, tasks, runs, tokens, routines, goals }) =>
        [slug, weeks, tasks, runs, formatTokens(tokens), routines, goals].map(String),
      ),
      { right: [1, 2, 3, 4, 5, 6] },
    ),
    '',
    stepLines([...steps, { name: 'backup', outcome: 'created', path: backup }]),
    section(
      'What to know',
      warnings.map(({ message, mend }) => explanation({ reason: message, mend }, '  ')),
    ),
  ];
}
