import { invalidInput } from '../../core/errors.ts';
import type { JobKind, SchedulerName } from '../../service/installed.ts';
import { changed, type Step } from '../../service/steps.ts';
import type { Removal } from '../../skills/setup/teardown.ts';
import type { Session } from '../session.ts';
import type { Lines } from '../terminal.ts';
import { parsePort } from '../typed.ts';
import { stepLines, warningLines } from '../views/steps.ts';

const JOB_TITLES = { heartbeat: 'The heartbeat', serve: 'The login service' };

export function installLines(job: JobKind, scheduler: SchedulerName, steps: Step[]): Lines {
  const state = changed(...steps) ? 'is installed' : 'was installed already';
  return [stepLines(steps), `${JOB_TITLES[job]} ${state} in ${scheduler}. Check it with \`aweek doctor\`.`];
}

export async function install(
  cli: Session,
  job: JobKind,
  { scheduler, port }: { scheduler?: SchedulerName; port?: string },
): Promise<void> {
  if (job === 'heartbeat' && port !== undefined)
    throw invalidInput('The heartbeat has no port.', 'For the dashboard, run `aweek service install serve --port N`.');
  const portNumber = port === undefined ? undefined : parsePort(port);
  const { installHeartbeat, installLoginService } = cli.aweek.setup;
  const report = await cli.confirming((confirmed) =>
    cli.progress('Installing', () =>
      job === 'heartbeat'
        ? installHeartbeat({ scheduler, confirmed })
        : installLoginService({ scheduler, confirmed, port: portNumber }),
    ),
  );
  cli.show(report, (shown) => [installLines(job, shown.scheduler, shown.steps), warningLines(shown.warnings)]);
}

function consequencesOf(removal: Removal, dataDir: string): string[] {
  const data = `This ends live runs and deletes ${dataDir} for good, with every plan, run and deliverable. Identity files stay.`;
  return {
    heartbeat: ["This ends live runs and removes this project's heartbeat, so nothing starts by itself."],
    'login-service': ['This stops `aweek serve` and removes it as a login service.'],
    data: [data],
    all: [data, "This also removes this project's heartbeat and login service."],
  }[removal];
}

async function takeAway(cli: Session, removal: Removal): Promise<void> {
  for (const consequence of consequencesOf(removal, cli.project.dataDir)) await cli.confirm(consequence);
  const result = await cli.progress('Removing', () => cli.aweek.setup.teardown({ remove: removal, confirmed: true }));
  cli.show(result, ({ steps, warnings }) => [
    changed(...steps) ? stepLines(steps) : 'There was nothing to remove.',
    warningLines(warnings),
  ]);
}

export function remove(cli: Session, job: JobKind): Promise<void> {
  return takeAway(cli, job === 'serve' ? 'login-service' : job);
}

function chooseRemoval(cli: Session): Promise<Removal> {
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

export async function teardown(cli: Session, removal: Removal | undefined): Promise<void> {
  await takeAway(cli, removal ?? (await chooseRemoval(cli)));
}
