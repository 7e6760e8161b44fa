import { invalidInput } from '../../core/errors.ts';
import { changed } from '../../service/steps.ts';
import type { Removal } from '../../skills/setup/teardown.ts';
import type { Session } from '../session.ts';
import { stepLines, warningLines } from '../views/steps.ts';

function consequencesOf(removal: Removal, dataDir: string): string[] {
  const data = `This ends live runs and deletes ${dataDir} for good, with every plan, run and deliverable. Identity files stay.`;
  return {
    heartbeat: ["This ends live runs and removes this project's heartbeat, so nothing starts by itself."],
    'login-service': ['This stops `aweek serve` and removes it as a login service.'],
    data: [data],
    all: [data, "This also removes this project's heartbeat and login service."],
  }[removal];
}

export async function confirmAndRemove(cli: Session, removal: Removal): Promise<void> {
  for (const consequence of consequencesOf(removal, cli.project.dataDir)) await cli.confirm(consequence);
  const result = await cli.progress('Removing', () => cli.aweek.setup.teardown({ remove: removal, confirmed: true }));
  cli.show(result, ({ steps, warnings }) => [
    changed(...steps) ? stepLines(steps) : 'There was nothing to remove.',
    warningLines(warnings),
  ]);
}

export function chooseRemoval(cli: Session): Promise<Removal> {
  if (!cli.interactive)
    throw invalidInput('Say what to remove: heartbeat, data or all.', 'For example, `aweek teardown heartbeat --yes`.');
  return cli.ask((prompts) =>
    prompts.select<Removal>({
      message: 'What should be removed?',
      options: [
        { value: 'heartbeat', label: 'The heartbeat', hint: 'agents and their history stay' },
        { value: 'data', label: 'The data', hint: '.aweek/' },
        { value: 'all', label: 'Both', hint: 'and the login service' },
      ],
    }),
  );
}
