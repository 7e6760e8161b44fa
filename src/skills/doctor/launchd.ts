// On a Mac a login may sit in the Keychain, which can answer a terminal and refuse a launchd job.

import type { Environment } from '../../files/environment.ts';
import { ownProgram } from '../../process/installation.ts';
import { parseObject } from '../../process/output.ts';
import { ALL_RUNNERS } from '../../runners/descriptions.ts';
import { installedHeartbeat } from '../../service/installed.ts';
import { outputInLaunchd } from '../../service/launchd-probe.ts';
import type { Context } from '../operation.ts';
import { type Check, warn } from './check.ts';
import { checkLogins } from './logins.ts';

const adviceFor = (checkName: string): string | undefined =>
  ALL_RUNNERS.find(({ name }) => checkName === `${name} login`)?.loginWithoutKeychain;

/** Under launchd the checks run inside a job of their own. Elsewhere the job's environment is all that differs. */
export async function checkLoginsAsTheJob(context: Context, scheduled?: Environment): Promise<Check[]> {
  const { project, env } = context;
  const job = installedHeartbeat(project.dir);
  if (job?.scheduler !== 'launchd') return checkLogins(context, scheduled);
  const command = [...ownProgram('aweek'), 'exec', 'doctor', 'logins', '--project-dir', project.dir];
  const output = await outputInLaunchd(job, command, env).catch(() => undefined);
  const checks = parseObject<{ checks?: Check[] }>(output?.trim() ?? '')?.checks;
  if (checks) {
    return checks.map((check) => {
      const advice = check.status === 'fail' && adviceFor(check.name);
      return advice
        ? {
            ...check,
            mend: `${check.mend} If it is logged in at a terminal, launchd cannot open the Keychain. ${advice}`,
          }
        : check;
    });
  }
  const advice = ALL_RUNNERS.flatMap(({ loginWithoutKeychain }) => loginWithoutKeychain ?? []).join(' ');
  const message = 'Logins could not be tried from inside launchd, where a Keychain login can fail.';
  return [...(await checkLogins(context, scheduled)), warn('launchd', message, `If runs are logged out: ${advice}`)];
}
