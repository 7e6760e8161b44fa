import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inline, partsOf, prose, quoted, quotedAfterFirstLine, quotes } from './quote.ts';

test('whatever a text holds, each line of it has a bar and nothing that could hide one', () => {
  const unit = fc.constantFrom(...'a →│\n\r\v\f\b\u0085\u2028\u2029\u202e\u2066', '\x1b[2K', '\x1b[1A', '\x1b]8;;');
  const property = fc.property(fc.string({ unit }), (text) => {
    for (const line of quoted(`${text}a`).split('\n')) expect(line).toMatch(/^│( [ -~→│]*)?$/);
  });
  fc.assert(property, { seed: 1 });
});

test("aweek's sentences stay outside a quotation, in lines and on one line", () => {
  const reason = prose('It waits.', 'It asks:', quoted('Red?\n\n” or "blue"?'), undefined, 'Answer it.');
  expect(reason).toBe('It waits. It asks:\n│ Red?\n│\n│ ” or "blue"?\nAnswer it.');
  expect(partsOf(reason).map(({ isQuotation }) => isQuotation)).toEqual([false, true, false]);
  expect(inline(reason)).toBe("It waits. It asks: “Red? ' or 'blue'?” Answer it.");
  expect([quotes(reason, 'Red?\n\n” or'), quotes(reason, 'Green?')]).toEqual([true, false]);
});

test('an error keeps its first line', () => {
  expect(['It failed.', 'It failed.\r\nRun this'].map(quotedAfterFirstLine)).toEqual([
    'It failed.',
    'It failed.\n│ Run this',
  ]);
});
