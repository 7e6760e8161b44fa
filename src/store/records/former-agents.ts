// What deleted agents spent. It goes on counting for the team, and for an agent that is hired under the same slug.
import { type Static, Type } from '@sinclair/typebox';
import { Cell } from '../../core/budget/breakdown.ts';
import { Instant } from '../../core/fields.ts';
import { Charge } from '../../core/outcome/run.ts';
import type { Files, Transaction } from '../files.ts';

const FOLDER = 'spend/former';

const FormerAgent = Type.Object({
  deletedAt: Instant,
  /** All that it ever spent. */
  cells: Type.Array(Cell),
  /** Its last charges, which budgets count. */
  spend: Type.Array(Charge),
  toppedUpAt: Type.Optional(Instant),
});
export type FormerAgent = Static<typeof FormerAgent>;

export function formerSlugs(files: Files): string[] {
  return files.list(FOLDER, '.json');
}

export function findFormerAgent(files: Files, slug: string): FormerAgent | undefined {
  return files.read(`${FOLDER}/${slug}.json`, FormerAgent);
}

export function writeFormerAgent(tx: Transaction, slug: string, former: FormerAgent): void {
  tx.write(`${FOLDER}/${slug}.json`, FormerAgent, former);
}
