import { type Static, Type } from '@sinclair/typebox';
import { Instant } from '../../core/fields.ts';
import type { Files, Transaction } from '../files.ts';

/** How far aweek's own calendar work has come. Losing it repeats nothing, since each chore can tell that it was done. */
export const ChoreMarks = Type.Object({
  /** No chore is due from `at` until `nextAt`, while the settings stay as `settings` names them. */
  at: Instant,
  nextAt: Instant,
  settings: Type.String(),
  /** The last local date, and the last weeks, that were dealt with. */
  digested: Type.String(),
  reviewed: Type.String(),
  planned: Type.Optional(Type.String()),
});
export type ChoreMarks = Static<typeof ChoreMarks>;

const FILE = 'heartbeat/chores.json';

export function readChoreMarks(files: Files): ChoreMarks | undefined {
  return files.readUnlessDamaged(FILE, ChoreMarks);
}

export function writeChoreMarks(tx: Transaction, marks: ChoreMarks): void {
  tx.write(FILE, ChoreMarks, marks);
}

export function forgetChoreMarks(tx: Transaction): void {
  tx.remove(FILE);
}
