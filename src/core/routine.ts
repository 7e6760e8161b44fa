import { type Static, Type } from '@sinclair/typebox';
import { Id, Instant, Slug } from './fields.ts';
import { type Task, Work } from './task.ts';
import type { Span } from './time.ts';

export const Routine = Type.Object({ id: Id, agent: Slug, ...Work.properties, createdAt: Instant });
export type Routine = Static<typeof Routine>;

/**
 * The occurrences that fell due since the routine's mark, as tasks, and the routine with its mark moved on.
 * Only the latest is pending; the ones before it come skipped. With nothing due it returns the same routine object.
 * `nextAt` is the first occurrence after `now`.
 */
export function catchUp(
  routine: Routine,
  _projectZone: string,
  _now: number,
): { routine: Routine; tasks: Task[]; nextAt?: number } {
  return { routine, tasks: [] };
}

/** The occurrences inside the span that are not stored as tasks yet, with the ids that they will have. */
export function upcomingTasks(_routine: Routine, _projectZone: string, _span: Span): Task[] {
  return [];
}
