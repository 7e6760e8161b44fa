import type { Command } from '@commander-js/extra-typings';

export function addGlobalOptions(program: Command) {
  return program
    .option('--project-dir <dir>', 'the project; unset, the nearest folder upward with .aweek/')
    .option('--json', 'print the result, or the error, as JSON')
    .option('-y, --yes', 'agree to whatever would be asked');
}

/** The root command, `aweek`. */
export type Program = ReturnType<typeof addGlobalOptions>;
export type GlobalOptions = ReturnType<Program['opts']>;
