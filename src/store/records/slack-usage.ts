import { type Static, Type } from '@sinclair/typebox';
import { chargeTo, type Spend, spendOf } from '../../core/budget/budget.ts';
import type { Usage } from '../../core/budget/usage.ts';
import { Instant } from '../../core/fields.ts';
import { Charge } from '../../core/outcome/run.ts';
import { DAY, toIso } from '../../core/time/instant.ts';
import { weekAt } from '../../core/time/time.ts';
import type { Files, Transaction } from '../files.ts';
import { SLACK_FOLDER } from './slack-settings.ts';

const USAGE = `${SLACK_FOLDER}/usage.json`;
const KEPT_FOR = 35 * DAY;

const Turn = Type.Object({
  id: Type.String(),
  user: Type.String(),
  startedAt: Instant,
  spend: Type.Array(Charge),
});
type Turn = Static<typeof Turn>;
const UsageFile = Type.Object({ turns: Type.Array(Turn) });

/** Brings the turn's one record up to its new total. */
export function chargeTurn(tx: Transaction, turn: Omit<Turn, 'spend'>, total: readonly Usage[], now: number): void {
  const turns = tx.read(USAGE, UsageFile)?.turns ?? [];
  const spend = chargeTo(turns.find(({ id }) => id === turn.id)?.spend ?? [], total, now);
  const others = turns.filter(({ id, startedAt }) => id !== turn.id && startedAt > toIso(now - KEPT_FOR));
  tx.write(USAGE, UsageFile, { turns: [...others, { ...turn, spend }] });
}

/** What chat has spent in the week of `now`. */
export function readChatSpend(files: Files, timeZone: string, now: number): Spend {
  return spendOf(files.read(USAGE, UsageFile)?.turns ?? [], weekAt(now, timeZone));
}
