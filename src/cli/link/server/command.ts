// Runs the laptop's command line in this process, as if it had been typed here.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import { crossing, type Laptop } from '../../crossing.ts';
import type { Peer } from '../peer.ts';
import type { CommandLine, Ending, LaptopMethods, Variables } from '../protocol.ts';
import { clearScratch } from '../scratch.ts';
import { tunnelOver } from '../tunnel.ts';
import { borrowTerminal, type TerminalMethods } from './terminal.ts';

export type RunCommand = (args: string[], projectDir: string) => Promise<void>;

/** What the laptop can send while its command runs. */
export interface CommandMethods extends TerminalMethods {
  signal(input: { signal: NodeJS.Signals }): void;
  tunnelOpen(input: { id: number }): void;
}

interface Connection {
  peer: Peer<LaptopMethods>;
  hungUp: Promise<void>;
  runCommand: RunCommand;
}

export function withVariables(env: NodeJS.ProcessEnv, variables: Variables = {}): NodeJS.ProcessEnv {
  for (const [name, value] of Object.entries(variables))
    if (value === null) delete env[name];
    else env[name] = value;
  return env;
}

function dashboardFor(peer: Connection['peer'], { dashboard }: CommandLine): Laptop['dashboard'] {
  if (!dashboard) return undefined;
  const endOf = tunnelOver(peer);
  // A browser that was open already connects before the dashboard has started.
  const early: Duplex[] = [];
  let accept = (connection: Duplex): void => void early.push(connection);
  const tunnelOpen: CommandMethods['tunnelOpen'] = ({ id }) => accept(endOf(id));
  peer.offer({ tunnelOpen });
  const onConnection = (listener: typeof accept): void => {
    accept = listener;
    for (const connection of early.splice(0)) listener(connection);
  };
  const { port, names, buildDir } = dashboard;
  return { tunnel: { port, names, onConnection }, buildDir, browse: (url) => peer.tell('browse', { url }) };
}

export function runFor({ peer, hungUp, runCommand }: Connection, line: CommandLine, dir: string): Promise<Ending> {
  const here = join(dir, line.subfolder);
  const isInside = !line.subfolder.startsWith('..') && statSync(here, { throwIfNoEntry: false })?.isDirectory();
  process.chdir(isInside ? here : dir);
  withVariables(process.env, line.variables);
  borrowTerminal(peer, line.terminal);
  crossing.laptop = {
    host: line.host,
    brought: line.brought,
    inputs: new Map(line.inputs),
    dashboard: dashboardFor(peer, line),
    pause: (ms) => peer.ask('pause', { ms }),
  };

  let isRunning = true;
  // As when a terminal is closed: the command ends, and a run that it started goes on.
  void hungUp.then(() => {
    if (!isRunning) return;
    clearScratch();
    process.kill(process.pid, 'SIGHUP');
  });
  return new Promise((resolve, reject) => {
    // A command that does not listen for the signal is ended by the hang-up that follows this answer.
    const signal: CommandMethods['signal'] = (input) =>
      void (process.emit(input.signal, input.signal) || resolve(input));
    peer.offer({ signal });
    runCommand(line.args, dir).then(() => {
      isRunning = false;
      resolve({ exitCode: Number(process.exitCode ?? 0) });
    }, reject);
  });
}
