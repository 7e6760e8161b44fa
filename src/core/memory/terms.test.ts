import fc from 'fast-check';
import { expect, test } from 'vitest';
import { excerptOf, passagesOf, queryTermsOf, termsOf } from './terms.ts';

const options = { seed: 7, numRuns: 200 };

test.each([
  ['Crème BRÛLÉE, Straße, Łódź', ['creme', 'brulee', 'strasse', 'lodz']],
  ['ＡＰＩ v2 ｶﾞｽ', ['api', 'v2', 'ガ', 'ス', 'ガス']],
  ['Node的版本', ['node', '的', '版', '本', '的版', '版本']],
  ['Ёлка हिन्दी', ['елка', 'हिन्दी']],
])('%s is cut into terms', (text, terms) => {
  expect(termsOf(text)).toEqual(terms);
});

test('a query loses its common words and plurals, unless nothing would be left', () => {
  expect(queryTermsOf('What is the process for releases?')).toEqual(['process', 'release']);
  expect(queryTermsOf('to do')).toEqual(['to', 'do']);
});

test('any text matches itself, in either Unicode form', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), (text) => {
      const terms = termsOf(text.normalize('NFD'));
      for (const wanted of queryTermsOf(text)) expect(terms.some((term) => term.startsWith(wanted))).toBe(true);
    }),
    options,
  );
});

test('passages lose nothing, and an excerpt keeps to its room', () => {
  fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom('word ', 'x'.repeat(700), '\n', '語。', '😀'), size: 'medium' }),
      (text) => {
        expect(passagesOf(text).join('')).toBe(text);
        expect(excerptOf(text, ['語'], 50).length).toBeLessThanOrEqual(50);
      },
    ),
    options,
  );
});
