import { codeOf } from '../../core/errors.ts';
import { occurrenceMeant } from '../../skills/routines/occurrences.ts';
import { routineNamed } from '../routines/lookup.ts';
import type { Session } from '../session.ts';

/** A routine's id or title stands for its latest occurrence. Anything else is taken for a task's id. */
export async function resultNamed(cli: Session, typed: string): Promise<string> {
  if (/^(task-\w+|routine-\w+-[\w-]+)$/.test(typed)) return typed;
  try {
    return occurrenceMeant(cli.project, (await routineNamed(cli, typed)).id, Date.now());
  } catch (error) {
    const couldBeTask = codeOf(error) === 'EUNKNOWN_ROUTINE' && !/\s/.test(typed);
    if (couldBeTask) return typed;
    throw error;
  }
}
