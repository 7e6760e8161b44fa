import { type Static, Type } from '@sinclair/typebox';
import { chargeTo, type Spend, spendOf } from '../../core/budget/budget.ts';
import type { Usage } from '../../core/budget/usage.ts';
import { Instant } from '../../core/fields.ts';
import { Charge } from '../../core/outcome/run.ts';
import { DAY, toIso, toMs } from '../../core/time/instant.ts';
import type { Files, Transaction } from '../files.ts';
import { readBudgetWeek } from './budget-week.ts';
import { trustedNow } from './heartbeat.ts';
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
  // By this turn's clock and by the last one's, so that one wrong reading forgets no spend.
  const previous = turns.findLast(({ id }) => id !== turn.id)?.startedAt ?? turn.startedAt;
  const cutoff = toIso(Math.min(trustedNow(tx, now), toMs(previous)) - KEPT_FOR);
  const others = turns.filter(({ id, startedAt }) => id !== turn.id && startedAt > cutoff);
  tx.write(USAGE, UsageFile, { turns: [...others, { ...turn, spend }] });
}

/** Passes every stored instant through `clamp`. */
export function redateTurns(tx: Transaction, clamp: (instant: string) => string): void {
  const turns = tx.read(USAGE, UsageFile)?.turns.map((turn) => ({
    ...turn,
    startedAt: clamp(turn.startedAt),
    spend: turn.spend.map((charge) => ({ ...charge, at: clamp(charge.at) })),
  }));
  if (turns) tx.write(USAGE, UsageFile, { turns });
}

/** What chat has spent in the week of `now`. */
export function readChatSpend(files: Files, timeZone: string, now: number): Spend {
  return spendOf(files.read(USAGE, UsageFile)?.turns ?? [], readBudgetWeek(files, timeZone, now));
}
