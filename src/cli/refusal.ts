// How a command that was refused, or that failed, ends.

import { CommanderError, type CommandUnknownOpts } from '@commander-js/extra-typings';
import { AweekError, describeError, SchemaError } from '../core/errors.ts';
import { literal } from '../core/text/text.ts';
import { red, safe } from './terminal.ts';
import { withTypedNames } from './typed-names.ts';

const USAGE_EXIT = 2;

function helpFor(command: CommandUnknownOpts): string {
  const path = [command.parent?.parent, command.parent, command].flatMap((each) => each?.name() ?? []).join(' ');
  return `See \`${path} --help\`.`;
}

/** Someone who typed a plain command wrote no JSON, so a refused input is put in that command's terms. */
function inPlainWords(error: unknown, command: CommandUnknownOpts): unknown {
  if (command.name() === 'exec' || !(error instanceof AweekError) || error.code !== 'EINVALID_INPUT') return error;
  const hint =
    error instanceof SchemaError ? `${helpFor(command)} Nothing was changed.` : withTypedNames(error.hint, command);
  return new AweekError(error.code, withTypedNames(error.message, command), hint);
}

function usageError({ code, message }: CommanderError, command: CommandUnknownOpts): AweekError {
  const { parent } = command;
  // A group's default command receives any word that names no other.
  if (code === 'commander.excessArguments' && parent?.parent && parent.args[0] !== command.name())
    return usageError(new CommanderError(1, 'commander.unknownCommand', `unknown command '${parent.args[0]}'`), parent);
  const takesText = !['agent', 'task', undefined].includes(command.registeredArguments.at(-1)?.name());
  const [flaw = '', suggestion] = message.replace(/^error: /, '').split(/\n\((Did you mean .*)\)$/);
  const sentence = `${flaw.charAt(0).toUpperCase()}${flaw.slice(1).replace(/\.?$/, '.')}`;
  const names =
    code === 'commander.unknownCommand' && command.parent ? command.commands.map((each) => each.name()) : [];
  const offer = suggestion ?? (names.length > 0 ? `Choose from ${names.join(', ')}.` : '');
  const hints = [
    /^unknown option '[^']*\s/.test(flaw) && 'Text that begins with a hyphen goes last, after --.',
    code === 'commander.excessArguments' && takesText && 'Put text of several words in quotes.',
    helpFor(command),
  ];
  return new AweekError('EUSAGE', `${sentence} ${offer}`.trimEnd(), hints.filter(Boolean).join(' '));
}

/** No `process.exit` follows, so a slow pipe still gets all that was written. */
export async function refuse(error: unknown, command: CommandUnknownOpts, asJson: boolean): Promise<void> {
  const usage = error instanceof CommanderError;
  process.exitCode = usage ? USAGE_EXIT : 1;
  const described = describeError(usage ? usageError(error, command) : inPlainWords(error, command));
  const [message, hint] = [safe(described.message), safe(described.hint)];
  let lines = asJson ? [literal(JSON.stringify({ error: described }))] : [message, hint];
  if (!asJson && process.stderr.isTTY) {
    const { wrap } = await import('./layout.ts');
    lines = [...wrap(message).map(red), ...wrap(hint)];
  }
  process.stderr.write(`${lines.join('\n').trimEnd()}\n`);
}
