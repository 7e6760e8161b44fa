// What setting up needs to know about this machine.
import { RUNNER_NAMES, type RunnerName } from '../core/fields.ts';
import type { Environment } from '../files/environment.ts';
import { packageRoot } from '../process/installation.ts';
import { findOnPath } from '../process/path.ts';
import { ALL_RUNNERS } from '../runners/descriptions.ts';
import type { Host } from './install.ts';
import type { Warning } from './job.ts';

export function thisHost(env: Environment): Host {
  return { env, platform: process.platform, node: process.execPath, packageRoot };
}

/** The host that is calling, else the first one on PATH. */
export function defaultRunner(env: Environment): RunnerName {
  const calling = ALL_RUNNERS.find(({ variables }) => env[variables.inside]);
  return (calling ?? ALL_RUNNERS.find(({ name }) => findOnPath(name, env)))?.name ?? RUNNER_NAMES[0];
}

/** Intl gives one name to all the aliases of a zone. Unset, the zone is the system's. */
function canonicalZone(timeZone?: string): string | undefined {
  return new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
}

export function systemZone(): string {
  const zone = canonicalZone();
  return zone && zone !== 'Etc/Unknown' ? zone : 'UTC';
}

export function zoneWarnings(timeZone: string): Warning[] {
  const system = systemZone();
  // Intl on Node 20 refuses a bare offset.
  if (!/^[+-]/.test(timeZone) && canonicalZone(timeZone) === system) return [];
  return [
    {
      message: `The project's time zone is ${timeZone} and this system's is ${system}. Tasks follow ${timeZone}.`,
      mend: `If that is not what you meant, run \`aweek config timeZone ${system}\`.`,
    },
  ];
}
