// The options that describe a piece of work, which several commands share. read.ts reads them.
// These functions are not generic over a command's earlier options, because tsc does not finish checking such a chain.
// A command that declares options before these reads them with `.opts()`.

import { Argument } from '@commander-js/extra-typings';
import { PRIORITIES } from '../choices.ts';
import { choice, type OptionsOf, repeated, type Subcommand } from '../define.ts';

export function priorityOption() {
  return choice('--priority <level>', 'unset, medium', PRIORITIES);
}

export function promptArgument() {
  return new Argument('[prompt]', 'what to do; on a terminal it is asked for');
}

/** The options of any job, planned or not. Making this generic over the earlier options stalls the type checker. */
export function addJobOptions(command: Subcommand) {
  return command
    .option('--prompt-file <file>', 'read the prompt from a file, or from stdin with -')
    .option('--title <text>', "unset, the prompt's first line")
    .option('--verify <command>', 'a shell command that must exit 0 afterwards')
    .option('--produces <file>', 'a file that it must produce; repeatable', repeated)
    .option('--timeout <time>', 'the longest that a run may take, such as 10m')
    .option('--worktree', 'work in a git worktree and branch of its own')
    .option('--no-worktree', "work in the project's folder")
    .option('--model <model>', "as the agent's runner names it; unset, the agent's own")
    .option('--reviewer <agent>', "judges the result first; unset, the agent's own");
}

/** The options of planned work, which tasks and routines share. */
export function addWorkOptions(command: Subcommand) {
  return addJobOptions(command)
    .addOption(priorityOption())
    .option('--objective <label>', 'the goal that it serves')
    .option('--budget <tokens>', 'the most that it may spend, such as 200k')
    .addOption(choice('--if-missed <action>', 'when it is too late; unset, skip', ['skip', 'run']))
    .option('--gate <command>', 'a shell command; exit 1 means nothing to do');
}

export type JobOptions = OptionsOf<typeof addJobOptions>;
export type WorkOptions = OptionsOf<typeof addWorkOptions>;
