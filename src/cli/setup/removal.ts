import { invalidInput } from '../../core/errors.ts';
import { changed } from '../../service/steps.ts';
import type { Removal } from '../../skills/setup/teardown.ts';
import type { Session } from '../session.ts';
import { stepLines, warningLines } from '../views/steps.ts';

const BACKUPS = "This deletes this project's backups for good, so nothing can be restored from them.";

function consequencesOf(removal: Removal, dataDir: string): string[] {
  const data = `This ends live runs and deletes ${dataDir}, with every plan, run and deliverable, for good unless a backup holds them. Identity files stay.`;
  return {
    heartbeat: ["This ends live runs and removes this project's heartbeat, so nothing starts by itself."],
    'login-service': ['This stops `aweek serve` and removes it as a login service.'],
    data: [data],
    backups: [BACKUPS],
    all: [data, "This also removes this project's heartbeat and login service."],
  }[removal];
}

export async function confirmAndRemove(cli: Session, removal: Removal, backups?: boolean): Promise<void> {
  const consequences = new Set([...consequencesOf(removal, cli.project.dataDir), ...(backups ? [BACKUPS] : [])]);
  for (const consequence of consequences) await cli.confirm(consequence);
  const result = await cli.progress('Removing', () =>
    cli.aweek.setup.teardown({ remove: removal, backups, confirmed: true }),
  );
  cli.show(result, ({ steps, warnings }) => [
    changed(...steps) ? stepLines(steps) : 'There was nothing to remove.',
    warningLines(warnings),
  ]);
}

export function chooseRemoval(cli: Session): Promise<Removal> {
  if (!cli.interactive)
    throw invalidInput(
      'Say what to remove: heartbeat, data, backups or all.',
      'For example, `aweek teardown heartbeat --yes`.',
    );
  return cli.ask((prompts) =>
    prompts.select<Removal>({
      message: 'What should be removed?',
      options: [
        { value: 'heartbeat', label: 'The heartbeat', hint: 'agents and their history stay' },
        { value: 'data', label: 'The data', hint: '.aweek/' },
        { value: 'all', label: 'Both', hint: 'and the login service' },
        { value: 'backups', label: 'The backups', hint: 'which the others leave' },
      ],
    }),
  );
}
