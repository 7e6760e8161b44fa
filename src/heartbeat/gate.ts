// The owner's command that says whether there is anything to do, before any model is called.

import { clip } from '../core/text/text.ts';
import { SECOND } from '../core/time/instant.ts';
import { type CommandResult, runCommand } from '../process/command.ts';
import { findRoutine } from '../store/records/routines.ts';
import type { Result } from './execute.ts';
import { type Job, updateTask } from './job.ts';
import { type Admission, admit, MAX_WATCHER_OUTPUT } from './routine-gate.ts';
import { describeExit } from './verdict.ts';

const MAX_GATE_DATA = 4000;
const MAX_FAULT_OUTPUT = 2000;

/** `data` is for the prompt. A task that goes on in its conversation has passed its gate already. */
export async function openGate(job: Job): Promise<{ data?: string } | Result> {
  const { task, config } = job;
  if (!task.gate) return {};
  if (task.conversation) return { data: task.gateOutput };
  const ran = await runCommand({
    command: task.gate,
    folder: job.project.dir,
    env: job.env,
    mark: job.run.id,
    timeoutMs: config.commandTimeoutSec * SECOND,
    signal: job.stopper.signal,
    maxOutputBytes: MAX_WATCHER_OUTPUT,
  });
  const admission = judgeGate(job, ran);
  if ('closed' in admission) return { verdict: { next: 'skipped', cause: 'gate-closed', reason: admission.closed } };
  if ('fault' in admission)
    return { verdict: { next: 'failed', cause: 'gate-fault', reason: `Its gate failed: ${admission.fault}` } };
  const data = admission.items ?? clip(job.mask(ran.stdout), MAX_GATE_DATA);
  updateTask(job, { gateOutput: data });
  return { data };
}

function judgeGate(job: Job, ran: CommandResult): Admission {
  const { routineId, agent } = job.task;
  if (ran.exitCode === 1 && !ran.stderr.trim()) return { closed: 'Its gate found nothing to do.' };
  if (ran.exitCode !== 0) {
    const said = job.mask(ran.stderr.trim() || ran.stdout.trim()).slice(-MAX_FAULT_OUTPUT);
    return { fault: `it ${describeExit(ran)}. ${said}`.trim() };
  }
  if (!routineId) return {};
  return job.project.transact((tx) => {
    const routine = findRoutine(tx, routineId, agent);
    return routine ? admit(tx, job, routine, ran) : { closed: 'Its routine was removed.' };
  });
}
