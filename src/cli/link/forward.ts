// Has the server run a command line, and lends it this terminal.
import { spawnSync } from 'node:child_process';
import { relative } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import type { CommandUnknownOpts } from '@commander-js/extra-typings';
import type { Link } from '../../store/links.ts';
import { bring, inputsOf, variablesFor, wordsOf } from './bring.ts';
import { connectToProject, findSsh, type Server } from './connection.ts';
import type { Ending, LaptopMethods, Output, Screen } from './protocol.ts';
import { connectionLost, SSH_FAILED, sshArguments } from './ssh.ts';

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

function screenOf(output: Output): Screen {
  const { isTTY = false, columns, rows } = process[output];
  return { isTTY, columns, rows };
}

/** Returns a function that takes the terminal back. stdin is read only while the command wants it, as it would be here. */
function lendTerminal({ peer }: Server): () => void {
  const { stdin } = process;
  const methods: Partial<LaptopMethods> = {
    write: ({ to, bytes }) => void process[to === 'stdout' ? to : 'stderr'].write(Buffer.from(bytes, 'base64')),
    readKeys: ({ isWanted }) => void (isWanted ? stdin.resume() : stdin.pause()),
    setRawMode: ({ isRaw }) => void (stdin.isTTY && stdin.setRawMode(isRaw)),
    pause: ({ ms }) => pause(ms),
    suspend: () => void process.kill(process.pid, 'SIGTSTP'),
  };
  peer.offer(methods);
  stdin.pause().on('data', (bytes) => peer.tell('keys', { bytes: bytes.toString('base64') }));
  stdin.on('end', () => peer.tell('keys', { bytes: null }));
  process.stdout.on('resize', () => peer.tell('resize', screenOf('stdout')));
  // A second Ctrl-C finds no listener, and ends this process even if the server does not answer.
  const listeners = SIGNALS.map((signal) => [signal, () => peer.tell('signal', { signal })] as const);
  for (const [signal, listener] of listeners) process.once(signal, listener);

  return () => {
    for (const [signal, listener] of listeners) process.off(signal, listener);
    if (stdin.isTTY && stdin.isRaw) {
      stdin.setRawMode(false);
      // The question that was cut off had hidden the cursor.
      process.stdout.write('\x1b[?25h\n');
    }
    stdin.destroy();
  };
}

function endAs(ending: Ending): void {
  if ('exitCode' in ending) process.exitCode = ending.exitCode;
  else process.kill(process.pid, ending.signal === 'SIGINT' ? 'SIGINT' : 'SIGTERM');
}

export async function forward(link: Link, command: CommandUnknownOpts, args: string[]): Promise<void> {
  const [name, options] = [command.name(), command.opts()];
  const inputs = await inputsOf(command);
  const source = name === 'apply' ? command.args[0] : undefined;
  const setsUp = name === 'setup';
  const brought = await bring(link, { source, starter: options.template, setsUp, hires: setsUp || name === 'hire' });
  const server = await connectToProject(link);
  const dashboard = name === 'serve' ? await (await import('./dashboard.ts')).openTunnel(server, options) : undefined;

  const takeBack = lendTerminal(server);
  const ending = await server
    .ask('run', {
      args,
      subfolder: relative(link.dir, process.cwd()),
      host: link.host,
      variables: variablesFor(...wordsOf(command)),
      terminal: { hasKeyboard: process.stdin.isTTY === true, stdout: screenOf('stdout'), stderr: screenOf('stderr') },
      inputs,
      brought,
      dashboard: dashboard?.listening,
    })
    .finally(() => {
      takeBack();
      dashboard?.close();
      server.close();
    });
  endAs(ending);
}

/** For a command that starts another program on the server, which needs a real terminal there. */
export async function forwardToTerminal(link: Link, args: string[]): Promise<void> {
  const server = await connectToProject(link);
  server.close();
  const line = Buffer.from(JSON.stringify({ dir: server.place.dir, args })).toString('hex');
  const { status } = spawnSync(findSsh(), sshArguments(link, ['-t'], line), { stdio: 'inherit' });
  if (status === null || status === SSH_FAILED) throw connectionLost(link, true);
  process.exitCode = status;
}
