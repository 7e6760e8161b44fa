import { Type } from '@sinclair/typebox';
import { OneOf, RunnerName, Text } from '../../core/fields.ts';
import { checkTimeZone } from '../../core/time/time.ts';
import { isWatched, wake } from '../../heartbeat/wake.ts';
import { showOnDesktop } from '../../notify/desktop.ts';
import { packageRoot } from '../../process/installation.ts';
import { findOnPath } from '../../process/path.ts';
import { RUNNERS } from '../../runners/descriptions.ts';
import { inspectCli, whatToInstall } from '../../runners/version.ts';
import { installedHeartbeat } from '../../service/installed.ts';
import type { Warning } from '../../service/job.ts';
import { changed, type Step } from '../../service/steps.ts';
import { defaultRunner, systemZone, thisHost, zoneWarnings } from '../../service/this-machine.ts';
import { isSetUp, writeConfig } from '../../store/config.ts';
import { ensureIdentity } from '../../store/identity.ts';
import { agentSlugs } from '../../store/records/agents.ts';
import { declineOffer, Offer, readDeclined } from '../../store/records/offers.ts';
import { changeSetting } from '../config/operations.ts';
import { Confirmed, type Context, operation, requireConfirmation } from '../operation.ts';
import { describeOffer, isSandboxOffered } from '../sandbox/offer.ts';
import { vanishedTeamWarnings } from './vanished-team.ts';

const Scheduler = Type.Optional(
  OneOf(['launchd', 'systemd', 'cron'], { description: 'Unset, the one in use or the usual one for this system' }),
);

/** What a skill or command should still put to the owner. */
function openOffers({ project }: Context): Offer[] {
  const open: Offer[] = [];
  if (!installedHeartbeat(project.dir) && !isWatched(project)) open.push('heartbeat');
  if (agentSlugs(project).length === 0) open.push('hire');
  return open.filter((offer) => !readDeclined(project).includes(offer));
}

async function runnerWarnings({ config: { runner }, env, project }: Context): Promise<Warning[]> {
  const found = await inspectCli(runner, env, project.dir);
  const other = 'Or choose the other runner with `aweek config runner`.';
  if (found) return found.unfit ? [{ message: `No task can run yet. ${found.unfit}`, mend: other }] : [];
  const message = `${RUNNERS[runner].title} (\`${runner}\`) is not on PATH, so no task can run yet.`;
  return [{ message, mend: `${whatToInstall(runner)} ${other}` }];
}

/** macOS drops a script's notifications without a word until the owner allows them, so setup sends one to look for. */
async function testNotice({ config, env }: Context): Promise<Warning[]> {
  if (!config.desktopNotifications || process.platform !== 'darwin') return [];
  await showOnDesktop({ title: 'Notifications work', body: 'aweek will tell you here when it needs you.' }, env);
  return [
    {
      message: 'aweek has sent a test notification.',
      mend: 'If none appeared, allow notifications for Script Editor in System Settings.',
    },
  ];
}

function commandWarnings(env: Context['env']): Warning[] {
  if (findOnPath('aweek', env)) return [];
  const message = "OpenCode's slash commands call `aweek`, which is not on PATH.";
  return [{ message, mend: 'In a clone of aweek, run `npm pack && npm install --global ./aweek-*.tgz`.' }];
}

type Choices = { timeZone?: string; runner?: RunnerName };

function writeSettings(chosen: Choices, input: { confirmed?: boolean }, context: Context): Step['outcome'] {
  const { project, env } = context;
  if (!isSetUp(project)) {
    project.create();
    return project.transact((tx) => {
      if (isSetUp(tx)) return 'skipped';
      const timeZone = chosen.timeZone ?? context.brought?.timeZone ?? systemZone();
      writeConfig(tx, { timeZone, runner: chosen.runner ?? defaultRunner(env) });
      return 'created';
    });
  }
  const { config } = context;
  const differing = (['timeZone', 'runner'] as const).filter((key) => chosen[key] && chosen[key] !== config[key]);
  if (differing.length === 0) return 'skipped';
  const changes = differing.map((key) => `${key} ${config[key]} with ${chosen[key]}`).join(' and ');
  requireConfirmation(input, `The project is set up already, and this overwrites ${changes}.`);
  project.transact((tx) => differing.map((key) => changeSetting(tx, key, chosen[key])));
  return 'updated';
}

