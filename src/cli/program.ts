import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { addMachineCommands } from './commands/machine.ts';
import { addPlanCommands } from './commands/plan.ts';
import { addReviewCommands } from './commands/reviews.ts';
import { addRoutineCommands } from './commands/routines.ts';
import { addServeCommands } from './commands/serve.ts';
import { addSetupCommands } from './commands/setup.ts';
import { addSlackCommands } from './commands/slack.ts';
import { examples } from './define.ts';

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
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => {} })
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
  const plan = addPlanCommands(program.commandsGroup('Plan:'));
  addRoutineCommands(program);
  addReviewCommands(program.commandsGroup('Look back:'), plan);
  addServeCommands(program.commandsGroup('Connect:'));
  addSlackCommands(program);
  addMachineCommands(program);
  return program;
}
