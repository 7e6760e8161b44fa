import { AweekError } from '../../core/errors.ts';
import { SECOND } from '../../core/time/instant.ts';
import { formatDuration } from '../../core/time/time.ts';
import { findOnPath } from '../../process/path.ts';
import { ALL_RUNNERS, RUNNERS } from '../../runners/descriptions.ts';
import type { InstallReport } from '../../service/install.ts';
import type { ResultOf } from '../../skills/registry.ts';
import type { Session } from '../session.ts';
import { type Lines, print } from '../terminal.ts';
import { nextStep, paragraph } from '../views/prose.ts';
import { stepLines, warningLines } from '../views/steps.ts';
import { installLines } from './install.ts';
import { offerSandbox, sandboxAdvice } from './sandbox-offer.ts';

const NO_SCHEDULER = ['ENO_SCHEDULER', 'EUNSUPPORTED_PLATFORM'];

/** Undefined when nobody is there to answer, which leaves the offer open. */
async function wantsHeartbeat(cli: Session, allowed: boolean): Promise<boolean | undefined> {
  if (!allowed || cli.options.yes) return allowed;
  if (!cli.interactive) return undefined;
  const every = formatDuration(cli.config.heartbeatIntervalSec * SECOND);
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
  print('');
  await (await import('../hire/menu.ts')).offerHire(cli);
  if ((await cli.aweek.setup.init()).ask.includes('hire')) await cli.aweek.setup.decline({ offer: 'hire' });
}

/** What follows `setup init`: installs the skills, then offers the heartbeat, the sandbox and a first agent. */
export async function finishSetup(
  cli: Session,
  project: ResultOf<'setup', 'init'>,
  chosen: { heartbeat: boolean; sandbox?: boolean },
): Promise<void> {
  const needsSkills = ALL_RUNNERS.some(
    ({ name, skillsFolder }) => skillsFolder && (name === project.runner || findOnPath(name, process.env)),
  );
  const skills = needsSkills ? await cli.aweek.setup.installSkills() : { steps: [], warnings: [] };
  const steps = [...project.steps, ...skills.steps];
  const warnings = [...project.warnings, ...skills.warnings];
  // Each part is shown as it is done, since a question may follow it.
  const tell = (lines: Lines): void => print(cli.options.json ? [] : lines);
  const settings = `Tasks run in ${RUNNERS[project.runner].title}, on ${project.timeZone} time.`;
  tell([stepLines(steps), settings, warningLines(warnings)]);

  const job = project.ask.includes('heartbeat') ? await offerHeartbeat(cli, chosen.heartbeat) : {};
  const untold = (job.warnings ?? []).filter(({ message }) => !warnings.some((told) => told.message === message));
  if (job.scheduler && job.steps) tell(['', installLines('heartbeat', job.scheduler, job.steps)]);
  tell(warningLines(untold));
  untold.push(...(await offerSandbox(cli, project.offerSandbox, chosen.sandbox)));

  if (project.ask.includes('hire') && cli.interactive && !cli.options.yes) await offerHiring(cli);
  const team = await cli.aweek.summary.team();
  const { ask, offerSandbox: isOpen } = await cli.aweek.setup.init();
  const result = {
    ...project,
    steps: [...steps, ...(job.steps ?? [])],
    warnings: [...warnings, ...untold],
    ask,
    offerSandbox: isOpen,
  };
  cli.show(result, () => [
    team.heartbeat.state === 'not-installed' &&
      !job.warnings && ['', paragraph(team.heartbeat.reason), nextStep(team.heartbeat.mend)],
    isOpen && chosen.sandbox === undefined && (!cli.interactive || cli.options.yes) && sandboxAdvice(),
    team.agents.length === 0 && ['', 'Nobody is hired yet.', nextStep('aweek hire')],
  ]);
}
