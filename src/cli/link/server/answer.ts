// `aweek __linked`: the server's end of a link. It lasts as long as the connection.
import { Peer } from '../peer.ts';
import { GREETING, type LaptopMethods } from '../protocol.ts';
import { type RunCommand, runFor } from './command.ts';
import { serverMethods } from './methods.ts';

/** `line` is given only where ssh has opened a real terminal, which then has no room for messages. */
export async function answerLaptop(runCommand: RunCommand, line?: string): Promise<void> {
  if (line !== undefined) {
    const { dir, args } = JSON.parse(Buffer.from(line, 'hex').toString());
    return runCommand(args, dir);
  }
  const { stdin, stdout } = process;
  const peer = new Peer<LaptopMethods>(stdin, stdout);
  // An operation that is under way goes on to its end.
  const hungUp = new Promise<void>((resolve) => stdin.on('close', resolve).on('end', resolve).on('error', resolve));
  void hungUp.then(() => peer.end(() => new Error('The laptop has hung up.')));
  stdout.on('finish', () => stdin.destroy());
  peer.offer(serverMethods((line, dir) => runFor({ peer, hungUp, runCommand }, line, dir)));
  peer.tell('greet', GREETING);
}
