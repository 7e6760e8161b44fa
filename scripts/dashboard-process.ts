import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { ownProgram } from '../src/process/installation.ts';

export interface DashboardProcess {
  /** It ends in a slash. */
  url: string;
  stop(): Promise<void>;
}

/** The built `aweek serve` on a free loopback port. */
export async function startDashboard(
  { dir, env }: { dir: string; env: NodeJS.ProcessEnv },
  flags: string[],
): Promise<DashboardProcess> {
  const [node, aweek] = ownProgram('aweek');
  const child = spawn(node, [aweek, 'serve', '--port', '0', ...flags], { cwd: dir, env, stdio: ['ignore', 'pipe', 2] });
  const ended = once(child, 'exit');
  async function stop(): Promise<void> {
    child.kill();
    await ended;
  }
  for await (const line of createInterface(child.stdout as NodeJS.ReadableStream)) {
    const [url] = /http:\/\/[\d.:]+\//.exec(line) ?? [];
    if (url) return { url, stop };
  }
  throw new Error('`aweek serve` ended before it was ready.');
}
