// The doctor's checks of the installed jobs and the last tick.
import { existsSync, readFileSync } from 'node:fs';
import { messageOf } from '../../core/errors.ts';
import { clip } from '../../core/text/text.ts';
import type { Environment } from '../../files/environment.ts';
import { isWatched } from '../../heartbeat/wake.ts';
import { abandonedJob, jobWarnings } from '../../service/install.ts';
import {
  type InstalledJob,
  installedHeartbeat,
  installedJob,
  type JobKind,
  recordedJob,
} from '../../service/installed.ts';
import { jobFor } from '../../service/job.ts';
import { checkLauncher } from '../../service/launcher.ts';
import { schedulers } from '../../service/schedulers.ts';
import { zoneWarnings } from '../../service/this-machine.ts';
import { heartbeatHealth } from '../heartbeat/health.ts';
import type { Context } from '../operation.ts';
import { type Check, fail, ok, warn } from './check.ts';

/** Undefined without an installed heartbeat. */
export async function scheduledEnvironment({ project }: Context): Promise<Environment | undefined> {
  const job = installedHeartbeat(project.dir);
  if (!job) return undefined;
  const launcher = await checkLauncher(job.launcher);
  return 'path' in launcher ? { ...job.env, PATH: launcher.path } : job.env;
}

async function checkJob(kind: JobKind, installed: InstalledJob): Promise<Check> {
  const [name, command] = kind === 'serve' ? ['login service', 'install serve'] : [kind, 'install'];
  const fix = `Run \`aweek service ${command}\`.`;
  const { scheduler, projectDir, env } = installed;
  const job = jobFor(kind, projectDir, env);
  const launcher = await checkLauncher(job.launcher);
  if ('problem' in launcher) return fail(name, launcher.problem, fix);
  try {
    if (await schedulers[scheduler].holds(job, env))
      return ok(name, `Installed in ${scheduler}. Its log is ${job.log}`);
    return fail(name, `It was installed in ${scheduler}, where it is now missing or switched off.`, fix);
  } catch (error) {
    return fail(name, messageOf(error), `Fix ${scheduler}. ${fix}`);
  }
}

function checkAbsentHeartbeat({ project }: Context): Check {
  if (isWatched(project)) return ok('heartbeat', '`aweek heartbeat --watch` is running.');
  const fix = 'Run `aweek service install`, or keep `aweek heartbeat --watch` running.';
  const record = recordedJob(project.dir, 'heartbeat');
  if (!record) return warn('heartbeat', 'None is installed, so nothing starts until `aweek heartbeat` is run.', fix);
  if (record.projectDir === project.dir) return fail('heartbeat', `Its launcher, ${record.launcher}, is gone.`, fix);
  const cause = `It was installed for ${record.projectDir}, and this project is a moved or copied one.`;
  return fail(
    'heartbeat',
    cause,
    abandonedJob(project.dir, 'heartbeat') ? 'Run `aweek doctor`, which repairs it.' : fix,
  );
}

export function lastLineOf(file: string): string {
  return existsSync(file) ? clip(readFileSync(file, 'utf8').trimEnd().split('\n').at(-1) ?? '', 400) : '';
}

function checkLastTick(context: Context, job: InstalledJob | undefined): Check[] {
  const { state, reason, lastTickAt } = heartbeatHealth(context);
  if (state === 'not-installed') return [];
  if (state === 'healthy')
    return [lastTickAt ? ok('last tick', reason) : warn('last tick', reason, 'Look again in a minute.')];
  const logged = job ? lastLineOf(jobFor('heartbeat', job.projectDir, job.env).log) : '';
  const fix = 'Unless the machine has just woken, fix what is reported here, then run `aweek service install`.';
  return [fail('last tick', logged ? `${reason} Its log ends: ${logged}` : reason, fix)];
}

export async function checkJobs(context: Context): Promise<Check[]> {
  const { project, config } = context;
  const [heartbeat, server] = [installedHeartbeat(project.dir), installedJob(project.dir, 'serve')];
  const checks = [heartbeat ? await checkJob('heartbeat', heartbeat) : checkAbsentHeartbeat(context)];
  if (heartbeat) {
    const warnings = await jobWarnings(project.dir, heartbeat.scheduler, heartbeat.env);
    checks.push(...warnings.map(({ message, mend }) => warn('scheduler', message, mend)));
    if (heartbeat.requestedSec !== config.heartbeatIntervalSec) {
      const message = `The job was installed for ${heartbeat.requestedSec} s, and the setting is now ${config.heartbeatIntervalSec} s.`;
      checks.push(warn('interval', message, 'Run `aweek service install`.'));
    }
  }
  checks.push(...checkLastTick(context, heartbeat));
  if (server) checks.push(await checkJob('serve', server));
  return [...checks, ...zoneWarnings(config.timeZone).map(({ message, mend }) => warn('time zone', message, mend))];
}
