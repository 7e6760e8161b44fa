import { SECOND } from '../core/instant.ts';
import { clip } from '../core/text.ts';
import { runCommand } from '../runners/command.ts';
import type { Result } from './execute.ts';
import type { Job } from './job.ts';

const MAX_GATE_DATA = 4000;

/** `data` is for the prompt. A task that goes on in its conversation has passed its gate already. */
export async function openGate(job: Job): Promise<{ data?: string } | Result> {
  const { task, config } = job;
  if (!task.gate || task.conversation) return {};
  const { exitCode, stdout, stderr, timedOut } = await runCommand({
    command: task.gate,
    folder: job.project.dir,
    env: job.env,
    mark: job.run.id,
    timeoutMs: config.commandTimeoutSec * SECOND,
    signal: job.stopper.signal,
  });
  if (exitCode === 0) return { data: clip(job.mask(stdout), MAX_GATE_DATA) };
  if (exitCode === 1 && !stderr.trim())
    return { verdict: { next: 'skipped', cause: 'gate-closed', reason: 'Its gate found nothing to do.' } };
  const how = timedOut ? 'timed out' : `ended with ${exitCode === null ? 'a signal' : `exit ${exitCode}`}`;
  return { verdict: { next: 'failed', cause: 'gate-fault', reason: `Its gate ${how}. ${stderr}`.trim() } };
}
