// The owner's command that says whether there is anything to do, before any model is called.
import type { Ending } from '../core/outcome/ending.ts';
import { MEBIBYTE } from '../files/text-file.ts';
import { runAgentsCode } from './agents-code.ts';
import type { RunSpec, Supervisor } from './spec.ts';

export const MAX_GATE_OUTPUT = 4 * MEBIBYTE;

/** Gives the data for the prompt, or the ending of a run that goes no further. */
export async function passGate(spec: RunSpec, { admit, signal }: Supervisor): Promise<{ data?: string } | Ending> {
  if (!spec.gate || 'data' in spec.gate) return spec.gate ?? {};
  const { agent, projectDir: folder, limitsSec } = spec;
  // At home a gate is the owner's own command. On a machine that seals its runs, it is one more that was sent.
  const bounds: typeof agent.bounds =
    agent.bounds !== 'bypass' && agent.bounds.sealed ? { ...agent.bounds, access: 'read' } : 'bypass';
  const errand = { ...spec.gate, folder, limitSec: limitsSec.command, signal, maxOutputBytes: MAX_GATE_OUTPUT };
  const ran = await runAgentsCode({ ...spec, agent: { ...agent, bounds } }, errand);
  return signal.aborted ? { kind: 'stopped', by: signal.reason } : admit(ran);
}
