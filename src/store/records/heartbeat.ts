import { type Static, Type } from '@sinclair/typebox';
import { ClockRecord, trustedTime } from '../../core/schedule/clock.ts';
import type { Files, Transaction } from '../files.ts';

const LastTick = Type.Object({
  ...ClockRecord.properties,
  prunedOn: Type.Optional(Type.String()),
  /** A run that is dated in the future was still under way, so its record has yet to be put right. */
  awaitsRun: Type.Optional(Type.Boolean()),
});
export type LastTick = Static<typeof LastTick>;
const LAST_TICK = 'heartbeat/last-tick.json';

export function readLastTick(files: Files): LastTick | undefined {
  return files.readUnlessDamaged(LAST_TICK, LastTick);
}

export function writeLastTick(tx: Transaction, tick: LastTick): void {
  tx.write(LAST_TICK, LastTick, tick);
}

/** Changes nothing in a project that has never ticked. */
export function updateLastTick(tx: Transaction, change: Partial<LastTick>): void {
  const stored = readLastTick(tx);
  if (stored) writeLastTick(tx, { ...stored, ...change });
}

/** The time by which anything may be found old enough to delete. One reading of the clock never moves it far. */
export function trustedNow(files: Files, now: number): number {
  const record = readLastTick(files);
  return record ? trustedTime(record, now) : now;
}
