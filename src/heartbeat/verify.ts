import { resolve } from 'node:path';
import { SECOND } from '../core/instant.ts';
import type { Run } from '../core/run.ts';
import type { Verify } from '../core/task.ts';
import type { Verdict } from '../core/task-life.ts';
import { tagged } from '../core/text.ts';
import { runCommand } from '../runners/command.ts';
import { stampOf } from './deliverables.ts';
import { type Job, transcribe, updateTask } from './job.ts';
import { stopVerdict } from './verdict.ts';

const MAX_CHECK_OUTPUT = 3000;

const placesOf = (job: Job, file: string): string[] => [resolve(job.folder, file), resolve(job.deliverablesDir, file)];

/** Notes how the required files look before the task's first run, so that one left from earlier does not count. */
export function stampRequiredFiles(job: Job): Record<string, string> {
  const { verify, filesBefore = {} } = job.task;
  const unseen = (verify?.files ?? []).flatMap((file) => placesOf(job, file)).filter((path) => !(path in filesBefore));
  const stamps = { ...filesBefore, ...Object.fromEntries(unseen.map((path) => [path, stampOf(path)])) };
  if (unseen.length > 0) updateTask(job, { filesBefore: stamps });
  return stamps;
}

/** aweek's own check of work that the agent calls done. */
export async function check(
  job: Job,
  verify: Verify,
  filesBefore: Record<string, string>,
): Promise<{ verdict: Verdict; check?: Run['check'] }> {
  const flaws = (verify.files ?? []).flatMap((file) => {
    const present = placesOf(job, file).filter((path) => stampOf(path) !== '');
    if (present.some((path) => stampOf(path) !== filesBefore[path])) return [];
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
    if (ran.exitCode !== 0)
      flaws.push(
        `\`${command}\` ${ran.timedOut ? 'timed out' : `ended with ${ran.signal ?? `exit ${ran.exitCode}`}`}.`,
      );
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
