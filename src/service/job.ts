// The one interface behind which launchd, systemd and cron sit.
import { join } from 'node:path';
import type { Environment } from '../files/environment.ts';
import { digest } from '../files/ids.ts';
import { userFolder } from '../store/user-folder.ts';
import type { Cadence } from './cadence.ts';
import type { AnyJobKind } from './installed.ts';
import type { Step } from './steps.ts';

export interface Job {
  kind: AnyJobKind;
  projectDir: string;
  /** `io.aweek.<kind>.<hash of the project's path>` */
  label: string;
  launcher: string;
  log: string;
  /** A file that exists while the project has a backup. */
  backupNote?: string;
}

export interface Scheduler {
  /** With a cadence the job repeats. Without one it starts now and at each login, and stays up. */
  install(job: Job, env: Environment, cadence?: Cadence): Promise<Step[]>;
  remove(job: Job, env: Environment): Promise<Step[]>;
  /** Whether the scheduler took the request. A job that stays up is restarted. */
  start(job: Job, env: Environment): Promise<boolean>;
  /** Whether the scheduler holds the job. */
  holds(job: Job, env: Environment): Promise<boolean>;
  /** What would keep a job that it holds from firing. */
  warnings(env: Environment): Promise<Warning[]>;
}

export interface Warning {
  message: string;
  mend: string;
}

/** `projectDir` must be a real path, so that a project has one job however it was reached. */
export function jobFor(kind: AnyJobKind, projectDir: string, env: Environment): Job {
  const hash = digest(projectDir).slice(0, 12);
  const stem = join(userFolder(env), 'jobs', hash, kind);
  return { kind, projectDir, label: `io.aweek.${kind}.${hash}`, launcher: `${stem}.sh`, log: `${stem}.log` };
}
