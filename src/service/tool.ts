// Running the system's own commands.
import { execFile } from 'node:child_process';
import { AweekError } from '../core/errors.ts';
import type { Environment } from '../files/environment.ts';

export interface Reply {
  ok: boolean;
  /** The command is not on the environment's PATH. */
  missing: boolean;
  stdout: Buffer;
  complaint: string;
}

export function runTool(command: string, args: string[], env: Environment, input?: Buffer): Promise<Reply> {
  return new Promise((resolve) => {
    // Messages are matched in English.
    const options = { env: { ...env, LC_ALL: 'C' }, cwd: '/', timeout: 60_000, maxBuffer: 2 ** 26 };
    const child = execFile(command, args, { ...options, encoding: 'buffer' }, (error, stdout, stderr) => {
      const complaint = String(stderr).trim() || (error?.message ?? '');
      resolve({ ok: !error, missing: error?.code === 'ENOENT', stdout, complaint });
    });
    // A command that exits without reading its input says why by itself.
    child.stdin?.on('error', () => {}).end(input);
  });
}

export function refusal(command: string, reply: Reply, hint: string): AweekError {
  const cause = reply.missing ? 'the command is not on PATH' : reply.complaint;
  return new AweekError('ESCHEDULER', `\`${command}\` failed: ${cause}`, hint);
}

/** Every process's command line by pid, or undefined on a system without `ps`. */
export async function commandLines(env: Environment): Promise<Map<number, string> | undefined> {
  const reply = await runTool('ps', ['-A', '-ww', '-o', 'pid=', '-o', 'args='], env);
  if (!reply.ok) return undefined;
  const rows = String(reply.stdout).matchAll(/^ *(\d+) +(.*)$/gm);
  return new Map(Array.from(rows, ([, pid, line]) => [Number(pid), line ?? '']));
}
