// The week over which budgets are counted. It is the local week, except around a change of zone.
import { type Static, Type } from '@sinclair/typebox';
import { Instant } from '../fields.ts';
import { toMs } from '../time/instant.ts';
import { type Span, weekAt, weekSpan } from '../time/time.ts';

export type BudgetWeek = Span & { key: string };

/** The budget week in which something was last spent. */
export const WeekMark = Type.Object({
  key: Type.String({ pattern: '^\\d{4}-W\\d\\d$' }),
  timeZone: Type.String(),
  start: Instant,
  end: Instant,
});
export type WeekMark = Static<typeof WeekMark>;

/** A week that has had spend keeps its start, and lasts until it is over in both zones. So a new zone renews nothing. */
export function budgetWeek(mark: WeekMark | undefined, timeZone: string, now: number): BudgetWeek {
  const local = weekAt(now, timeZone);
  if (!mark || now < toMs(mark.start)) return local;
  const end = Math.max(toMs(mark.end), mark.timeZone === timeZone ? 0 : weekSpan(mark.key, timeZone).end);
  if (now < end) return { key: mark.key, start: toMs(mark.start), end };
  return { key: local.key, start: Math.max(local.start, end), end: local.end };
}
