import { Command, type OutputConfiguration } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { addLookCommands } from './commands/look.ts';
import { addMachineCommands } from './commands/machine.ts';
import { addPlanCommands } from './commands/plan.ts';
import { addReviewCommands } from './commands/reviews.ts';
import { addRoutineCommands } from './commands/routines.ts';
import { addRunCommands } from './commands/run.ts';
import { addServeCommands } from './commands/serve.ts';
import { addSetupCommands } from './commands/setup.ts';
import { addSlackCommands } from './commands/slack.ts';
import { addTeamCommands } from './commands/team.ts';
import { examples } from './define.ts';

const writeHelp = (text: string): void => process.getBuiltinModule('node:fs').writeFileSync(1, text);

/**
 * Help never touches `process.stdout`, whose streams take a tenth of its time to load. Help that is shown for want of
 * a subcommand is all that commander would write to stderr.
 */
const HELP_OUTPUT: OutputConfiguration = {
  writeOut: writeHelp,
  writeErr: writeHelp,
  outputError: () => {},
  getOutHelpWidth: () => 80,
  getOutHasColors: () => false,
};

/** A list of commands names only what must be given, which leaves room for what each does. */
function nameAndArguments(command: Command): string {
  const required = command.registeredArguments.filter((argument) => argument.required);
  return [command.name(), ...required.map((argument) => `<${argument.name()}>`)].join(' ');
}

/** Every command, ready to parse. A usage error is thrown, never printed. */
export function buildProgram(): Command {
  const program = new Command('aweek')
    .description(manifest.description)
    .version(manifest.version, '-v, --version', 'show the version')
    .option('--project-dir <dir>', 'the project; unset, the nearest folder upward with .aweek/')
    .option('--json', 'print the result, or the error, as JSON')
    .option('-y, --yes', 'agree to whatever would be asked')
    .helpOption('-h, --help', 'show help')
    .helpCommand(false)
    .configureHelp({ showGlobalOptions: true, subcommandTerm: nameAndArguments })
    .configureOutput(HELP_OUTPUT)
    .exitOverride()
    .addHelpText(
      'after',
      examples(
        'aweek setup',
        'aweek hire',
        'aweek plan add writer "Draft the release notes" --at "mon 9am"',
        'aweek plan approve',
        'aweek summary',
      ),
    );

  addSetupCommands(program.commandsGroup('Set up:'));
  addTeamCommands(program.commandsGroup('Team:'));
  addPlanCommands(program.commandsGroup('Plan:'));
  addRoutineCommands(program);
  addRunCommands(program.commandsGroup('Run:'));
  addLookCommands(program.commandsGroup('Look back:'));
  addReviewCommands(program);
  addServeCommands(program.commandsGroup('Connect:'));
  addSlackCommands(program);
  addMachineCommands(program);
  return program.helpCommand('help [command]', 'Show help for a command');
}
