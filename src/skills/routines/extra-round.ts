// A round that the owner asks for. It is stored whole and at once, and leaves the routines' own schedules as they are.
import { AweekError } from '../../core/errors.ts';
import { asInput, type Input, idsBefore, stagesAfter } from '../../core/recurrence/pipeline.ts';
import { occurrence, pastPause, type Routine } from '../../core/recurrence/routine.ts';
import type { Task } from '../../core/task/task.ts';
import { randomSuffix } from '../../files/ids.ts';
import { readConfig } from '../../store/config.ts';
import type { Transaction } from '../../store/files.ts';
import { latestOccurrence, teamRoutines } from '../../store/records/routines.ts';
import { findTask } from '../../store/records/tasks.ts';
import { saveIfRoom } from '../../store/records/week-room.ts';

export interface ExtraRound {
  task: Task;
  /** What follows it, in an order in which they can run. */
  stages: Task[];
  leftOut: { id: string; title: string; reason: string }[];
}

export function startExtraRound(tx: Transaction, first: Routine, alone: boolean, now: number): ExtraRound {
  const team = teamRoutines(tx);
  const followers = alone ? [] : stagesAfter(first.id, team);
  const suffix = randomSuffix().slice(0, 6);
  const made = new Map<string, Task>();
  const titleOf = (id: string): string => `"${team.find((each) => each.id === id)?.title ?? id}"`;

  /** What is no part of this round gives its latest result. */
  const inputFrom = (id: string): Task | undefined => {
    const earlier = team.find((each) => each.id === id);
    if (!earlier || made.has(id) || followers.includes(earlier)) return made.get(id);
    return latestOccurrence(
      tx,
      earlier,
      ({ status, ruling }) => status === 'completed' && ruling?.state !== 'discarded',
    );
  };
  /** The task, or the id of the routine from which it has nothing to work with. */
  const add = (routine: Routine): Task | string => {
    const inputs: Input[] = [];
    for (const id of routine.after ?? []) {
      const input = inputFrom(id);
      if (!input) return id;
      inputs.push(asInput(input));
    }
    const isNew = (id: string): boolean => [...made.values()].some((each) => each.id === id);
    const after = idsBefore(inputs).filter((id) => isNew(id) || findTask(tx, id)?.status === 'completed');
    const regular = occurrence(routine, now, readConfig(tx).timeZone);
    const id = `${regular.id}-${suffix}`;
    const asStage = routine.after && { after, round: id.slice(routine.id.length + 1) };
    const task: Task = { ...regular, id, ...asStage, extra: true, ifMissed: 'run' };
    made.set(routine.id, task);
    return task;
  };

  const task = add(first);
  if (typeof task === 'string')
    throw new AweekError(
      'ENO_RESULT',
      `"${first.title}" follows ${titleOf(task)}, which has no result to give it.`,
      team.some(({ id }) => id === task)
        ? `Start there: \`aweek routines run ${task}\`.`
        : `See what it follows with \`aweek routines show ${first.id}\`.`,
    );
  const leftOut = followers.flatMap((stage) => {
    const { id, title, pause } = pastPause(stage, now);
    const added = pause ? undefined : add(stage);
    if (typeof added === 'object') return [];
    return {
      id,
      title,
      reason: added ? `It follows ${titleOf(added)}, which has no result to give it.` : 'It is paused.',
    };
  });
  saveIfRoom(tx, [...made.values()]);
  return { task, stages: [...made.values()].slice(1), leftOut };
}
