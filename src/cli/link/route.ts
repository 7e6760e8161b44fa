// Which machine runs a command that was typed in a linked checkout.
import type { CommandUnknownOpts } from '@commander-js/extra-typings';
import type { FoundLink } from '../../store/links.ts';
import { crossing } from '../crossing.ts';
import { wordsOf } from './bring.ts';

const ABOUT_THIS_MACHINE = ['link', 'work', 'completion'];

/** These handle the laptop's own files or editor, and know the project only through its operations. */
const RUN_HERE = ['exec', 'mcp', 'backup', 'restore', 'export', 'plan strategy', '__complete'];

/** True if the server has run the command. Otherwise it is still to be run here. */
export async function route(found: FoundLink, command: CommandUnknownOpts, args: string[]): Promise<boolean> {
  const words = wordsOf(command);
  const isAmong = (names: string[]): boolean => names.some((name) => `${words.join(' ')} `.startsWith(`${name} `));
  const isKeyPress = command.name() === '__complete';
  if (isAmong(ABOUT_THIS_MACHINE) || (isKeyPress && (found.move || args.includes('--project-dir')))) return false;
  const link = found.move ? await (await import('./settle.ts')).settleMove(found) : found;
  if (!link) return false;
  if (isAmong(RUN_HERE)) {
    crossing.call = (await import('./operations.ts')).callsThrough(link, !isKeyPress);
    return false;
  }
  const isAtTerminal = process.stdout.isTTY && process.stdin.isTTY && !command.optsWithGlobals().json;
  const { forward, forwardToTerminal } = await import('./forward.ts');
  await (isAmong(['open']) && isAtTerminal ? forwardToTerminal(link, args) : forward(link, command, args));
  return true;
}