export const operations = {
  init: operation({
    summary: 'Sets a project up, or leaves it as it is, and says what is still to offer. It installs no heartbeat',
    effect: 'write',
    beforeSetup: true,
    setsUp: true,
    input: { timeZone: Type.Optional(Text(64)), runner: Type.Optional(RunnerName), confirmed: Confirmed },
    async handler(input, context) {
      const chosen = { timeZone: input.timeZone && checkTimeZone(input.timeZone), runner: input.runner };
      const passedOver = vanishedTeamWarnings(context.project, context.env, input);
      const outcome = writeSettings(chosen, input, context);
      const { project, config } = context;
      ensureIdentity(project, context.env);
      const steps: Step[] = [{ name: 'project', outcome, path: project.dataDir }];
      return {
        projectDir: project.dir,
        timeZone: config.timeZone,
        runner: config.runner,
        steps,
        warnings: changed(...steps)
          ? [
              ...passedOver,
              ...zoneWarnings(config.timeZone),
              ...(await runnerWarnings(context)),
              ...(await testNotice(context)),
            ]
          : [],
        ask: openOffers(context),
        // Apart from `ask`, whose readers may take an entry that they do not know for a fault.
        offerSandbox: isSandboxOffered(context),
      };
    },
  }),

  import: operation({
    summary:
      "Converts this folder from aweek 0.2 in place, after making a backup and removing that version's heartbeat",
    effect: 'destructive',
    beforeSetup: true,
    input: { confirmed: Confirmed },
    handler: async (_, context) => (await import('../../import/project.ts')).importProject(context),
  }),

  decline: operation({
    summary: 'Remembers that the owner said no to an offer, so that it is not made again',
    effect: 'write',
    input: { offer: Offer },
    handler({ offer }, context) {
      context.project.transact((tx) => declineOffer(tx, offer));
      return { ask: openOffers(context) };
    },
  }),

  sandbox: operation({
    summary: "Tries the sandbox, and lists the project's package registries and the patterns that would be ways out",
    effect: 'read',
    input: {},
    handler: (_, context) => describeOffer(context),
  }),

  installHeartbeat: operation({
    summary: "Installs a job in the system's scheduler that runs this project's agents unattended",
    effect: 'destructive',
    input: { scheduler: Scheduler, confirmed: Confirmed },
    async handler({ scheduler }, { project, config, env }) {
      const { installHeartbeat } = await import('../../service/install.ts');
      const intervalSec = config.heartbeatIntervalSec;
      const report = await installHeartbeat(project.dir, thisHost(env), { intervalSec, scheduler });
      // A first tick shows that the job can run. A repeat that changed nothing has nothing to show.
      if (changed(...report.steps)) await wake(project, env);
      return { ...report, warnings: [...report.warnings, ...zoneWarnings(config.timeZone)] };
    },
  }),

  installLoginService: operation({
    summary: 'Installs `aweek serve` as a login service, so that the dashboard and the Slack bot stay up',
    effect: 'destructive',
    input: {
      port: Type.Optional(Type.Integer({ minimum: 1, maximum: 65_535, expected: 'a port from 1 to 65535' })),
      scheduler: Scheduler,
      confirmed: Confirmed,
    },
    handler: async (input, { project, env }) =>
      (await import('../../service/install.ts')).installLoginService(project.dir, thisHost(env), input),
  }),

  installSkills: operation({
    summary: "Installs aweek's skills in OpenCode, as aweek-<name>. Upgrades refresh them",
    effect: 'write',
    beforeSetup: true,
    input: {},
    handler: async (_, { env }) => ({
      steps: [(await import('../../service/opencode-skills.ts')).installSkills(packageRoot, env)],
      warnings: commandWarnings(env),
    }),
  }),

  teardown: operation({
    summary:
      "Ends live runs and removes the heartbeat, the login service, the project's data, or all three; or its backups",
    effect: 'destructive',
    beforeSetup: true,
    input: {
      remove: OneOf(['heartbeat', 'login-service', 'data', 'backups', 'all']),
      backups: Type.Optional(Type.Boolean({ description: 'Also delete the backups, which are otherwise left' })),
      confirmed: Confirmed,
    },
    handler: async ({ remove, backups = false }, { project, env }) =>
      (await import('./teardown.ts')).tearDown(remove, backups, project, env),
  }),
};
