import { formatTokens } from '../../core/budget/usage.ts';
import { plural } from '../../core/text/text.ts';
import { requireLegacyData } from '../../import/project.ts';
import { table } from '../layout.ts';
import type { Session } from '../session.ts';
import { explanation, paragraph, section } from '../views/prose.ts';
import { stepLines } from '../views/steps.ts';

export async function importLegacy(cli: Session): Promise<void> {
  requireLegacyData(cli.project);
  const confirmed = await cli.confirm(
    `This removes aweek 0.2's heartbeat, backs up ${cli.project.dataDir} and converts it in place.`,
  );
  const report = await cli.progress('Importing', () => cli.aweek.setup.import({ confirmed }));
  cli.show(report, ({ agents, timeZone, backup, steps, warnings }) => [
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
  ]);
}
