// What the owner has turned down, so that it is not offered again.
import { type Static, Type } from '@sinclair/typebox';
import { OneOf } from '../../core/fields.ts';
import type { Files, Transaction } from '../files.ts';

export const Offer = OneOf(['heartbeat', 'hire', 'sandbox']);
export type Offer = Static<typeof Offer>;

const FILE = 'declined.json';
const Declined = Type.Array(Offer);

export function readDeclined(files: Files): Offer[] {
  return files.readUnlessDamaged(FILE, Declined) ?? [];
}

export function declineOffer(tx: Transaction, offer: Offer): void {
  tx.write(FILE, Declined, [...new Set([...readDeclined(tx), offer])]);
}
