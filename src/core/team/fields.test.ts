import { Type } from '@sinclair/typebox';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readFields, readFrontMatter } from './read-fields.ts';
import { writeFields, writeFrontMatter } from './write-fields.ts';

const list = Type.Array(Type.String());
const schema = Type.Object({
  text: Type.String(),
  count: Type.Integer(),
  on: Type.Boolean(),
  list,
  map: Type.Object({ list }),
});

test.each([
  ['text: */5 * * * *', { text: '*/5 * * * *' }],
  ['text: [ -s todo.txt ]', { text: '[ -s todo.txt ]' }],
  ['text: 12', { text: '12' }],
  ['text: Fix #12 # soon', { text: 'Fix #12' }],
  ['text: grep "a # b" x', { text: 'grep "a # b" x' }],
  ["text: 'it''s' # quoted", { text: "it's" }],
  ['text: one\n  two', { text: 'one two' }],
  ['text: >\n  one\n  two', { text: 'one two' }],
  ['text: |\n  if x\n    # y\n\n  fi\non: No', { text: 'if x\n  # y\n\nfi', on: false }],
  ['text:\ncount: 2_000', { count: 2000 }],
  ['count: 1.234', { count: '1.234' }],
  ['list: [a, "b, c"]', { list: ['a', 'b, c'] }],
  ['list:\n- a\n# skipped\n- b', { list: ['a', 'b'] }],
  ['list: a', { list: ['a'] }],
  ['map:\n\tlist:\n\t- a', { map: { list: ['a'] } }],
])('%j is read', (text, fields) => {
  expect(readFields(text, schema)).toEqual(fields);
});

test.each([
  ['text: a\ntext: b', 'line 2 gives "text" a second time'],
  ['text=a', 'line 1 is no field'],
  ['text: a\n on: true', 'line 2 is indented'],
  ['text: "$HOME/x" now', 'not one quoted text'],
  ['list: rm *, git push *', 'not a whole list'],
  ['list:\n  - a\n  b', 'line 3 is in a list'],
])('%j is refused', (text, flaw) => {
  expect(() => readFields(text, schema)).toThrow(flaw);
});

test('whatever is written is read back the same', () => {
  const unit = fc.constantFrom(...'a1 \n\t\r#:-\'"\\|>[],~é\x1b\u2028\u00a0', '---', 'null');
  const text = fc.string({ unit });
  const fields = fc.record({ text, list: fc.array(text), map: fc.record({ list: fc.array(text) }), count: fc.nat() });
  fc.assert(
    fc.property(fields, (given) => {
      expect(readFields(writeFields(given), schema)).toEqual(given);
      expect(readFrontMatter(writeFrontMatter(given, 'A\n---\nB'), schema)).toEqual({
        fields: given,
        body: 'A\n---\nB',
      });
    }),
    { seed: 1, numRuns: 300 },
  );
});
