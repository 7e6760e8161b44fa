// A week as it is stored. A routine can have ten thousand occurrences in one week, so the long texts that they have in
// common are kept once. They stay in the week's own file, where no edit or removal of the routine can change them.
import { type Static, Type } from '@sinclair/typebox';
import { Count } from '../fields.ts';
import { Task, WeekFile, Work } from './task.ts';

const Texts = Type.Pick(Work, ['prompt', 'gate', 'verify']);
type Texts = Static<typeof Texts>;

const StoredTask = Type.Object({
  ...Task.properties,
  prompt: Type.Optional(Task.properties.prompt),
  /** The place in the week's `texts` of its prompt, gate and check. Absent when it has its own. */
  texts: Type.Optional(Count),
});
type StoredTask = Static<typeof StoredTask>;

export const StoredWeek = Type.Object({
  ...WeekFile.properties,
  tasks: Type.Array(StoredTask),
  texts: Type.Optional(Type.Array(Texts)),
});
export type StoredWeek = Static<typeof StoredWeek>;

export function packWeek(week: WeekFile): StoredWeek {
  const texts: Texts[] = [];
  const placeOf = (own: Texts): number => {
    const place = texts.findLastIndex(
      ({ prompt, gate, verify }) =>
        prompt === own.prompt &&
        gate === own.gate &&
        (verify === own.verify || JSON.stringify(verify) === JSON.stringify(own.verify)),
    );
    return place >= 0 ? place : texts.push(own) - 1;
  };
  const tasks = week.tasks.map((task): StoredTask => {
    if (!task.routineId) return task;
    const { prompt, gate, verify, ...rest } = task;
    return { ...rest, texts: placeOf({ prompt, gate, verify }) };
  });
  return { ...week, tasks, texts: texts.length > 0 ? texts : undefined };
}

/** `refuse` makes the error for a task that has no prompt. */
export function unpackWeek({ texts = [], ...week }: StoredWeek, refuse: (flaw: string) => Error): WeekFile {
  const tasks = week.tasks.map((stored): Task => {
    if (stored.texts === undefined && stored.prompt !== undefined) return stored as Task;
    const { texts: place = -1, ...own } = stored;
    const shared = texts[place];
    if (!shared) throw refuse(`task ${own.id} has no "prompt".`);
    return { ...shared, ...own };
  });
  return { ...week, tasks };
}
