// A command of the owner's that runs an agent's code, as a check or a worktree's setup does. The sandbox holds it.
import { SECOND } from '../core/time/instant.ts';
import { type CommandResult, runCommand } from '../process/command.ts';
import { isConfined } from '../runners/policy/files.ts';
import type { Refusal } from '../runners/sandbox/confinement.ts';
import type { RunSpec } from './spec.ts';

/** The part of a spec that says as whom a command runs. */
export type Actor = Pick<RunSpec, 'id' | 'runner' | 'env' | 'agent'>;

export interface Errand {
  command: string;
  folder: string;
  limitSec: number;
  signal?: AbortSignal;
  maxOutputBytes?: number;
  /** It may write its folder even if the agent may only read. */
  writes?: boolean;
}

export async function runAgentsCode(
  { id, runner, env, agent }: Actor,
  { command, folder, limitSec, signal, maxOutputBytes, writes }: Errand,
): Promise<CommandResult & { refusals: Refusal[] }> {
  const request = { ...agent, command, folder, env, mark: id, timeoutMs: limitSec * SECOND, signal, maxOutputBytes };
  const { bounds } = agent;
  if (bounds === 'bypass' || !isConfined(bounds)) return { ...(await runCommand(request)), refusals: [] };
  const { runConfined } = await import('../runners/sandbox/command.ts');
  return runConfined(runner, writes ? { ...bounds, access: 'edit' } : bounds, request);
}
