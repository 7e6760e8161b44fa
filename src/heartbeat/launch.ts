import { type ChildProcess, spawn } from 'node:child_process';
import type { Environment } from '../files/environment.ts';
import { ownProgram } from '../process/installation.ts';

/** Starts one of aweek's programs in a session of its own, so that it outlives its starter. */
export function launch(name: Parameters<typeof ownProgram>[0], args: string[], env: Environment): ChildProcess {
  const [node, script] = ownProgram(name);
  const child = spawn(node, [script, ...args], { env, cwd: '/', detached: true, stdio: 'ignore' });
  // Work that a failed start leaves undone is still due at the next tick.
  child.on('error', () => {});
  child.unref();
  return child;
}
