// What a project remembers of its installed jobs. Every tick reads this, so it imports next to nothing.
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { exists, MEBIBYTE, readBytes } from '../files/text-file.ts';

export type SchedulerName = 'launchd' | 'systemd' | 'cron';
export type JobKind = 'heartbeat' | 'serve';
/** The job of `aweek work` belongs to no project. Its machine's folder stands in for one. */
export type AnyJobKind = JobKind | 'work';

export interface InstalledJob {
  projectDir: string;
  scheduler: SchedulerName;
  launcher: string;
  /** The job's whole environment. It holds no secret. */
  env: Record<string, string>;
  /** The names of the secrets that the installing shell had. */
  withheld?: string[];
  installedAt: string;
}

export interface InstalledHeartbeat extends InstalledJob {
  /** The longest gap between two ticks while the machine is awake. */
  intervalSec: number;
  /** `heartbeatIntervalSec` as it stood at the install. */
  requestedSec: number;
}

export function recordFile(projectDir: string, kind: AnyJobKind): string {
  return join(projectDir, '.aweek', 'heartbeat', kind === 'heartbeat' ? 'job.json' : 'login-service.json');
}

/** The record as it is written, even when it came along with a copied or moved project. A damaged one counts as none. */
export function recordedJob(projectDir: string, kind: AnyJobKind): InstalledJob | undefined {
  const bytes = readBytes(recordFile(projectDir, kind), MEBIBYTE);
  if (!bytes) return undefined;
  try {
    const job: InstalledJob = JSON.parse(String(bytes));
    const texts = [job.projectDir, job.launcher, job.env.HOME];
    const sound = texts.every((text) => typeof text === 'string') && /^(launchd|systemd|cron)$/.test(job.scheduler);
    return sound ? job : undefined;
  } catch {
    return undefined;
  }
}

export function installedJob(projectDir: string, kind: AnyJobKind): InstalledJob | undefined {
  const job = recordedJob(projectDir, kind);
  // The launcher is missing when the project reached the same path on another machine.
  return job && job.projectDir === realpathSync.native(projectDir) && exists(job.launcher) ? job : undefined;
}

export function installedHeartbeat(projectDir: string): InstalledHeartbeat | undefined {
  return installedJob(projectDir, 'heartbeat') as InstalledHeartbeat | undefined;
}
