// The rounds of pipelines that a week will have. A stage's occurrences follow from those of other agents' routines.

import { AweekError } from '../../core/errors.ts';
import { foreseenStages, stagesBefore } from '../../core/recurrence/pipeline.ts';
import { pastPause, type Routine, upcomingTasks } from '../../core/recurrence/routine.ts';
import type { Task } from '../../core/task/task.ts';
import { addWeeks, weekAt, weekSpan } from '../../core/time/time.ts';
import type { Files } from '../files.ts';
import { readRoutines, teamRoutines } from './routines.ts';
import { readWeek } from './tasks.ts';
import { tasksOfWeek } from './week-tasks.ts';

/** A stage that follows several routines may have part of a round from an earlier week. This many are looked at. */
const WEEKS_BACK = 5;

/** `tasksOfWeek`, with the stages that are still to come. */
export function tasksWithStages(files: Files, slug: string, week: string, timeZone: string, now: number): Task[] {
  const tasks = tasksOfWeek(files, slug, week, timeZone, now);
  const stages = readRoutines(files, slug).filter(({ after }) => after);
  return [...tasks, ...stages.flatMap((stage) => upcomingStages(files, stage, week, timeZone, now))];
}

/** The stage's occurrences in the week that are not stored as tasks yet, with the ids that they will have. */
export function upcomingStages(files: Files, stage: Routine, week: string, timeZone: string, now: number): Task[] {
  const chain = [...stagesBefore(stage, teamRoutines(files)), stage];
  const joins = chain.some(({ after = [] }) => after.length > 1);
  const thisWeek = weekAt(now, timeZone).key;
  const before = Array.from({ length: joins ? WEEKS_BACK : 0 }, (_, index) => addWeeks(week, index - WEEKS_BACK));
  const weeks = [...before.filter((each) => each >= thisWeek), week];
  const span = { start: weekSpan(weeks[0] ?? week, timeZone).start, end: weekSpan(week, timeZone).end };

  const occurrences = new Map<string, Task[]>();
  let upcoming: Task[] = [];
  for (const routine of chain.map((each) => pastPause(each))) {
    const stored = weeks.flatMap((each) => storedOccurrences(files, routine, each));
    const earlier = (routine.after ?? []).flatMap((id) => occurrences.get(id) ?? []);
    const yielded = routine.after ? foreseenStages(routine, earlier, timeZone) : upcomingTasks(routine, timeZone, span);
    const ids = new Set(stored.map(({ id }) => id));
    upcoming = yielded.filter(({ id }) => !ids.has(id));
    occurrences.set(routine.id, [...stored, ...upcoming]);
  }
  return upcoming.filter((task) => task.week === week);
}

/** Another agent's damaged file must not cost this one its calendar. */
function storedOccurrences(files: Files, { id, agent }: Routine, week: string): Task[] {
  try {
    return readWeek(files, agent, week).tasks.filter(({ routineId }) => routineId === id);
  } catch (error) {
    if (error instanceof AweekError) return [];
    throw error;
  }
}
