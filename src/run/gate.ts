// The owner's command that says whether there is anything to do, before any model is called.
import type { Ending } from '../core/outcome/ending.ts';
import { MEBIBYTE } from '../files/text-file.ts';
import { runAsAgent } from './agent-command.ts';
import type { RunSpec, Supervisor } from './spec.ts';

export const MAX_GATE_OUTPUT = 4 * MEBIBYTE;

/** Gives the data for the prompt, or the ending of a run that goes no further. */
export async function passGate(spec: RunSpec, { admit, signal }: Supervisor): Promise<{ data?: string } | Ending> {
  if (!spec.gate || 'data' in spec.gate) return spec.gate ?? {};
  const { agent, projectDir: folder, limitsSec } = spec;
  // On the project's machine the gate is the owner's own command, and runs unconfined. A worker machine with sealed
  // bounds trusts nothing that it is sent, so there the gate gets read access only.
  const bounds: typeof agent.bounds =
    agent.bounds !== 'bypass' && agent.bounds.sealed ? { ...agent.bounds, access: 'read' } : 'bypass';
  const request = { ...spec.gate, folder, limitSec: limitsSec.command, signal, maxOutputBytes: MAX_GATE_OUTPUT };
  const ran = await runAsAgent({ ...spec, agent: { ...agent, bounds } }, request);
  return signal.aborted ? { kind: 'stopped', by: signal.reason } : admit(ran);
}
