import fc from 'fast-check';
import { expect, test } from 'vitest';
import { continueQuoteBars, escapeText, intoMessages, readMessageText } from './text.ts';

const seeded = { seed: 9, numRuns: 200 };
const awkward = fc.string({
  unit: fc.constantFrom('<', '>', '&', '&lt;', '&amp;', '|', '@U1', '!here', ' ', '\n', 'a', '한', '🙂'),
});

test.each([
  ['<@UBOT> hello', 'hello'],
  ['<@UBOT|aweek>: stop', 'stop'],
  ['ask <@U123> in <#C1|general>, <!here>', 'ask @U123 in #general, @here'],
  ['open <http://notes.md|notes.md>', 'open notes.md'],
  ['<mailto:a@example.test|a@example.test>', 'a@example.test'],
  ['<https://example.test/?a=1&amp;b=2>', 'https://example.test/?a=1&b=2'],
  ['<https://example.test/x|the page>', 'the page (https://example.test/x)'],
  [':smile: hello', ':smile: hello'],
])('%s was typed as %s', (sent, typed) => {
  expect(readMessageText(sent, 'UBOT')).toBe(typed);
});

test('escaped text holds no markup, and reads back as it was', () => {
  const property = fc.property(awkward, (text) => {
    expect(escapeText(text)).not.toMatch(/[<>]/);
    expect(readMessageText(escapeText(text), 'UBOT')).toBe(text.trim());
  });
  fc.assert(property, seeded);
});

test('messages fit a section, cut no character, and join to the whole', () => {
  const property = fc.property(awkward, fc.nat(1500), (unit, times) => {
    const pieces = intoMessages(unit.repeat(times));
    expect(pieces.join('')).toBe(unit.repeat(times));
    for (const piece of pieces) {
      expect(Buffer.byteLength(escapeText(piece))).toBeLessThanOrEqual(3000);
      expect(Buffer.from(piece).toString()).toBe(piece);
    }
  });
  fc.assert(property, { ...seeded, numRuns: 50 });
});

test('a quoted line that is longer than a message keeps its bar', () => {
  const pieces = continueQuoteBars(intoMessages(`It asks:\n│ ${'word '.repeat(1500)}\n${'own '.repeat(1500)}`));
  const lines = pieces.flatMap((piece) => piece.split('\n')).filter((line) => /word|own/.test(line));
  expect(lines.length).toBeGreaterThan(4);
  for (const line of lines) expect(line.startsWith('│ ')).toBe(line.includes('word'));
});
