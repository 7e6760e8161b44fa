import { Argument } from '@commander-js/extra-typings';

/** The id that help pages use in their examples. */
export const EXAMPLE_ID = 'routine-1a2b3c4d5e6f';

export function routineArgument(description = 'its id from `aweek routines`, or its title') {
  return new Argument('<routine>', description).argParser((typed) => typed.trim());
}
