import fc from 'fast-check';
import { expect, test } from 'vitest';
import { firstBatch, forgetOldest, looksWatched, MAX_ITEMS, readItems } from './watch-items.ts';

test('each key is read once, whatever the line ends, blank lines and BOM', () => {
  const keys = fc.array(fc.oneof(fc.string({ unit: 'binary', minLength: 1 }), fc.integer()), { minLength: 1 });
  const property = fc.property(
    keys,
    fc.constantFrom('\n', '\r\n', ' \n\n'),
    fc.constantFrom('', '\uFEFF'),
    (all, end, bom) => {
      const output = bom + [...all, ...all].map((key) => JSON.stringify({ key })).join(end);
      expect(looksWatched(output)).toBe(true);
      expect(readItems(output)).toMatchObject([...new Set(all.map(String))].map((key) => ({ key })));
    },
  );
  fc.assert(property, { seed: 5 });
});

test('two ids too large for a double stay two keys', () => {
  expect(readItems('{"key":1234567890123456789}\n{"key":1234567890123456790}')).toHaveLength(2);
});

test.each(['oops', '{"id":1}', '{"key":""}', '{"key":{}}', 'null', '[{"key":1}]'])(
  '%s is a flaw, by its line',
  (line) => {
    expect(readItems(`{"key":1}\n${line}`)).toEqual({ flaw: expect.stringContaining('line 2') });
  },
);

const numbered = (count: number) => Array.from({ length: count }, (_, index) => String(index));

test('too many keys are a flaw', () => {
  const output = numbered(MAX_ITEMS + 1).map((key) => `{"key":${key}}`);
  expect(readItems(output.join('\n'))).toEqual({ flaw: expect.stringContaining('limit') });
});

test('a batch is bounded, and holds even one huge item', () => {
  const items = numbered(9).map((key) => ({ key, line: 'x'.repeat(1e6) }));
  expect(firstBatch(items, (text) => text).map(({ line }) => line.length)).toEqual([4000, 4000, 4000, 4000]);
});

test('the oldest keys are forgotten, but never one that is still printed', () => {
  const kept = forgetOldest(numbered(2 * MAX_ITEMS + 2), new Set(['0']));
  expect(kept).toHaveLength(2 * MAX_ITEMS);
  expect(kept.slice(0, 2)).toEqual(['0', '3']);
});
