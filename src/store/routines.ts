import { Type } from '@sinclair/typebox';
import { Routine } from '../core/routine.ts';
import { agentFolder } from './agents.ts';
import type { Files, Transaction } from './files.ts';

const RoutinesFile = Type.Object({ routines: Type.Array(Routine) });
const routinesPath = (slug: string): string => `${agentFolder(slug)}/routines.json`;

export function readRoutines(files: Files, slug: string): Routine[] {
  return files.read(routinesPath(slug), RoutinesFile)?.routines ?? [];
}

/** Adds the routine, or replaces the one with its id. */
export function saveRoutine(tx: Transaction, routine: Routine): void {
  const byId = new Map([...readRoutines(tx, routine.agent), routine].map((each) => [each.id, each]));
  tx.write(routinesPath(routine.agent), RoutinesFile, { routines: [...byId.values()] });
}
