import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { literal } from '../core/text/text.ts';
import { table, tableWithIds, wrap } from './layout.ts';
import { safe } from './terminal.ts';

const seeded = { seed: 4, numRuns: 40 };
const text = fc.string({
  unit: fc.constantFrom('a', 'word ', ' ', '調', '。', '한 ', 'e\u0301', '👩‍💻 ', '\n', '\t'),
  maxLength: 60,
  size: 'max',
});

test('a table fits its width, and its columns line up', () => {
  const holds = fc.property(
    fc.array(fc.tuple(text, text), { minLength: 1 }),
    fc.integer({ min: 40, max: 120 }),
    (rows, width) => {
      const lines = table(
        [],
        rows.map((row) => [...row, '|']),
        { width },
      );
      expect(new Set(lines.map((line) => stringWidth(line))).size).toBe(1);
      expect(stringWidth(lines[0] ?? '')).toBeLessThanOrEqual(width);
    },
  );
  fc.assert(holds, seeded);
});

test('wrapped text fits and loses nothing, and a command stays on one line', () => {
  const holds = fc.property(text, (prose) => {
    const lines = wrap(prose, '  ', 40);
    expect(lines.filter((line) => stringWidth(line) > 40)).toEqual([]);
    expect(lines.join('').replace(/\s/g, '')).toBe(prose.replace(/\s/g, ''));
  });
  fc.assert(holds, seeded);
  expect(wrap('To go on with it, run `aweek top-up writer`.', '', 40)).toEqual([
    'To go on with it, run',
    '`aweek top-up writer`.',
  ]);
});

test('a long id goes under its row where the screen is narrow', () => {
  const rows = [['Poll', 'routine-1a2b3c4d5e6f-20261228T0800']];
  expect(tableWithIds([], rows, { width: 80 })).toEqual(['Poll', '  routine-1a2b3c4d5e6f-20261228T0800']);
  expect(tableWithIds([], rows, { width: 120 })).toEqual(['Poll  routine-1a2b3c4d5e6f-20261228T0800']);
});

test('no text keeps a character that a terminal acts on', () => {
  const unit = fc.constantFrom('\x1b', '[', ']', '2J', '\x07', '\x9b', '\r', '\u202e', '\0', 'a');
  const holds = fc.property(fc.string({ unit }), (raw) => !/[\p{Cc}\u202e]/u.test(safe(raw) + literal(raw)));
  fc.assert(holds, seeded);
});

test('colours go whole, and no escape can take a quote out of a command that is offered for pasting', () => {
  expect(safe('\x1b[1;31mFAIL\x1b[0m')).toBe('FAIL');
  expect(safe("'\x1b]0;'\\''\x07; echo'")).toBe("']0;'\\''; echo'");
});

test('a quotation has a bar on every line of the screen, and an arrow in prose gets one', () => {
  expect(wrap('It asks:\n│ one two three', ' ', 12)).toEqual([' It asks:', ' │ one two', ' │ three']);
  expect(wrap(`│ ${'\u2800'.repeat(9)}→x`, '', 10)).toEqual([`│ ${'\u2800'.repeat(8)}`, '│ \u2800→x']);
  expect(wrap('It asks: why?\n→ aweek pause', '', 40)).toEqual(['It asks: why?', '│ → aweek pause']);
});
