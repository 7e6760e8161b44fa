// A pipeline is routines that follow one another. A stage is a routine with `after`, and a round is one pass through.
import { hasEnded, type Task } from '../task/task.ts';
import { toIso, toMs } from '../time/instant.ts';
import { occurrence, type Routine } from './routine.ts';

type Link = Pick<Routine, 'id' | 'after'>;

/** The stages among the routines, each after those that it follows. One on a cycle, or behind one, is left out. */
export function stagesInOrder<Each extends Link>(routines: readonly Each[]): Each[] {
  const left = new Map(routines.flatMap((routine) => (routine.after ? [[routine.id, routine] as const] : [])));
  const ordered: Each[] = [];
  for (;;) {
    const next = [...left.values()].find(({ after = [] }) => !after.some((id) => left.has(id)));
    if (!next) return ordered;
    ordered.push(next);
    left.delete(next.id);
  }
}

/** Every stage that follows the routine, directly or not, in an order in which they can run. */
export function stagesAfter<Each extends Link>(id: string, routines: readonly Each[]): Each[] {
  const reached = new Set([id]);
  return stagesInOrder(routines).filter(
    (stage) => stage.after?.some((earlier) => reached.has(earlier)) && reached.add(stage.id),
  );
}

/** Every routine that the stage follows, directly or not, each after those that it follows itself. */
export function stagesBefore<Each extends Link>(stage: Link, routines: readonly Each[]): Each[] {
  const reached = new Set(stage.after);
  for (const id of reached)
    for (const earlier of routines.find((each) => each.id === id)?.after ?? []) reached.add(earlier);
  return [...routines.filter(({ after }) => !after), ...stagesInOrder(routines)].filter(({ id }) => reached.has(id));
}

export type Stage = Pick<Routine, 'id' | 'agent' | 'title'>;

/** The whole chain through the routine, in an order in which it can run. Undefined for one that stands alone. */
export function pipelineOf(routine: Routine, team: readonly Routine[]): Stage[] | undefined {
  if (!routine.after && !team.some(({ after }) => after?.includes(routine.id))) return undefined;
  const chain = [...stagesBefore(routine, team), routine, ...stagesAfter(routine.id, team)];
  return chain.map(({ id, agent, title }) => ({ id, agent, title }));
}

/** The ids along which the routine would come to follow itself, from it and back to it. */
export function cycleThrough(routine: Link, others: readonly Link[]): string[] | undefined {
  const paths = new Map((routine.after ?? []).map((id) => [id, [routine.id, id]]));
  for (const [id, path] of paths) {
    if (id === routine.id) return path;
    for (const next of others.find((other) => other.id === id)?.after ?? [])
      if (!paths.has(next)) paths.set(next, [...path, next]);
  }
  return undefined;
}

/** What a stage needs to know of an occurrence that it follows. */
export type Input = NonNullable<Routine['heard']>[number];

export const asInput = ({ id, routineId = '', runAt = '', round, after }: Task): Input => ({
  id,
  routineId,
  runAt,
  after: round ? after : undefined,
});

/** The most that a task can come after. */
const MAX_AFTER = 100;

/** A stage comes after its inputs and all that those came after, earliest first, and so is given the whole round's work. */
export function idsBefore(inputs: readonly Input[]): string[] {
  const ids = [...inputs.flatMap(({ after = [] }) => after), ...inputs.map(({ id }) => id)];
  return [...new Set(ids)].slice(-MAX_AFTER);
}

/** Whether it was skipped as a matter of course, with nothing for the owner to put right. */
export function wasIdle({ status, cause }: Task): boolean {
  return status === 'skipped' && (cause === 'gate-closed' || cause === 'superseded');
}

/** Whether stages follow the occurrence. `routines run` makes its own round, and a skipped occurrence has none. */
export function startsStages(task: Task): boolean {
  return !task.extra && !wasIdle(task) && !(hasEnded(task) && task.cause === 'cancelled');
}

const byTime = (a: Input, b: Input): number => toMs(a.runAt) - toMs(b.runAt) || (a.id < b.id ? -1 : 1);

/** The latest input from each routine that the stage follows, for those that have one. */
export function latestOfEach({ after = [] }: Link, inputs: readonly Input[]): Input[] {
  const sorted = inputs.toSorted(byTime);
  return after.flatMap((id) => sorted.findLast(({ routineId }) => routineId === id) ?? []);
}

/** The stage's occurrence in the round of its latest input, whose time it has and whose id ends as its own does. */
export function stageOccurrence(stage: Routine, inputs: readonly Input[], projectZone: string): Task {
  const last = inputs.reduce((a, b) => (byTime(a, b) > 0 ? a : b));
  const round = last.id.slice(last.routineId.length + 1);
  const task = occurrence(stage, toMs(last.runAt), projectZone);
  return { ...task, id: `${stage.id}-${round}`, round, after: idsBefore(inputs), ifMissed: ifMissedOf(stage) };
}

/** A stage has no time of its own to miss, so by default it waits for as long as its agent is held. */
export function ifMissedOf({ after, ifMissed }: Routine): Routine['ifMissed'] {
  return ifMissed ?? (after && 'run');
}

/** The time for which the stage could not have run is not lateness. */
export function onTimeAt(task: Task, now: number): Task {
  const waited = now - toMs(task.runAt ?? toIso(now));
  return task.ifMissed === 'skip' && waited > 0 ? { ...task, queuedMs: waited } : task;
}

/** Whether it is a stage that never began because an earlier one did not complete. */
export function wasLeftBehind(task: Task): boolean {
  return task.round !== undefined && task.status === 'skipped' && task.cause === 'dependency';
}

/** The occurrences that the stage will have if these, of the routines that it follows, fall due as planned. */
export function foreseenStages(stage: Routine, earlier: readonly Task[], projectZone: string): Task[] {
  if (stage.pause) return [];
  const inputs = earlier
    .filter((task) => startsStages(task) && toMs(task.runAt ?? '') > toMs(stage.mark.at))
    .map(asInput)
    .sort(byTime);
  const tasks: Task[] = [];
  let heard = stage.heard ?? [];
  inputs.forEach((input, index) => {
    heard = latestOfEach(stage, [...heard, input]);
    if (inputs[index + 1]?.runAt === input.runAt || heard.length !== stage.after?.length) return;
    tasks.push(stageOccurrence(stage, heard, projectZone));
    heard = [];
  });
  return tasks;
}
