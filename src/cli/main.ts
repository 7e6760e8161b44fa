import { CommanderError, type CommandUnknownOpts } from '@commander-js/extra-typings';
import { buildProgram } from './program.ts';

/** A reader that has seen enough, such as `head`, is no fault. */
const isClosedPipe = (error: unknown): boolean => (error as NodeJS.ErrnoException).code === 'EPIPE';

/** Thrown past a command's action once the server of a linked checkout has run the command. */
const RAN_ELSEWHERE = Symbol('ran elsewhere');

const isInsideRun = (): boolean => Boolean(process.env.AWEEK_PROCESS_MARK || process.env.AWEEK_RUN_ID);

export async function main([, , ...args]: string[]): Promise<void> {
  if (args[0] !== '__linked') return runCommand(args);
  return (await import('./link/server/answer.ts')).answerLaptop(runCommand, args[1]);
}

/** `linkedDir` is the project for which a laptop has sent the command. */
async function runCommand(args: string[], linkedDir?: string): Promise<void> {
  const program = buildProgram();
  let reached: CommandUnknownOpts = program;
  let acting = false;
  for (const parent of [program, ...program.commands])
    parent.hook('preSubcommand', (_, subcommand) => {
      reached = subcommand;
    });
  program.hook('preAction', async (_, command) => {
    acting = true;
    process.stdout.on('error', (error) => process.exit(isClosedPipe(error) ? 0 : 1));
    await refreshInstalled(command);
    if (linkedDir) program.setOptionValue('projectDir', linkedDir);
    else await followLink(program.opts().projectDir, command, args);
  });
  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (error === RAN_ELSEWHERE) return;
    const helped = error instanceof CommanderError && (error.exitCode === 0 || error.code === 'commander.help');
    if (helped || (!acting && isClosedPipe(error))) return;
    // A flaw in a global option stops the parse before any command is reached.
    const asJson =
      reached.name() === 'exec' || (reached === program && args.includes('exec')) || program.opts().json === true;
    await (await import('./refusal.ts')).refuse(error, reached, asJson);
  }
}

/** A link acts as the owner, so an agent's run never follows one. */
async function followLink(named: string | undefined, command: CommandUnknownOpts, args: string[]): Promise<void> {
  const link = !isInsideRun() && (await import('../store/links.ts')).findLink(named, process.env);
  if (link && (await (await import('./link/route.ts')).route(link, command, args))) throw RAN_ELSEWHERE;
}

async function refreshInstalled(command: CommandUnknownOpts): Promise<void> {
  if (isInsideRun()) return;
  try {
    await (await import('../service/upgrade.ts')).refreshAfterUpgrade(process.env);
  } catch (error) {
    // Programs read this command's stderr as JSON.
    if (command.name() === 'exec' || command.optsWithGlobals().json) return;
    const [{ warn }, { messageOf }] = await Promise.all([import('./terminal.ts'), import('../core/errors.ts')]);
    warn(`The installed copy of aweek could not be refreshed: ${messageOf(error)}`);
  }
}
