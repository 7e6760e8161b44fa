// Running a command to its end, within a time limit: gates, checks, the notify command and git.

import type { Environment } from '../files/environment.ts';
import { awakeTimer } from './awake-timer.ts';
import { type Exit, spawnGuarded } from './guarded.ts';
import { capture } from './output.ts';

export interface CommandRequest {
  folder: string;
  env: Environment;
  /** Whatever carries this mark is ended with the command, so do not share it with a live process. */
  mark: string;
  /** Counts only time awake. */
  timeoutMs: number;
  signal?: AbortSignal;
  stdin?: string;
  /** For each of stdout and stderr. Longer output keeps its start and its end. */
  maxOutputBytes?: number;
}

export interface CommandResult extends Exit {
  timedOut: boolean;
  stdout: string;
  stderr: string;
  truncated: boolean;
}

/** Runs `sh -c command` and leaves no descendant. It rejects only if no shell can start, as in a missing folder. */
export function runCommand({ command, ...request }: CommandRequest & { command: string }): Promise<CommandResult> {
  return runProgram(['/bin/sh', '-c', command], request);
}

/** The same for a program and its arguments, with no shell. */
export async function runProgram(
  argv: readonly [string, ...string[]],
  request: CommandRequest,
): Promise<CommandResult> {
  const { signal, maxOutputBytes = 64 * 1024 } = request;
  const { child, ended, end } = await spawnGuarded(argv, request);
  const stdout = capture(child.stdout, maxOutputBytes);
  const stderr = capture(child.stderr, maxOutputBytes);
  child.stdin.end(request.stdin);

  let timedOut = false;
  const stop = (): void => void end();
  const timer = awakeTimer(request.timeoutMs, () => {
    timedOut = true;
    stop();
  });
  child.once('exit', timer.cancel);
  signal?.addEventListener('abort', stop);
  if (signal?.aborted) stop();
  const exit = await ended;
  signal?.removeEventListener('abort', stop);

  const [out, err] = [stdout(), stderr()];
  // A command that traps SIGTERM and exits 0 has still not passed.
  const exitCode = timedOut || signal?.aborted ? null : exit.exitCode;
  return { ...exit, exitCode, timedOut, stdout: out.text, stderr: err.text, truncated: out.truncated || err.truncated };
}

/** How a command failed: `timed out`, `ended with exit 2` */
export function describeExit({ timedOut, signal, exitCode }: CommandResult): string {
  return timedOut ? 'timed out' : `ended with ${signal ?? `exit ${exitCode}`}`;
}
