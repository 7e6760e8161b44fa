// The keys that the owner's shell had when a job was installed, and that a run under that job therefore lacks.
import type { RunnerName } from '../core/fields.ts';
import type { Environment } from '../files/environment.ts';
import { RUNNERS } from '../runners/descriptions.ts';
import { type AnyJobKind, installedJob } from './installed.ts';

export interface LeftBehind {
  keys: string[];
  /** Whether the owner evidently has no key, so that a CLI's free public model is what they would get themselves. */
  keyless: boolean;
}

export function leftBehind(projectDir: string, kind: AnyJobKind, runner: RunnerName, env: Environment): LeftBehind {
  const job = installedJob(projectDir, kind);
  const keys = (job?.withheld ?? []).filter((name) => RUNNERS[runner].variables.credentials.test(name) && !env[name]);
  // An older install did not record what it withheld.
  return { keys, keyless: !job || (job.withheld !== undefined && keys.length === 0) };
}
