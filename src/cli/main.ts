import { CommanderError, type CommandUnknownOpts } from '@commander-js/extra-typings';
import { buildProgram } from './program.ts';

/** A reader that has seen enough, such as `head`, is no fault. */
const isClosedPipe = (error: unknown): boolean => (error as NodeJS.ErrnoException).code === 'EPIPE';

export async function main(argv: string[]): Promise<void> {
  const program = buildProgram();
  let reached: CommandUnknownOpts = program;
  let acting = false;
  for (const parent of [program, ...program.commands])
    parent.hook('preSubcommand', (_, subcommand) => {
      reached = subcommand;
    });
  program.hook('preAction', (_, command) => {
    acting = true;
    process.stdout.on('error', (error) => process.exit(isClosedPipe(error) ? 0 : 1));
    return refreshInstalled(command);
  });
  try {
    await program.parseAsync(argv);
  } catch (error) {
    const helped = error instanceof CommanderError && (error.exitCode === 0 || error.code === 'commander.help');
    if (helped || (!acting && isClosedPipe(error))) return;
    // A flaw in a global option stops the parse before any command is reached.
    const asJson =
      reached.name() === 'exec' || (reached === program && argv.includes('exec')) || program.opts().json === true;
    await (await import('./refusal.ts')).refuse(error, reached, asJson);
  }
}

async function refreshInstalled(command: CommandUnknownOpts): Promise<void> {
  if (process.env.AWEEK_PROCESS_MARK || process.env.AWEEK_RUN_ID) return;
  try {
    await (await import('../service/upgrade.ts')).refreshAfterUpgrade(process.env);
  } catch (error) {
    // Programs read this command's stderr as JSON.
    if (command.name() === 'exec' || command.optsWithGlobals().json) return;
    const [{ warn }, { messageOf }] = await Promise.all([import('./terminal.ts'), import('../core/errors.ts')]);
    warn(`The installed copy of aweek could not be refreshed: ${messageOf(error)}`);
  }
}
