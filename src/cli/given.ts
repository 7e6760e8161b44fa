// Reads the value of an option that may be absent. Command files import this, so it must stay quick to load.

import type { Session } from './session.ts';

/** An option's value once read, and nothing for an option that was not given. */
export function given<Typed, Value>(typed: Typed | undefined, read: (typed: Typed) => Value): Value | undefined {
  return typed === undefined ? undefined : read(typed);
}

/** The week that `--week` names, if it is given. */
export async function givenWeek(cli: Session, typed: string | undefined): Promise<string | undefined> {
  return typed === undefined ? undefined : (await import('./typed.ts')).parseWeek(typed, cli.config.timeZone);
}

export const isolationOf = (worktree: boolean): 'worktree' | 'none' => (worktree ? 'worktree' : 'none');

export const isNone = (typed: string | undefined): boolean => typed?.trim().toLowerCase() === 'none';
