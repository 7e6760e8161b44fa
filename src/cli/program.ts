import { Command, type CommandUnknownOpts, type OutputConfiguration } from '@commander-js/extra-typings';
import manifest from '../../package.json' with { type: 'json' };
import { addBackupCommands } from './backup/backup.command.ts';
import { addCalendarCommand } from './calendar/calendar.command.ts';
import { addConfigCommand } from './config/config.command.ts';
import { examples } from './define.ts';
import { addGlobalOptions, type Program } from './global-options.ts';
import { addHeartbeatCommand } from './heartbeat/heartbeat.command.ts';
import { addHireCommand } from './hire/hire.command.ts';
import { addLinkCommand } from './link/link.command.ts';
import { addLogsCommand } from './logs/logs.command.ts';
import { addWorktreesCommand } from './logs/worktrees.command.ts';
import { addMachinesCommands } from './machines/machines.command.ts';
import { addWorkCommand } from './machines/work.command.ts';
import { addMemoryCommands } from './memory/memory.command.ts';
import { addPlanCommands } from './plan/plan.command.ts';
import { addProjectsCommand } from './projects/projects.command.ts';
import { addReviewCommand } from './reports/review.command.ts';
import { addUsageCommand } from './reports/usage.command.ts';
import { addResultCommands } from './results/results.command.ts';
import { addRoutineCommands } from './routines/routines.command.ts';
import { addCompletionCommands } from './scripting/completion.command.ts';
import { addExecCommand } from './scripting/exec.command.ts';
import { addMcpCommand } from './scripting/mcp.command.ts';
import { addServeCommand } from './serve/serve.command.ts';
import { addDoctorCommand } from './setup/doctor.command.ts';
import { addImportCommand } from './setup/import.command.ts';
import { addServiceCommands } from './setup/service.command.ts';
import { addSetupCommand } from './setup/setup.command.ts';
import { addTeardownCommand } from './setup/teardown.command.ts';
import { addSlackInitCommand } from './slack/slack-init.command.ts';
import { addInboxCommand, addNotificationsCommand } from './status/inbox.command.ts';
import { addSummaryCommand } from './status/summary.command.ts';
import { addWhyCommand } from './status/why.command.ts';
import { addRunCommand } from './tasks/run.command.ts';
import { addTaskCommands } from './tasks/tasks.command.ts';
import { addAgentCommand } from './team/agent.command.ts';
import { addManageCommands } from './team/manage.command.ts';
import { addQueryCommand } from './team/query.command.ts';
import { addTeamFileCommands } from './team-files/team-files.command.ts';

/** Every command, under its heading and in its order in `aweek --help`. */
const GROUPS: Record<string, ((program: Program) => void)[]> = {
  'Set up:': [
    addSetupCommand,
    addServiceCommands,
    addDoctorCommand,
    addBackupCommands,
    addTeardownCommand,
    addConfigCommand,
    addImportCommand,
  ],
  'Team:': [addHireCommand, addAgentCommand, addQueryCommand, addManageCommands, addTeamFileCommands],
  'Plan:': [addPlanCommands, addCalendarCommand, addRoutineCommands],
  'Run:': [addRunCommand, addTaskCommands],
  'Use results:': [addResultCommands],
  'Look back:': [
    addSummaryCommand,
    addInboxCommand,
    addProjectsCommand,
    addWhyCommand,
    addLogsCommand,
    addNotificationsCommand,
    addWorktreesCommand,
    addReviewCommand,
    addUsageCommand,
    addMemoryCommands,
  ],
  'Connect:': [
    addServeCommand,
    addLinkCommand,
    addSlackInitCommand,
    addHeartbeatCommand,
    addMachinesCommands,
    addWorkCommand,
    addMcpCommand,
    addExecCommand,
    addCompletionCommands,
  ],
};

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
function nameAndArguments(command: CommandUnknownOpts): string {
  const required = command.registeredArguments.filter((argument) => argument.required);
  return [command.name(), ...required.map((argument) => `<${argument.name()}>`)].join(' ');
}

/** Every command, ready to parse. A usage error is thrown, never printed. */
export function buildProgram(): Program {
  const root = new Command('aweek')
    .description(manifest.description)
    .version(manifest.version, '-v, --version', 'show the version');
  const program = addGlobalOptions(root)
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

  for (const [heading, commands] of Object.entries(GROUPS)) {
    program.commandsGroup(heading);
    for (const add of commands) add(program);
  }
  return program.helpCommand('help [command]', 'Show help for a command');
}
