import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MINUTE, toMs } from '../time/instant.ts';
import { budgetOf, chargeTo } from './budget.ts';
import { sumUsage } from './usage.ts';

const usage = (input, model = 'm') => ({ ...sumUsage([]), model, input });
const used = (spend, now, agent = {}) =>
  budgetOf({ weeklyTokenLimit: 0, ...agent }, [{ spend }], 'Asia/Kolkata', toMs(now)).used;

test('a run across local midnight on Sunday charges each week its own part', () => {
  const sunday = chargeTo([], [usage(100)], toMs('2027-01-10T18:29:00Z'));
  const spend = chargeTo(sunday, [usage(130)], toMs('2027-01-10T18:31:00Z'));
  expect([used(spend, '2027-01-10T12:00:00Z'), used(spend, '2027-01-11T12:00:00Z')]).toEqual([100, 30]);
});

test('a top-up during a run stops counting what came before it, and keeps it on record', () => {
  const toppedUpAt = '2027-01-06T09:02:00Z';
  const before = chargeTo([], [usage(100)], toMs('2027-01-06T09:01:00Z'));
  const spend = chargeTo(before, [usage(130)], toMs('2027-01-06T09:03:00Z'), toppedUpAt);
  expect([used(spend, '2027-01-07T00:00:00Z', { toppedUpAt }), sumUsage(spend).input]).toEqual([30, 130]);
});

test('charges add up to the latest total for each model, even one corrected downwards', () => {
  const step = fc.record({ minutes: fc.nat(40), a: fc.nat(1000), b: fc.nat(1000) });
  fc.assert(
    fc.property(fc.array(step), (steps) => {
      let [spend, now] = [[], toMs('2027-01-06T09:00:00Z')];
      for (const { minutes, a, b } of steps) {
        now += minutes * MINUTE;
        spend = chargeTo(spend, [usage(a, 'a'), usage(b, 'b')], now);
        const of = (name) => sumUsage(spend.filter(({ model }) => model === name)).input;
        expect([of('a'), of('b'), spend.every(({ input }) => input > 0)]).toEqual([a, b, true]);
      }
    }),
    { seed: 1 },
  );
});
