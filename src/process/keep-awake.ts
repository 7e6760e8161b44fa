import { spawn } from 'node:child_process';
import type { Environment } from '../files/environment.ts';
import { findOnPath } from './path.ts';

/**
 * Holds off idle sleep on a Mac, the one system with `caffeinate`, until the result is called or this process ends.
 * Closing the lid still puts it to sleep.
 */
export function keepAwake(env: Environment): () => void {
  const program = findOnPath('caffeinate', env);
  if (!program) return () => {};
  const child = spawn(program, ['-i', '-w', String(process.pid)], { cwd: '/', env: {}, stdio: 'ignore' });
  // A machine that may sleep is no reason to fail a run.
  child.on('error', () => {}).unref();
  return () => void child.kill();
}
