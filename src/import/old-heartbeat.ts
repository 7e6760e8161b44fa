// aweek 0.2 used the same label prefix and cron marker, and ran `aweek heartbeat --all`.
import { readFileSync, realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Environment } from '../files/environment.ts';
import { listFolder } from '../files/text-file.ts';
import { cron, readCrontab } from '../service/cron.ts';
import { entryIn } from '../service/crontab.ts';
import { jobFor } from '../service/job.ts';
import { agentsFolder, removeAgent } from '../service/launchd.ts';
import { escapeXml } from '../service/plist.ts';
import type { Step } from '../service/steps.ts';

/** The hash in its label is not ours, so its agents are known by the project that they name. */
function oldLabels(paths: string[], env: Environment): string[] {
  const folder = agentsFolder(env);
  return listFolder(folder)
    .filter((file) => /^io\.aweek\.heartbeat\..+\.plist$/.test(file))
    .filter((file) => {
      const plist = readFileSync(join(folder, file), 'utf8').replaceAll('&quot;', '"').replaceAll('&apos;', "'");
      return paths.some((path) => plist.includes(`<string>${escapeXml(path)}</string>`));
    })
    .map((file) => basename(file, '.plist'));
}

/** Removes this project's aweek 0.2 heartbeat, and no other job. With none, there are no steps. */
export async function removeLegacyHeartbeat(projectDir: string, env: Environment): Promise<Step[]> {
  const paths = [...new Set([projectDir, realpathSync.native(projectDir)])];
  const steps: Step[] = [];
  for (const label of oldLabels(paths, env)) steps.push(...(await removeAgent(label, env)));
  // Where cron is missing or refuses this user, there is no entry to remove.
  const table = await readCrontab(env).catch(() => '');
  for (const job of paths.map((path) => jobFor('heartbeat', path, env))) {
    if (entryIn(table, job)?.includes(' heartbeat --all ')) steps.push(...(await cron.remove(job, env)));
  }
  return steps.map((step) => ({ ...step, name: `aweek 0.2's ${step.name}` }));
}
