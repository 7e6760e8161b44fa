import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Flight, grantSteps, mayStep } from './reservations.ts';

const flight = (moving: number, tokens: number, calling = 0): Flight => ({
  moving,
  calling,
  largest: { tokens, usd: tokens / 1e5 },
});
const granted = (own: Flight, left: number, others: Flight[] = []) =>
  grantSteps(own, 25, [{ unit: 'tokens', left, others }]).granted;

test('near a limit two steps go at a time, and far from it all of them', () => {
  expect([29_000, 500_000, 2_000_000].map((left) => granted(flight(0, 1000), left))).toEqual([2, 12, 25]);
  expect(granted(flight(0, 0), 29_000, [flight(1, 0)])).toBe(1);
  expect(grantSteps(flight(0, 1000), 25, []).granted).toBe(25);
});

test('the tightest limit decides, in dollars too, and a spent one stops the run', () => {
  const tokens = { unit: 'tokens', left: 2_000_000 } as const;
  expect(grantSteps(flight(0, 1000), 25, [tokens, { unit: 'usd', left: 1.2 }])).toEqual({ granted: 4 });
  expect(grantSteps(flight(0, 0, 1), 25, [tokens, { unit: 'usd', left: 1 }])).toEqual({ granted: 1 });
  const spent = { unit: 'usd', left: 0 } as const;
  expect(grantSteps(flight(0, 1000), 25, [tokens, spent])).toEqual({ granted: 0, stoppedBy: spent });
});

test('callers never wait for ever on their own subagents', () => {
  const leave = (own: Flight, left: number, other: Flight) => mayStep(own, { unit: 'tokens', left, others: [other] });
  expect(leave(flight(0, 1000, 1), 9000, flight(1, 1000))).toBe('wait');
  expect(leave(flight(0, 1000, 1), 9000, flight(0, 0, 1))).toBe('go');
  expect(leave(flight(0, 20_000, 1), 9000, flight(0, 0, 1))).toBe('stop');
});

test('in any order, and with steps of up to twenty times the first, a limit is reached and passed by two steps at most', () => {
  const world = fc.record({
    limit: fc.integer({ min: 1, max: 3_000_000 }),
    first: fc.integer({ min: 1000, max: 10_000 }),
    runs: fc.integer({ min: 1, max: 8 }),
    dice: fc.infiniteStream(fc.noBias(fc.nat(1000))),
  });
  const holds = fc.property(world, ({ limit, first, runs, dice }) => {
    const roll = (sides: number): number => dice.next().value % sides;
    const flights = Array.from({ length: runs }, () => flight(0, 0));
    const inFlight: { run: number; size: number }[] = [];
    let [recorded, billed, largest] = [0, 0, 0];
    while (recorded < limit) {
      const run = roll(runs);
      const own = flights[run];
      const isFirst = own.largest.tokens === 0;
      const room = { unit: 'tokens', left: limit - recorded, others: flights.filter((each) => each !== own) } as const;
      for (let step = grantSteps(own, isFirst ? 1 - own.moving : roll(25), [room]).granted; step > 0; step--) {
        const size = isFirst ? first : first * (roll(3) === 0 ? 1 : 20);
        inFlight.push({ run, size });
        [own.moving, billed, largest] = [own.moving + 1, billed + size, Math.max(largest, size)];
      }
      for (const { run, size } of inFlight.splice(roll(inFlight.length + 1), 1)) {
        flights[run] = flight(flights[run].moving - 1, Math.max(flights[run].largest.tokens, size));
        recorded += size;
      }
    }
    expect(billed).toBeLessThanOrEqual(limit + 2 * largest);
  });
  fc.assert(holds, { seed: 1 });
});
