// Apart from the command, because each way of hiring reads these and the command imports them all.

import { Option } from '@commander-js/extra-typings';
import { RUNNER_NAMES } from '../choices.ts';
import { choice, type OptionsOf, type Subcommand } from '../define.ts';
import { accessOption, budgetOption } from '../team/options.ts';

const NEW = ['create', 'description', 'prompt', 'promptFile', 'slug'];

export function addHireOptions(command: Subcommand) {
  return command
    .addOption(new Option('--all', 'adopt every subagent that is found').conflicts(['template', 'description']))
    .addOption(new Option('--template [name]', 'hire a starter, or list them').conflicts(['description', 'prompt']))
    .addOption(new Option('--create', 'create an agent, asking for what is missing').conflicts(['all', 'template']))
    .option('--no-routines', "leave a starter's routines out")
    .addOption(
      new Option('--no-limits', "leave out its file's limits, or lift a hired agent's").conflicts(['template', ...NEW]),
    )
    .addOption(
      new Option('--refresh', "take a hired agent's model and limits from its file again").conflicts([
        ...['all', 'template', 'limits', ...NEW],
        ...['budget', 'access', 'runner', 'model'],
      ]),
    )
    .option('--description <text>', 'what a new agent is for')
    .option('--prompt <text>', "a new agent's system prompt")
    .option('--prompt-file <file>', 'read that from a file, or from stdin with -')
    .option('--slug <slug>', 'unset, it is made from the name')
    .addOption(budgetOption())
    .addOption(accessOption())
    .addOption(choice('--runner <cli>', "unset, the project's", RUNNER_NAMES))
    .option('--model <model>', 'as the runner names it');
}

/** Partial, because `aweek setup` opens the menu with none of them. */
export type HireOptions = Partial<OptionsOf<typeof addHireOptions>>;
