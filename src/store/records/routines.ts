import { Type } from '@sinclair/typebox';
import { AweekError, FileError, invalidInput, messageOf } from '../../core/errors.ts';
import { lookAhead, parseOccurrenceId, QUIET_KEPT, Routine, ruleKey } from '../../core/recurrence/routine.ts';
import type { Task } from '../../core/task/task.ts';
import { byInstant } from '../../core/time/instant.ts';
import { readConfig } from '../config.ts';
import type { Files, Transaction } from '../files.ts';
import { agentFolder, mapAgents } from './agents.ts';
import { readWeek, storedWeeks, writeWeek } from './tasks.ts';

const RoutinesFile = Type.Object({ routines: Type.Array(Routine) });
export const routinesPath = (slug: string): string => `${agentFolder(slug)}/routines.json`;

export function readRoutines(files: Files, slug: string): Routine[] {
  const routines = files.read(routinesPath(slug), RoutinesFile)?.routines ?? [];
  for (const routine of routines) {
    try {
      // A rule that was edited by hand is tried here, where a bad one costs only its own agent.
      if (routine.next?.rule !== ruleKey(routine)) lookAhead(routine, 'UTC');
      if (routine.agent !== slug) throw new Error(`it says that it belongs to ${routine.agent}`);
    } catch (error) {
      throw new FileError(files.path(routinesPath(slug)), `${routine.id} cannot be used: ${messageOf(error)}.`);
    }
  }
  return routines;
}

/** The routines of every agent whose files can be read. */
export function teamRoutines(files: Files): Routine[] {
  return mapAgents(files, ({ slug }) => readRoutines(files, slug)).results.flat();
}

export function findRoutine(files: Files, id: string, slug?: string): Routine | undefined {
  const among = (each: string): Routine | undefined => readRoutines(files, each).find((routine) => routine.id === id);
  return slug ? among(slug) : mapAgents(files, (agent) => among(agent.slug)).results.find(Boolean);
}

/** The id of one of its occurrences names a routine too. */
export function readRoutine(files: Files, id: string): Routine {
  const routine = findRoutine(files, parseOccurrenceId(id)?.routineId ?? id);
  if (routine) return routine;
  throw new AweekError('EUNKNOWN_ROUTINE', `There is no routine "${id}".`, 'See their ids with `aweek routines`.');
}

/** The routine's stored occurrence with the latest time, of those that pass the test. */
export function latestOccurrence(
  files: Files,
  { id, agent }: Pick<Routine, 'id' | 'agent'>,
  test: (task: Task) => boolean,
): Task | undefined {
  for (const week of storedWeeks(files, agent).reverse()) {
    const own = readWeek(files, agent, week).tasks.filter(({ routineId }) => routineId === id);
    const found = own.sort((a, b) => byInstant(a.runAt ?? '', b.runAt ?? '')).findLast(test);
    if (found) return found;
  }
  return undefined;
}

/** Adds the routine, or replaces the one with its id. */
export function saveRoutine(tx: Transaction, routine: Routine): void {
  saveRoutines(tx, routine.agent, [routine]);
}

export function saveRoutines(tx: Transaction, slug: string, routines: readonly Routine[]): void {
  if (routines.length === 0) return;
  const byId = new Map([...readRoutines(tx, slug), ...routines].map((each) => [each.id, each]));
  tx.write(routinesPath(slug), RoutinesFile, { routines: [...byId.values()] });
}

export function removeRoutine(tx: Transaction, { id, agent }: Routine): void {
  tx.write(routinesPath(agent), RoutinesFile, { routines: readRoutines(tx, agent).filter((each) => each.id !== id) });
}

/**
 * Keeps only the latest occurrences that never ran of the routine that `latest` belongs to. Every tick reads this
 * week's file, and a gate that is asked each minute would add ten thousand tasks to it.
 */
export function dropQuietOccurrences(tx: Transaction, { agent, week, routineId }: Task): void {
  const stored = readWeek(tx, agent, week);
  const quiet = stored.tasks.filter(
    (task) =>
      task.routineId === routineId &&
      task.status === 'skipped' &&
      task.runs.length === 0 &&
      (task.cause === 'gate-closed' || task.cause === 'superseded' || task.cause === 'missed'),
  );
  const dropped = new Set(quiet.slice(0, -QUIET_KEPT));
  if (dropped.size > 0)
    writeWeek(tx, agent, week, { ...stored, tasks: stored.tasks.filter((task) => !dropped.has(task)) });
}

/** Stores the routine with what follows from its rule worked out anew. */
export function storeRoutine(tx: Transaction, routine: Routine): Routine {
  if (!routine.gate && (routine.watch || routine.maxRunsPerDay))
    throw invalidInput('"watch" and "maxRunsPerDay" describe a gate, and there is none.', 'Give "gate" as well.');
  const stored = lookAhead(routine, readConfig(tx).timeZone);
  saveRoutine(tx, stored);
  return stored;
}
