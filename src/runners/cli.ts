// Shared by both CLIs: finding one, starting it, asking it a question and explaining its exit.
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { messageOf } from '../core/errors.ts';
import type { RunnerName } from '../core/fields.ts';
import type { Ending } from '../core/outcome/ending.ts';
import { shellQuote } from '../core/text/text.ts';
import type { Environment } from '../files/environment.ts';
import { type CommandResult, runCommand } from '../process/command.ts';
import type { Exit } from '../process/guarded.ts';
import { findOnPath } from '../process/path.ts';
import { RUNNERS } from './descriptions.ts';
import { isConfined } from './policy/files.ts';
import type { TurnEvent, TurnRequest } from './runner.ts';

/** The longest retry delay from a provider that a run waits out. A longer one is an outage. */
export const LONGEST_WAIT_MS = 20_000;
/** How long a CLI gets to stop by itself and report its last usage. */
export const STOP_GRACE_MS = 3000;
export const MAX_STDERR_BYTES = 4096;

/** Runs a CLI, yielding its events. It leaves no process alive, whether it returns, throws or is abandoned. */
export type Drive = (program: string, request: TurnRequest) => AsyncGenerator<TurnEvent, Ending>;

export async function* runCli(name: RunnerName, drive: Drive, request: TurnRequest): AsyncGenerator<TurnEvent> {
  const program = findOnPath(name, request.env);
  let ending: Ending;
  if (request.signal.aborted) ending = { kind: 'stopped' };
  else if (!program) {
    ending = { kind: 'outage', cause: 'not-installed', message: `No \`${name}\` on PATH (${request.env.PATH ?? ''}).` };
  } else if (!existsSync(request.folder)) {
    ending = { kind: 'fault', message: `The folder ${request.folder} does not exist.`, transient: false };
  } else {
    try {
      const { bounds } = request;
      if (bounds === 'bypass' || !isConfined(bounds)) ending = yield* drive(program, request);
      else {
        const { driveConfined } = await import('./sandbox/turn.ts');
        ending = yield* driveConfined(name, request, bounds, (confined) => drive(program, confined));
      }
    } catch (error) {
      const message = `${RUNNERS[name].title} failed: ${messageOf(error)}`;
      // The file is there, but its interpreter is not, or it is not a program for this machine.
      const unstartable = (error as NodeJS.ErrnoException).syscall === `spawn ${program}`;
      ending = unstartable ? { kind: 'outage', cause: 'not-installed', message } : { kind: 'crashed', message };
    }
  }
  yield { type: 'end', ending };
}

/** The ending of a CLI that exited without a verdict. */
export function unexplainedExit(name: RunnerName, { exitCode, signal }: Exit, stderr: string): Ending {
  const how = signal ? `was killed by ${signal}` : `exited with code ${exitCode}`;
  const said = stripVTControlCharacters(stderr).trim();
  const message = `${RUNNERS[name].title} ${how} before it finished${said ? `: ${said}` : '.'}`;
  // A launcher script exits with 127 when what it launches is missing.
  return exitCode === 127 ? { kind: 'outage', cause: 'not-installed', message } : { kind: 'crashed', message };
}

export function askCli(command: string[], env: Environment, folder: string): Promise<CommandResult> {
  return runCommand({ command: command.map(shellQuote).join(' '), env, folder, mark: randomUUID(), timeoutMs: 60_000 });
}

/** Calls `listener` when the signal is or gets aborted. The result stops listening. */
export function onAbort(signal: AbortSignal, listener: () => void): () => void {
  if (signal.aborted) listener();
  else signal.addEventListener('abort', listener);
  return () => signal.removeEventListener('abort', listener);
}

export const CUT_OFF: Ending = { kind: 'fault', message: "The model's answer was cut off.", transient: true };
export const DECLINED: Ending = { kind: 'fault', message: 'The model declined to answer.', transient: false };
