import { Type } from '@sinclair/typebox';
import { Instant } from '../../core/fields.ts';
import { Away } from '../../core/schedule/away.ts';
import { toIso, toMs } from '../../core/time/instant.ts';
import type { Files, Transaction } from '../files.ts';

const AWAY = 'away.json';
const LAST_EDIT = 'cache/checkout.json';
const LastEdit = Type.Object({ at: Instant });

/** A damaged file throws, which holds all work: the owner may be away. */
export const readAway = (files: Files): Away | undefined => files.read(AWAY, Away);

/** For what only reports. */
export const awayUnlessDamaged = (files: Files): Away | undefined => files.readUnlessDamaged(AWAY, Away);

export const writeAway = (tx: Transaction, away: Away): void => tx.write(AWAY, Away, away);

/** When the owner last changed a file in the checkout, as of the last look. */
export function readOwnersLastEdit(files: Files): number | undefined {
  const stored = files.readCached(LAST_EDIT, LastEdit);
  return stored && toMs(stored.at);
}

export const writeOwnersLastEdit = (tx: Transaction, at: number): void =>
  tx.write(LAST_EDIT, LastEdit, { at: toIso(at) });
