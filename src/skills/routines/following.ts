// Checks what a routine is to follow.
import { AweekError, invalidInput } from '../../core/errors.ts';
import { cycleThrough } from '../../core/recurrence/pipeline.ts';
import type { Routine } from '../../core/recurrence/routine.ts';
import { RULE_KINDS } from '../../core/recurrence/rule-check.ts';
import type { Files } from '../../store/files.ts';
import { readRoutine, teamRoutines } from '../../store/records/routines.ts';

type Given = Partial<Record<(typeof RULE_KINDS)[number] | 'timeZone', string | null>>;

/** The ids to store, each once. `given` is the rest of the input, which may hold no schedule. */
export function checkAfter(
  files: Files,
  { id, title }: Pick<Routine, 'id' | 'title'>,
  ids: string[],
  given: Given,
): string[] {
  const clash = [...RULE_KINDS, 'timeZone' as const].find((name) => given[name]);
  if (clash)
    throw invalidInput(
      `A routine that follows others has no schedule of its own, but "${clash}" is given with "after".`,
      'Leave one of the two out.',
    );
  const after = [...new Set(ids)];
  for (const each of after) {
    const earlier = readRoutine(files, each);
    if (earlier.id !== each)
      throw invalidInput(`${each} is one occurrence.`, `Follow the whole routine by ${earlier.id}.`);
  }
  const team = teamRoutines(files);
  const cycle = cycleThrough({ id, after }, team)?.map((each) => `"${team.find((other) => other.id === each)?.title}"`);
  if (cycle)
    throw new AweekError(
      'ECYCLE',
      `"${title}" would follow itself: ${cycle.join(' after ')}.`,
      'A pipeline starts with a routine that has a schedule. Follow another routine, or keep the schedule.',
    );
  return after;
}
