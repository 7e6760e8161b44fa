import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isNewer } from './build-id.ts';

test('builds are ordered by the numbers of their version, and then by their time', () => {
  const part = fc.constantFrom(0, 2, 10);
  const build = fc.tuple(part, part, part, part);
  const idOf = ([major, minor, patch, time]: number[]) => `${major}.${minor}.${patch}_${time}`;
  const rank = (parts: number[]) => parts.reduce((sum, each) => sum * 100 + each);
  const property = fc.property(build, build, (one, other) => {
    expect(isNewer(idOf(one), idOf(other))).toBe(rank(one) > rank(other));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
