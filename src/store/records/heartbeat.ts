import { type Static, Type } from '@sinclair/typebox';
import { Instant } from '../../core/fields.ts';
import type { Files, Transaction } from '../files.ts';

const LastTick = Type.Object({ at: Instant, prunedOn: Type.Optional(Type.String()) });
type LastTick = Static<typeof LastTick>;
const LAST_TICK = 'heartbeat/last-tick.json';

export function readLastTick(files: Files): LastTick | undefined {
  return files.readCached(LAST_TICK, LastTick);
}

export function writeLastTick(tx: Transaction, tick: LastTick): void {
  tx.write(LAST_TICK, LastTick, tick);
}
