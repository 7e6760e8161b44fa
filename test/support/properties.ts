// What the property tests of parsers share.
import fc from 'fast-check';
import { expect } from 'vitest';
import { AweekError } from '../../src/core/errors.ts';

export const seeded = (numRuns: number) => ({ seed: 21, numRuns });

/** Text made of the pieces that a parser gives a meaning to. Random characters would seldom get past its first check. */
export const textFrom = (...pieces: string[]): fc.Arbitrary<string> =>
  fc.string({ unit: fc.constantFrom(...pieces), maxLength: 10 });

/** Undefined if the input was refused, which must be with a cause and a fix. */
export function unlessRefused<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof AweekError)) throw error;
    expect(error.message).not.toMatch(/undefined|NaN|\[object /);
    expect(error.hint).toMatch(/\w/);
    return undefined;
  }
}
