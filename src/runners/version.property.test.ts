import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded } from '../../test/support/properties.ts';
import { RUNNERS } from './descriptions.ts';
import { flawOfVersion } from './version.ts';

const rankOf = ([major, minor, patch]: number[]): number => major * 1e10 + minor * 1e5 + patch;

test.each(['claude', 'opencode'] as const)('a version of %s is judged by its numbers, not as text', (name) => {
  const { oldest, newestMajor = Infinity } = RUNNERS[name].versions;
  const least = oldest.split('.').map(Number);
  const near = (number: number) => fc.oneof(fc.constantFrom(number, number + 1, number * 10), fc.nat(number));
  const holds = fc.property(fc.tuple(...least.map(near)), fc.constantFrom('', '+build.7'), (numbers, suffix) => {
    const flaw = flawOfVersion(name, numbers.join('.') + suffix);
    const isFromSource = rankOf(numbers) === 0;
    if (rankOf(numbers) < rankOf(least) && !isFromSource) expect(flaw).toContain('is too old');
    else if (numbers[0] > newestMajor) expect(flaw).toContain('is newer than');
    else expect(flaw).toBeUndefined();
  });
  fc.assert(holds, seeded(200));
});
