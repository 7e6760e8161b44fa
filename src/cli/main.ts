import { type Command, CommanderError } from 'commander';
import { AweekError, codeOf, describeError, messageOf } from '../core/errors.ts';
import { buildProgram } from './program.ts';

const USAGE_EXIT = 2;

export async function main(argv: string[]): Promise<void> {
  // A reader that has seen enough, such as `head`, is no fault.
  process.stdout.on('error', (error) => process.exit(codeOf(error) === 'EPIPE' ? 0 : 1));
  const program = buildProgram();
  let reached = program;
  for (const parent of [program, ...program.commands])
    parent.hook('preSubcommand', (_, subcommand) => {
      reached = subcommand;
    });
  program.hook('preAction', refreshInstalled);
  try {
    await program.parseAsync(argv);
  } catch (error) {
    const usage = error instanceof CommanderError;
    if (usage && (error.exitCode === 0 || error.code === 'commander.help')) return;
    // A flaw in a global option stops the parse before any command is reached.
    const asJson = reached.name() === 'exec' || (reached === program && argv.includes('exec')) || program.opts().json;
    await report(usage ? usageError(error, reached) : inPlainWords(error, reached), asJson);
    process.exitCode = usage ? USAGE_EXIT : 1;
  }
}

function helpFor(command: Command): string {
  const path = [command.parent?.parent, command.parent, command].flatMap((each) => each?.name() ?? []).join(' ');
  return `See \`${path} --help\`.`;
}

/** Someone who typed a plain command wrote no JSON, so a refused input points to that command's help. */
function inPlainWords(error: unknown, command: Command): unknown {
  if (command.name() === 'exec' || !(error instanceof AweekError) || !error.hint.startsWith('See its input'))
    return error;
  const message = error.message.replace(/^"changes\[\d+\]\.(task\.|set\.)?/, '"');
  return new AweekError(error.code, message, `${helpFor(command)} Nothing was changed.`);
}

function usageError(error: CommanderError, command: Command): AweekError {
  const [flaw = '', suggestion] = error.message.replace(/^error: /, '').split(/\n\((Did you mean .*)\)$/);
  const message = `${flaw.charAt(0).toUpperCase()}${flaw.slice(1).replace(/\.?$/, '.')}`;
  const isText = error.code === 'commander.unknownOption' && /^unknown option '[^']*\s/.test(flaw);
  const hint = isText ? 'Text that begins with a hyphen goes last, after --.' : helpFor(command);
  const names =
    error.code === 'commander.unknownCommand' && command.parent ? command.commands.map((each) => each.name()) : [];
  const offer = suggestion ?? (names.length > 0 ? `Choose from ${names.join(', ')}.` : '');
  return new AweekError('EUSAGE', `${message} ${offer}`.trimEnd(), hint);
}

/** No `process.exit` follows, so a slow pipe still gets all that was written. */
async function report(error: unknown, asJson: boolean): Promise<void> {
  const { literal, red, safe } = await import('./terminal.ts');
  const described = describeError(error);
  const [message, hint] = [safe(described.message), safe(described.hint)];
  let lines = asJson ? [literal(JSON.stringify({ error: described }))] : [message, hint];
  if (!asJson && process.stderr.isTTY) {
    const { wrap } = await import('./layout.ts');
    lines = [...wrap(message).map(red), ...wrap(hint)];
  }
  process.stderr.write(`${lines.join('\n').trimEnd()}\n`);
}

async function refreshInstalled(_: Command, command: Command): Promise<void> {
  if (process.env.AWEEK_PROCESS_MARK || process.env.AWEEK_RUN_ID) return;
  try {
    await (await import('../service/upgrade.ts')).refreshAfterUpgrade(process.env);
  } catch (error) {
    // Programs read this command's stderr as JSON.
    if (command.name() === 'exec' || command.optsWithGlobals().json) return;
    (await import('./terminal.ts')).warn(`The installed copy of aweek could not be refreshed: ${messageOf(error)}`);
  }
}
