import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_JSON_DEPTH, MAX_JSON_VALUES } from '../core/json-limits.ts';
import { parseJsonInput } from './input.ts';

const misleading = fc.string({ unit: fc.constantFrom(...'[]{}"\\字'), maxLength: 80, size: 'max' });

test('JSON is refused for its real depth, whatever brackets, quotes and siblings it holds', () => {
  const levels = fc.array(fc.tuple(fc.boolean(), misleading), { maxLength: 2 * MAX_JSON_DEPTH, size: 'max' });
  const holds = fc.property(levels, (inner) => {
    const nested = inner.reduce((value, [isList, text]) => (isList ? [text, value] : { [text]: value }), null);
    const input = { sibling: inner.length > 0 ? [] : 0, nested };
    const read = () => parseJsonInput(JSON.stringify(input), 'stdin');
    if (inner.length < MAX_JSON_DEPTH) expect(read()).toEqual(input);
    else expect(read).toThrow('stdin nests deeper than the limit of 32 levels.');
  });
  const atTheLimit = [31, 32].map((depth) => [Array(depth).fill([true, '\\'])]);
  fc.assert(holds, { seed: 1, examples: atTheLimit });
});

test.each(['{}', '[]', '0', '""'])('JSON with too many of %s is refused before it is parsed', (value) => {
  const unclosed = `{"changes":[${`${value},`.repeat(MAX_JSON_VALUES)}`;
  expect(() => parseJsonInput(unclosed, 'stdin')).toThrow('stdin has more than the limit of 200000 values.');
  expect(parseJsonInput(JSON.stringify({ text: unclosed }), 'stdin')).toEqual({ text: unclosed });
});
