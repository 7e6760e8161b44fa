// The owner's command that says whether there is anything to do, before any model is called.
import type { Ending } from '../core/outcome/ending.ts';
import { SECOND } from '../core/time/instant.ts';
import { MEBIBYTE } from '../files/text-file.ts';
import { runCommand } from '../process/command.ts';
import type { RunSpec, Supervisor } from './spec.ts';

export const MAX_GATE_OUTPUT = 4 * MEBIBYTE;

/** Gives the data for the prompt, or the ending of a run that goes no further. */
export async function passGate(spec: RunSpec, { admit, signal }: Supervisor): Promise<{ data?: string } | Ending> {
  if (!spec.gate || 'data' in spec.gate) return spec.gate ?? {};
  const ran = await runCommand({
    command: spec.gate.command,
    folder: spec.projectDir,
    env: spec.env,
    mark: spec.id,
    timeoutMs: spec.limitsSec.command * SECOND,
    signal,
    maxOutputBytes: MAX_GATE_OUTPUT,
  });
  return signal.aborted ? { kind: 'stopped', by: signal.reason } : admit(ran);
}
