// Runs an owner's command that executes code written by an agent, such as a check, inside that agent's sandbox.
import { SECOND } from '../core/time/instant.ts';
import { type CommandResult, runCommand } from '../process/command.ts';
import { isConfined } from '../runners/policy/files.ts';
import type { Refusal } from '../runners/sandbox/confinement.ts';
import type { RunSpec } from './spec.ts';

/** The part of a spec that says as whom a command runs. */
export type Actor = Pick<RunSpec, 'id' | 'runner' | 'env' | 'agent'>;

export interface AgentCommand {
  command: string;
  folder: string;
  limitSec: number;
  signal?: AbortSignal;
  maxOutputBytes?: number;
  /** Lets the command write to its folder even if the agent has only read access. */
  writes?: boolean;
}

export async function runAsAgent(
  { id, runner, env, agent }: Actor,
  { command, folder, limitSec, signal, maxOutputBytes, writes }: AgentCommand,
): Promise<CommandResult & { refusals: Refusal[] }> {
  const request = { ...agent, command, folder, env, mark: id, timeoutMs: limitSec * SECOND, signal, maxOutputBytes };
  const { bounds } = agent;
  if (bounds === 'bypass' || !isConfined(bounds)) return { ...(await runCommand(request)), refusals: [] };
  const { runConfined } = await import('../runners/sandbox/command.ts');
  return runConfined(runner, writes ? { ...bounds, access: 'edit' } : bounds, request);
}
