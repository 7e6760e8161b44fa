// Installing and removing jobs: a project's heartbeat, and `aweek serve` or `aweek work` as a login service.

import { realpathSync, rmSync } from 'node:fs';
import { AweekError, invalidInput } from '../core/errors.ts';
import type { Environment } from '../files/environment.ts';
import { homeOf } from '../files/home.ts';
import { exists } from '../files/text-file.ts';
import { type Cadence, cadenceFor, longestGapSec, secondsOf } from './cadence.ts';
import { refreshCopy } from './copy.ts';
import { hasCron } from './cron.ts';
import {
  type AnyJobKind,
  type InstalledJob,
  installedJob,
  recordedJob,
  recordFile,
  type SchedulerName,
} from './installed.ts';
import { type Job, jobFor, type Warning } from './job.ts';
import { jobEnvironment, leftBehindWarnings, withheldFromJob } from './job-environment.ts';
import { launcherScript } from './launcher.ts';
import { privacyWarnings } from './privacy.ts';
import { backupNoteOf } from './refresh-launcher.ts';
import { schedulers } from './schedulers.ts';
import { changed, dropPath, putFile, type Step } from './steps.ts';
import { hasSystemd } from './systemd.ts';

export interface Host {
  env: Environment;
  platform: NodeJS.Platform;
  /** The Node binary and the aweek package that jobs are to run. */
  node: string;
  packageRoot: string;
  /** Given when `env` is an installed job's own, from which these secrets are gone already. */
  withheld?: string[];
}

export interface InstallReport {
  scheduler: SchedulerName;
  steps: Step[];
  warnings: Warning[];
}

interface Wish {
  scheduler?: SchedulerName;
  cadence?: Cadence;
  flags?: string[];
  /** Stored with the project's record of the job. */
  facts?: object;
}

async function chooseScheduler(kind: AnyJobKind, { env, platform }: Host): Promise<SchedulerName> {
  if (platform === 'darwin') return 'launchd';
  // Only systemd brings a server back after a crash.
  if (kind !== 'heartbeat' && (await hasSystemd(env))) return 'systemd';
  if (hasCron(env)) return 'cron';
  if (await hasSystemd(env)) return 'systemd';
  const foreground = kind === 'heartbeat' ? 'aweek heartbeat --watch' : `aweek ${kind}`;
  throw new AweekError(
    'ENO_SCHEDULER',
    'This system has neither cron nor a systemd user manager.',
    `Install cron, or keep \`${foreground}\` running in the foreground.`,
  );
}

function refuseUnfit(job: Job, host: Host, scheduler?: SchedulerName): void {
  if (host.platform === 'win32') {
    throw new AweekError(
      'EUNSUPPORTED_PLATFORM',
      'aweek cannot install a scheduled job on native Windows.',
      'Use WSL: run `wsl --install`, then install aweek and your agent CLI inside it.',
    );
  }
  if (scheduler && (scheduler === 'launchd') !== (host.platform === 'darwin')) {
    const reason = scheduler === 'launchd' ? 'launchd exists only on macOS' : 'only launchd reaches the macOS Keychain';
    throw invalidInput(
      `${scheduler} cannot run aweek here: ${reason}.`,
      'Leave the scheduler out and aweek picks one.',
    );
  }
  if (job.launcher.includes('\\')) {
    const cause = `Node cannot load aweek's copy from ${homeOf(host.env)}: the path has a backslash.`;
    throw invalidInput(cause, 'Keep `aweek heartbeat --watch` running instead.');
  }
  const unfit = [job.projectDir, job.launcher].find((path) => /\p{Cc}/u.test(path));
  if (unfit) {
    throw invalidInput(
      `No scheduler can hold the path ${JSON.stringify(unfit)}: it has a line break or another control character.`,
      'Rename the folder, or keep `aweek heartbeat --watch` running instead.',
    );
  }
}

async function uninstall(kind: AnyJobKind, record: InstalledJob, env: Environment): Promise<Step[]> {
  const jobEnv = { ...env, ...record.env };
  const job = jobFor(kind, record.projectDir, jobEnv);
  return [...(await schedulers[record.scheduler].remove(job, jobEnv)), dropPath('launcher', job.launcher)];
}

/** The job that a moved project left behind. A copied project's original is still there, and keeps its job. */
export function abandonedJob(projectDir: string, kind: AnyJobKind): InstalledJob | undefined {
  const record = recordedJob(projectDir, kind);
  return record && exists(record.launcher) && !exists(recordFile(record.projectDir, kind)) ? record : undefined;
}

