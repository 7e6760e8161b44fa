import { AweekError, invalidInput } from '../../core/errors.ts';
import { parseOccurrenceId } from '../../core/recurrence/routine.ts';
import { didYouMean } from '../../core/validate.ts';
import type { RoutineView } from '../../skills/routines/view.ts';
import type { Session } from '../session.ts';
import { parseDayOrTime } from '../typed.ts';

/** An id, or a title that only one routine has. */
export async function routineNamed(cli: Session, typed: string): Promise<RoutineView> {
  const { routines, issues } = await cli.aweek.routines.list();
  const same = (text: string): boolean => text.localeCompare(typed, 'en', { sensitivity: 'accent' }) === 0;
  const [found, second] = routines.filter(({ id, title }) => same(id) || same(title));
  if (found && second)
    throw invalidInput(`Several routines are called "${typed}".`, `Name one by its id: ${found.id} or ${second.id}.`);
  if (found) return found;
  const near = didYouMean(
    typed,
    routines.flatMap(({ id, title }) => [id, title]),
  );
  const message = `There is no routine "${typed}".${near} ${issues[0]?.message ?? ''}`.trim();
  throw new AweekError('EUNKNOWN_ROUTINE', message, 'See them with `aweek routines`.');
}

export async function routineIds(cli: Session, typed: readonly string[] | undefined): Promise<string[] | undefined> {
  return typed && Promise.all(typed.map(async (each) => (await routineNamed(cli, each.trim())).id));
}

/** A day without a time names that day's only occurrence. */
export async function occurrenceNamed(cli: Session, typed: string, on?: string): Promise<{ id: string; at?: string }> {
  if (parseOccurrenceId(typed)) return { id: typed, at: on };
  const { id, timeZone } = await routineNamed(cli, typed);
  return on === undefined ? { id } : { id, at: parseDayOrTime(on, timeZone) };
}
