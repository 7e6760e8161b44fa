import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Run } from '../core/outcome/run.ts';
import type { Verify } from '../core/task/task.ts';
import type { Verdict } from '../core/task/task-life.ts';
import { tagged } from '../core/text/text.ts';
import { SECOND } from '../core/time/instant.ts';
import { walk } from '../files/walk.ts';
import { runCommand } from '../process/command.ts';
import { stampOf } from './deliverables.ts';
import { type Job, transcribe, updateTask } from './job.ts';
import { describeExit, stopVerdict } from './verdict.ts';

const MAX_CHECK_OUTPUT = 3000;
/** Only a small file is read to see whether it holds just white space. */
const BLANK_BELOW = 4096;

const placesOf = (job: Job, file: string): string[] => [resolve(job.folder, file), resolve(job.deliverablesDir, file)];

// Between a task's runs, a stamp says whose file it was when the last run ended.
const OWN = 'own ';
const FOREIGN = 'foreign ';

/** The stamp that the file must differ from to count. Only the task's own runs may have made the difference. */
function baseline(path: string, noted: string | undefined): string {
  const stamp = stampOf(path);
  if (noted === OWN + stamp) return '';
  // A run that crashed left its baseline as it was.
  return noted === undefined || noted.startsWith(OWN) || noted.startsWith(FOREIGN) ? stamp : noted;
}

/** Notes how the required files look before a run, so that one left by anything else does not count. */
export function stampRequiredFiles(job: Job): Record<string, string> {
  const { verify, filesBefore = {} } = job.task;
  const paths = (verify?.files ?? []).flatMap((file) => placesOf(job, file));
  const stamps = Object.fromEntries(paths.map((path) => [path, baseline(path, filesBefore[path])]));
  if (paths.length > 0) updateTask(job, { filesBefore: stamps });
  return stamps;
}

/** Notes which of them the task has written, since other work may come before its next run. */
export function noteOwnFiles(job: Job, filesBefore: Record<string, string>): void {
  const notes = Object.entries(filesBefore).map(([path, before]) => {
    const stamp = stampOf(path);
    return [path, (stamp === before ? FOREIGN : OWN) + stamp];
  });
  if (notes.length > 0) updateTask(job, { filesBefore: Object.fromEntries(notes) });
}

/** A name that ends in a slash asks for a folder. Either kind must hold something. */
function flawOfFile(name: string, path: string): string | undefined {
  const stats = statSync(path);
  if (name.endsWith('/')) {
    const holdsWork = walk(path).entries.some((entry) => entry.stats.isFile() && entry.stats.size > 0);
    return holdsWork ? undefined : `${name} is not a folder with anything in it.`;
  }
  if (stats.isDirectory()) return `${name} is a folder, not a file. To ask for a folder, the task must name ${name}/.`;
  const isBlank = !stats.isFile() || (stats.size < BLANK_BELOW && readFileSync(path, 'utf8').trim() === '');
  return isBlank ? `${name} is empty.` : undefined;
}

/** aweek's own check of work that the agent calls done. */
export async function check(
  job: Job,
  verify: Verify,
  filesBefore: Record<string, string>,
): Promise<{ verdict: Verdict; check?: Run['check'] }> {
  const flaws = (verify.files ?? []).flatMap((file) => {
    const present = placesOf(job, file).filter((path) => stampOf(path) !== '');
    // A file that the owner named during the run has no stamp from before it, so only the next run can prove it.
    const made = present.filter((path) => path in filesBefore && stampOf(path) !== filesBefore[path]);
    const flawsOfMade = made.map((path) => flawOfFile(file, path));
    if (made.length > 0) return flawsOfMade.includes(undefined) ? [] : (flawsOfMade[0] ?? []);
    return present.length > 0 ? `${file} is left from before: this task did not write it.` : `${file} was not made.`;
  });
  let output = '';
  if (verify.command) {
    const { command } = verify;
    const { folder, env, stopper } = job;
    // A limit that the finished run crossed must not keep its work from being checked.
    const signal = stopper.signal.aborted ? undefined : stopper.signal;
    const ran = await runCommand({
      command,
      folder,
      env,
      mark: job.run.id,
      timeoutMs: job.config.commandTimeoutSec * SECOND,
      signal,
    });
    if (signal?.aborted) return { verdict: stopVerdict(signal.reason) };
    output = job.mask(`${ran.stdout}${ran.stderr}`).trim().slice(-MAX_CHECK_OUTPUT);
    if (ran.exitCode !== 0) flaws.push(`\`${command}\` ${describeExit(ran)}.`);
  }

  const passed = flaws.length === 0;
  output = [...flaws, output].join('\n').trim();
  transcribe(job, 'note', `The check ${passed ? 'passed' : 'failed'}.\n${output}`.trim());
  if (passed) return { verdict: { next: 'completed', verified: true }, check: { passed, output } };
  const note = `Your work failed its check. Mend it, then report again.\n${tagged('check-output', output)}`;
  return {
    verdict: { next: 'retry', cause: 'check-failed', reason: `Its check failed. ${output}`, note, backOff: false },
    check: { passed, output },
  };
}