export async function jobWarnings(projectDir: string, scheduler: SchedulerName, env: Environment): Promise<Warning[]> {
  return scheduler === 'launchd' ? privacyWarnings(projectDir, env) : schedulers[scheduler].warnings(env);
}

async function install(kind: AnyJobKind, folder: string, host: Host, wish: Wish): Promise<InstallReport> {
  const projectDir = realpathSync.native(folder);
  const job = { ...jobFor(kind, projectDir, host.env), backupNote: backupNoteOf(projectDir, host.env) };
  refuseUnfit(job, host, wish.scheduler);
  const before = installedJob(projectDir, kind);
  const scheduler = wish.scheduler ?? before?.scheduler ?? (await chooseScheduler(kind, host));
  const env = jobEnvironment(host.env);

  const copy = await refreshCopy(host.packageRoot, host.env);
  const launcher = putFile('launcher', job.launcher, launcherScript(job, env, host.node, wish.flags), 0o700);
  const entry = await schedulers[scheduler].install(job, host.env, wish.cadence);
  const steps = [copy, launcher, ...entry];
  if (kind !== 'heartbeat' && changed(copy, launcher) && !changed(...entry))
    await schedulers[scheduler].start(job, host.env);

  // The old job goes only once the new one is in, so that a refusal leaves the project with the one that it had.
  if (before && before.scheduler !== scheduler)
    steps.push(...(await schedulers[before.scheduler].remove(job, host.env)));
  const abandoned = abandonedJob(projectDir, kind);
  if (abandoned) steps.push(...(await uninstall(kind, abandoned, host.env)));

  const installedAt = before && !changed(...steps) ? before.installedAt : new Date().toISOString();
  const withheld = host.withheld ?? withheldFromJob(host.env);
  const record: InstalledJob = {
    projectDir,
    scheduler,
    launcher: job.launcher,
    env,
    withheld,
    installedAt,
    ...wish.facts,
  };
  putFile('record', recordFile(projectDir, kind), `${JSON.stringify(record, null, 2)}\n`, 0o600);
  const warnings = [
    ...(await jobWarnings(projectDir, scheduler, host.env)),
    ...leftBehindWarnings(withheldFromJob(host.env)),
  ];
  return { scheduler, steps, warnings };
}

export async function installHeartbeat(
  projectDir: string,
  host: Host,
  { intervalSec, scheduler }: { intervalSec: number; scheduler?: SchedulerName },
): Promise<InstallReport> {
  const cadence = cadenceFor(intervalSec);
  const facts = { intervalSec: longestGapSec(cadence), requestedSec: intervalSec };
  const report = await install('heartbeat', projectDir, host, { scheduler, cadence, facts });
  if (secondsOf(cadence) !== intervalSec) {
    report.warnings.push({
      message: `Ticks come every ${secondsOf(cadence)} s, since ${intervalSec} s does not divide an hour or a day into whole minutes or hours.`,
      mend: `Nothing is missed. To match it, set heartbeatIntervalSec to ${secondsOf(cadence)}.`,
    });
  }
  return report;
}

export function installLoginService(
  projectDir: string,
  host: Host,
  { port, scheduler }: { port?: number; scheduler?: SchedulerName },
): Promise<InstallReport> {
  const flags = ['--no-open', ...(port === undefined ? [] : ['--port', String(port)])];
  return install('serve', projectDir, host, { scheduler, flags });
}

export function installWorker(
  machineFolder: string,
  host: Host,
  wish: Pick<Wish, 'scheduler' | 'flags'>,
): Promise<InstallReport> {
  return install('work', machineFolder, host, wish);
}

/** It also finds a job whose record was lost, since the launcher shows that one was installed. */
export async function removeJob(kind: AnyJobKind, folder: string, host: Host): Promise<Step[]> {
  const projectDir = realpathSync.native(folder);
  const job = jobFor(kind, projectDir, host.env);
  const recorded = recordedJob(projectDir, kind);
  const record = recorded?.projectDir === projectDir ? recorded : abandonedJob(projectDir, kind);
  const steps: Step[] = [];
  if (record) {
    steps.push(...(await uninstall(kind, record, host.env)));
  } else if (exists(job.launcher)) {
    for (const scheduler of Object.values(schedulers)) {
      if (await scheduler.holds(job, host.env)) steps.push(...(await scheduler.remove(job, host.env)));
    }
    steps.push(dropPath('launcher', job.launcher));
  }
  rmSync(recordFile(projectDir, kind), { force: true });
  return steps;
}
