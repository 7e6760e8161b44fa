// Asking a question from inside launchd, where the Keychain may answer differently than it does in a terminal.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { shellQuote } from '../core/text/text.ts';
import type { Environment } from '../files/environment.ts';
import type { InstalledJob } from './installed.ts';
import { jobFor } from './job.ts';
import { load, unload } from './launchd.ts';
import { oneOffPlist } from './plist.ts';
import { putFile } from './steps.ts';

const POLL_MS = 100;
const PATIENCE_POLLS = 900;

/** Runs the command once as a launchd job with the installed job's environment. Undefined if it never finishes. */
export async function outputInLaunchd(
  installed: InstalledJob,
  command: readonly string[],
  env: Environment,
): Promise<string | undefined> {
  const job = jobFor('heartbeat', installed.projectDir, installed.env);
  const label = `${job.label}.probe-${process.pid}`;
  const stem = job.launcher.replace(/heartbeat\.sh$/, label);
  const [script, plist, draft, answer] = [`${stem}.sh`, `${stem}.plist`, `${stem}.new`, `${stem}.out`];
  const words = ['env', '-i', ...Object.entries(installed.env).map(([name, value]) => `${name}=${value}`), ...command];
  const line = `${words.map(shellQuote).join(' ')} >${shellQuote(draft)}; mv ${shellQuote(draft)} ${shellQuote(answer)}\n`;
  try {
    putFile('probe', script, line, 0o700);
    putFile('probe', plist, oneOffPlist(label, script));
    await load(label, plist, env);
    for (let poll = 0; poll < PATIENCE_POLLS && !existsSync(answer); poll++) await pause(POLL_MS);
    await unload(label, env);
    return existsSync(answer) ? readFileSync(answer, 'utf8') : undefined;
  } finally {
    for (const file of [script, plist, draft, answer]) rmSync(file, { force: true });
  }
}
