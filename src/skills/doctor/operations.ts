import { existsSync } from 'node:fs';
import { explainAbsence } from '../../backup/losses.ts';
import { describeError } from '../../core/errors.ts';
import { readConfig } from '../../store/config.ts';
import { webSearchWarnings } from '../hire/web-search.ts';
import { type Context, operation } from '../operation.ts';
import { checkBackups } from './backups.ts';
import { type Check, fail, warn } from './check.ts';
import { checkClock } from './clock.ts';
import { checkDataFiles, checkFaults, checkPermissions } from './data.ts';
import { checkGit } from './git.ts';
import { checkIdentityFiles } from './identity-files.ts';
import { checkJobs, scheduledEnvironment } from './jobs.ts';
import { checkLoginsAsTheJob } from './launchd.ts';
import { checkLeftovers } from './leftovers.ts';
import { checkLocks } from './locks.ts';
import { checkLogins } from './logins.ts';
import { checkMachines } from './machines.ts';
import { checkChosenResults } from './notifications.ts';
import { checkIdentity, needsRepair, repairAfterMove } from './repair.ts';
import { checkPatterns, checkSandbox } from './sandbox.ts';
import { checkSlack } from './slack.ts';

/** Whatever stops one group of checks is a finding, and the other groups still run. */
async function examine(name: string, check: () => Check[] | Promise<Check[]>): Promise<Check[]> {
  try {
    return await check();
  } catch (error) {
    const { message, hint } = describeError(error);
    return [fail(name, message, hint)];
  }
}

async function checkProject(context: Context): Promise<Check[]> {
  try {
    readConfig(context.project);
  } catch (error) {
    throw explainAbsence(error, context.project.dir, context.env);
  }
  const scheduled = await scheduledEnvironment(context);
  return [
    ...checkIdentity(context),
    ...(await examine('locks', () => checkLocks(context.project))),
    ...(await examine('heartbeat', () => checkJobs(context))),
    ...(await examine('clock', () => checkClock(context))),
    ...(await examine('login', () => checkLoginsAsTheJob(context, scheduled))),
    ...webSearchWarnings(context).map(({ message, mend }) => warn('web search', message, mend)),
    ...(await examine('sandbox', () => checkSandbox(context, scheduled ?? context.env))),
    ...(await examine('machines', () => checkMachines(context, scheduled))),
    ...(await examine('patterns', () => checkPatterns(context))),
    ...(await examine('identities', () => checkIdentityFiles(context))),
    ...checkDataFiles(context, scheduled ?? context.env),
    ...(await examine('notifications', () => checkFaults(context))),
    ...(await examine('notifications', () => checkChosenResults(context))),
    ...(await examine('slack', () => checkSlack(context))),
  ];
}

export const operations = {
  logins: operation({
    summary: "Checks only each CLI's version and login, with the scheduled job's environment if there is one",
    effect: 'read',
    input: {},
    handler: async (_, context) => ({ checks: await checkLogins(context, await scheduledEnvironment(context)) }),
  }),

  repair: operation({
    summary: 'Brings the installed jobs and the worktrees along after the project has been moved or renamed',
    effect: 'write',
    input: {},
    handler: async (_, context) => ({ repairs: await repairAfterMove(context) }),
  }),

  check: operation({
    summary: "Checks the job, the last tick, each CLI's login as the job sees it, data files and permissions",
    effect: 'read',
    beforeSetup: true,
    input: {},
    async handler(_, context) {
      const { project } = context;
      const checks = await examine('project', () => checkProject(context));
      if (existsSync(project.dataDir))
        checks.push(
          ...(await examine('leftovers', () => checkLeftovers(project))),
          ...(await examine('permissions', () => checkPermissions(project))),
          ...(await examine('git', () => checkGit(project, context.env))),
        );
      checks.push(...(await examine('backups', () => checkBackups(context))));
      const healthy = checks.every(({ status }) => status !== 'fail');
      return {
        healthy,
        checks,
        needsRepair: await Promise.resolve(context)
          .then(needsRepair)
          .catch(() => false),
      };
    },
  }),
};
