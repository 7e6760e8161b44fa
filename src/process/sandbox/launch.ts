// Running a confined command, and seeing enough of it to tell what was blocked.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import type { Readable, Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import type { Environment } from '../../files/environment.ts';
import { capture } from '../output.ts';

export interface Launch {
  argv: [string, ...string[]];
  env: Environment;
}

export interface Outcome {
  exitCode: number;
  /** Long output keeps only its start and its end. */
  output: string;
  /** For `readReport`. */
  report: string;
}

const MAX_KEPT_BYTES = 32 * 1024;
/** On macOS a process that the command left behind can keep its output open. */
const DRAIN_MS = 2000;

export function exitCodeOf([code, signal]: unknown[]): number {
  return typeof code === 'number' ? code : 128 + constants.signals[signal as NodeJS.Signals];
}

export async function launch({ argv, env }: Launch, copy?: Writable, timeoutMs?: number): Promise<Outcome> {
  const [program, ...args] = argv;
  const child = spawn(program, args, {
    cwd: '/',
    env,
    timeout: timeoutMs,
    killSignal: 'SIGKILL',
    stdio: ['ignore', 'pipe', 'ignore', 'pipe'],
  });
  const streams = [child.stdout, child.stdio[3]] as [Readable, Readable];
  const [output, report] = [capture(streams[0], MAX_KEPT_BYTES), capture(streams[1], MAX_KEPT_BYTES)];
  if (copy) streams[0].pipe(copy, { end: false });
  const exitCode = exitCodeOf(await once(child, 'exit'));
  const signal = process.platform === 'linux' ? undefined : AbortSignal.timeout(DRAIN_MS);
  await Promise.allSettled(streams.map((stream) => finished(stream, { writable: false, signal })));
  for (const stream of streams) stream.destroy();
  return { exitCode, output: output().text, report: report().text };
}
