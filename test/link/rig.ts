// A laptop and a server, each a sandbox with a home folder of its own, and a stand-in for ssh between them.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shellQuote } from '../../src/core/text/text.ts';
import { ownProgram } from '../../src/process/installation.ts';
import { type } from '../cli/typing.ts';
import { type Sandbox, type SandboxOptions, sandbox } from '../support/sandbox.ts';

export interface Fault {
  isDown?: boolean;
  /** What the server's shell runs first. */
  login?: string;
  /** Once, the request of that name is dropped with the connection, loses its answer with it, or is never delivered. */
  cut?: { at: string; when: 'before' | 'after' | 'hang'; staysDown?: boolean };
}

export function writeProgram(file: string, script: string): void {
  mkdirSync(join(file, '..'), { recursive: true });
  writeFileSync(file, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}

const starting = (command: string[]) => `exec ${command.map(shellQuote).join(' ')} "$@"`;

export function cable(laptop: Sandbox, server: Sandbox) {
  const folder = join(laptop.root, 'ssh');
  const aweekThere = join(server.root, 'bin/aweek');
  writeProgram(
    join(folder, 'ssh'),
    starting([process.execPath, join(import.meta.dirname, 'stand-in-ssh.mjs'), folder]),
  );
  writeProgram(aweekThere, starting(ownProgram('aweek')));
  laptop.env.PATH = `${folder}:${laptop.env.PATH}`;
  const env = { ...server.env, PATH: `${server.root}/bin:${server.env.PATH}` };
  const fault = (wanted: Fault = {}) => writeFileSync(join(folder, 'server.json'), JSON.stringify({ env, ...wanted }));
  const read = (name: string) => (existsSync(join(folder, name)) ? readFileSync(join(folder, name), 'utf8') : '');
  fault();
  return {
    target: `me@server:${server.dir}`,
    aweekThere,
    fault,
    /** The arguments of each ssh so far. */
    calls: (): string[][] =>
      read('calls')
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
    /** All that has left the laptop. */
    sent: () => read('sent'),
  };
}

export async function linkTo(server: Sandbox) {
  const laptop = await sandbox({ setUp: false, folderName: 'checkout' });
  const ssh = cable(laptop, server);
  await type(laptop, ['link', ssh.target]);
  return { laptop, ssh };
}

/** The server's team is the agent `writer`. */
export async function linked(options: SandboxOptions = {}) {
  const server = await sandbox(options);
  await server.hire('writer');
  return { server, ...(await linkTo(server)) };
}

/** The error of a command that must fail. */
export async function errorOf(box: Sandbox, args: string[], more?: Parameters<Sandbox['cli']>[1]) {
  const { code, stderr } = await box.cli(['--json', ...args], more);
  if (code !== 1) throw new Error(`It ended with ${code}: ${stderr}`);
  return JSON.parse(stderr).error as { code: string; message: string; hint: string };
}
