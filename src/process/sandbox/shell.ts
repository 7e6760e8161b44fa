// What an agent CLI runs in place of bash. It decides nothing: it asks the run what to start, and says how that went.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { lines } from '../output.ts';
import { exitCodeOf, type Launch, launch } from './launch.ts';

export interface Call {
  args: string[];
  cwd: string;
}

/** The run's reply to a call. After `confined`, the shell sends back the `Outcome` and waits for a final order. */
export type Order = { confined: Launch } | { outside: Launch } | { say: string; exitCode: number };

/** What a shell exits with for a command that it could not run. */
export const REFUSED = 126;

export async function actAsShell(socketPath: string, args: string[]): Promise<number> {
  const socket = connect(socketPath);
  const send = (message: object): void => void socket.write(`${JSON.stringify(message)}\n`);
  send({ args, cwd: process.cwd() } satisfies Call);
  for await (const line of lines(socket)) {
    const order: Order = JSON.parse(line);
    if ('confined' in order) send(await launch(order.confined, process.stdout));
    else if ('outside' in order) {
      const [program, ...rest] = order.outside.argv;
      return exitCodeOf(await once(spawn(program, rest, { env: order.outside.env, stdio: 'inherit' }), 'exit'));
    } else {
      process.stdout.write(order.say);
      return order.exitCode;
    }
  }
  process.stdout.write('aweek refused this call. Its sandbox has ended.\n');
  return REFUSED;
}
