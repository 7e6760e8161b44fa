import { Argument, type Command, type Option } from 'commander';
import { choice, repeated } from '../define.ts';

export function priorityOption(): Option {
  return choice('--priority <level>', 'unset, medium', ['critical', 'high', 'medium', 'low']);
}

export function promptArgument(): Argument {
  return new Argument('[prompt]', 'what to do; on a terminal it is asked for');
}

/** The options of any job, planned or not. `readJob` in actions/work.ts reads them. */
export function addJobOptions(command: Command): Command {
  return command
    .option('--prompt-file <file>', 'read the prompt from a file, or from stdin with -')
    .option('--title <text>', "unset, the prompt's first line")
    .option('--verify <command>', 'a shell command that must exit 0 afterwards')
    .option('--produces <file>', 'a file that it must produce; repeatable', repeated)
    .option('--timeout <time>', 'the longest that a run may take, such as 10m')
    .option('--worktree', 'work in a git worktree and branch of its own')
    .option('--no-worktree', "work in the project's folder");
}

/** The options of planned work, which tasks and routines share. `readWork` in actions/work.ts reads them. */
export function addWorkOptions(command: Command): Command {
  return addJobOptions(command)
    .addOption(priorityOption())
    .option('--objective <label>', 'the goal that it serves')
    .option('--budget <tokens>', 'the most that it may spend, such as 200k')
    .addOption(choice('--if-missed <action>', 'when it is too late; unset, skip', ['skip', 'run']))
    .option('--gate <command>', 'a shell command; exit 1 means nothing to do');
}
