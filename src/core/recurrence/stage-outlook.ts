// When a stage next runs, and what keeps it from running at all.
import type { Explanation } from '../schedule/explain.ts';
import { toMs } from '../time/instant.ts';
import { stagesBefore, stagesInOrder } from './pipeline.ts';
import { pastPause, type Routine } from './routine.ts';

/** The first occurrence of a routine with a schedule that is later than `after`. */
type NextByClock = (routine: Routine, after: number) => number | undefined;

/** The times at which the stage's rounds begin from now on: each is when the last of what it follows falls due. */
export function* roundsAhead(
  stage: Routine,
  team: readonly Routine[],
  now: number,
  byClock: NextByClock,
): Generator<number> {
  const sound = new Set(stagesInOrder(team).map(({ id }) => id));
  const next = (id: string, after: number): number => {
    const stored = team.find((each) => each.id === id);
    const routine = stored && pastPause(stored);
    if (!routine || routine.pause) return Number.POSITIVE_INFINITY;
    if (!routine.after) return byClock(routine, after) ?? Number.POSITIVE_INFINITY;
    if (!sound.has(id)) return Number.POSITIVE_INFINITY;
    const heard = after === now ? (routine.heard ?? []) : [];
    const awaited = routine.after.filter((each) => !heard.some(({ routineId }) => routineId === each));
    return Math.max(...awaited.map((each) => next(each, Math.max(after, toMs(routine.mark.at)))));
  };
  for (let at = next(stage.id, now); Number.isFinite(at); at = next(stage.id, at)) yield at;
}

/** For a stage with no round ahead. */
export function whyNoRounds(stage: Routine, team: readonly Routine[]): Explanation {
  const chain = [stage, ...stagesBefore(stage, team).reverse()];
  const repoint = ({ id }: Routine): string => `aweek routines edit ${id} --after ROUTINE`;
  for (const each of chain) {
    const gone = each.after?.find((id) => !team.some((other) => other.id === id));
    const who = each === stage ? 'It follows' : `It follows "${each.title}", which follows`;
    if (gone) return { reason: `${who} ${gone}, which has been removed or cannot be read.`, mend: repoint(each) };
    if (pastPause(each).pause)
      return { reason: `It follows "${each.title}", which is paused.`, mend: `aweek routines resume ${each.id}` };
  }
  return stagesInOrder(team).some(({ id }) => id === stage.id)
    ? { reason: 'The schedule of a routine that it follows has ended.' }
    : { reason: 'The routines before it follow one another in a cycle.', mend: repoint(stage) };
}
