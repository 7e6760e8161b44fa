// The other machines, as the heartbeat last saw them. It is a cache: the next look fills it again.
import { Type } from '@sinclair/typebox';
import { Access, Count, Instant, Slug } from '../../core/fields.ts';
import type { Machine } from '../../core/schedule/state.ts';
import type { Files, Transaction } from '../files.ts';

const PATH = 'cache/machines.json';
const Away = Type.Object({ reason: Type.String(), mend: Type.Optional(Type.String()), since: Type.Optional(Instant) });
const Machines = Type.Object({
  machines: Type.Array(Type.Object({ name: Slug, slots: Count, maxAccess: Access, away: Type.Optional(Away) })),
});

export const readMachines = (files: Files): Machine[] => files.readCached(PATH, Machines)?.machines ?? [];

export const writeMachines = (tx: Transaction, machines: Machine[]): void => tx.write(PATH, Machines, { machines });
