import { AweekError } from '../../core/errors.ts';
import type { RunnerName } from '../../core/fields.ts';
import { RUNNER_TITLES } from '../../core/outage.ts';
import { clip } from '../../core/text.ts';
import { formatDuration } from '../../core/time.ts';
import { findOnPath } from '../../runners/path.ts';
import type { InstallReport } from '../../service/install.ts';
import { table, wrap } from '../layout.ts';
import type { Session } from '../session.ts';
import { stepLines, warningLines } from '../steps.ts';
import { type Lines, print, safe } from '../terminal.ts';
import { installLines } from './service.ts';

interface SetupOptions {
  timeZone?: string;
  runner?: RunnerName;
  heartbeat: boolean;
}

const NO_SCHEDULER = ['ENO_SCHEDULER', 'EUNSUPPORTED_PLATFORM'];

const NEXT_STEPS = {
  heartbeat: ['aweek service install', 'run agents unattended'],
  hire: ['aweek hire', 'hire your first agent'],
};

/** Undefined when nobody is there to answer, which leaves the offer open. */
async function wantsHeartbeat(cli: Session, allowed: boolean): Promise<boolean | undefined> {
  if (!allowed || cli.options.yes) return allowed;
  if (!cli.interactive) return undefined;
  const every = formatDuration(cli.config.heartbeatIntervalSec * 1000);
  const message = `Install the heartbeat? Every ${every}, this system's scheduler will start\nwhatever work is due, unattended.`;
  return cli.ask((prompts) => prompts.confirm({ message }));
}

/** A system with no scheduler, such as a container, is still set up. */
async function offerHeartbeat(cli: Session, allowed: boolean): Promise<Partial<InstallReport>> {
  const wanted = await wantsHeartbeat(cli, allowed);
  if (wanted === false) await cli.aweek.setup.decline({ offer: 'heartbeat' });
  if (!wanted) return {};
  try {
    return await cli.progress('Installing the heartbeat', () => cli.aweek.setup.installHeartbeat({ confirmed: true }));
  } catch (error) {
    if (!(error instanceof AweekError && NO_SCHEDULER.includes(error.code))) throw error;
    return { warnings: [{ message: `No heartbeat was installed. ${error.message}`, mend: error.hint }] };
  }
}

async function offerHiring(cli: Session): Promise<void> {
  const { subagents } = await cli.aweek.hire.discover();
  const slugs = subagents.map(({ slug }) => slug);
  const adoptions = [
    { value: 'all', label: `Hire all the subagents found (${slugs.length})`, hint: clip(slugs.join(', '), 40) },
    { value: 'some', label: 'Pick some' },
  ];
  const options = [...(slugs.length > 0 ? adoptions : []), { value: 'skip', label: 'Skip' }];
  const choice = await cli.ask((prompts) => prompts.select({ message: 'Who should be on the team?', options }));
  if (choice === 'skip') return void (await cli.aweek.setup.decline({ offer: 'hire' }));
  const listed = subagents.map(({ slug, description }) => ({ value: slug, hint: clip(safe(description), 50) }));
  const chosen =
    choice === 'all' ? slugs : await cli.ask((prompts) => prompts.multiselect({ message: 'Hire', options: listed }));
  const { hired } = await cli.aweek.hire.adopt({ slugs: chosen });
  print(wrap(`Hired ${hired.join(', ')}. Give them work with \`aweek plan add\`.`));
}

export async function setup(cli: Session, { timeZone, runner, heartbeat }: SetupOptions): Promise<void> {
  const project = await cli.confirming((confirmed) => cli.aweek.setup.init({ timeZone, runner, confirmed }));
  const usesOpenCode = project.runner === 'opencode' || findOnPath('opencode', process.env);
  const steps = [...project.steps, ...(usesOpenCode ? (await cli.aweek.setup.installSkills()).steps : [])];
  // Each part is shown as it is done, since a question may follow it.
  const tell = (lines: Lines): void => print(cli.options.json ? [] : lines);
  const settings = `Tasks run in ${RUNNER_TITLES[project.runner]}, on ${project.timeZone} time.`;
  tell([stepLines(steps), settings, warningLines(project.warnings)]);

  const job = project.ask.includes('heartbeat') ? await offerHeartbeat(cli, heartbeat) : {};
  const told = project.warnings.map(({ message }) => message);
  const warnings = (job.warnings ?? []).filter(({ message }) => !told.includes(message));
  if (job.scheduler && job.steps) tell(['', installLines('heartbeat', job.scheduler, job.steps)]);
  tell(warningLines(warnings));

  if (project.ask.includes('hire') && cli.interactive && !cli.options.yes) await offerHiring(cli);
  const { ask } = await cli.aweek.setup.init();
  const next = ask.filter((offer) => offer === 'hire' || !job.warnings).map((offer) => NEXT_STEPS[offer]);
  const all = { steps: [...steps, ...(job.steps ?? [])], warnings: [...project.warnings, ...warnings] };
  cli.show({ ...project, ...all, ask }, () =>
    next.length > 0 ? ['', 'Next:', table([], next).map((line) => `  ${line}`)] : [],
  );
}
