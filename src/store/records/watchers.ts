// What a routine's gate has seen. Only a run of that routine reads it, never a tick.
import { type Static, Type } from '@sinclair/typebox';
import type { Routine } from '../../core/recurrence/routine.ts';
import type { Files, Transaction } from '../files.ts';
import { agentFolder } from './agents.ts';

const Watcher = Type.Object({
  /** Oldest first. Absent until the gate has printed keys. */
  handled: Type.Optional(Type.Array(Type.String())),
  /** The tasks that the gate let through on one local day. */
  opened: Type.Optional(Type.Object({ day: Type.String(), taskIds: Type.Array(Type.String()) })),
});
export type Watcher = Static<typeof Watcher>;

type Owner = Pick<Routine, 'id' | 'agent'>;
const watcherPath = ({ id, agent }: Owner): string => `${agentFolder(agent)}/watchers/${id}.json`;

export function readWatcher(files: Files, routine: Owner): Watcher {
  return files.read(watcherPath(routine), Watcher) ?? {};
}

export function writeWatcher(tx: Transaction, routine: Owner, watcher: Watcher): void {
  tx.write(watcherPath(routine), Watcher, watcher);
}

export function removeWatcher(tx: Transaction, routine: Owner): void {
  tx.remove(watcherPath(routine));
}
