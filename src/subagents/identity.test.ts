import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatIdentity, parseIdentity } from './identity.ts';

const parse = (text) => parseIdentity(text, 'writer.md');

test.each([
  'description: Use when: 日本語 or café',
  'Description :   Use when: 日本語 or café  ',
  '"description": "Use when: 日本語 or caf\\u00e9"',
  "description: 'Use when: 日本語 or café'",
  'description: >-\n  Use when:\n  日本語 or café',
  'description: Use when:\n  日本語 or café',
  'mode: all\n description: Use when: 日本語 or café\n# a comment',
  'tools: [Read\npermission:\n  description: no\ndescription: Use when: 日本語 or café',
])('reads %j', (header) => {
  expect(parse(`\n--- \n${header}\nname: Ada\n---\n\nYou write.\n\n---\nBriefly.`)).toEqual({
    name: 'Ada',
    description: 'Use when: 日本語 or café',
    systemPrompt: 'You write.\n\n---\nBriefly.',
  });
});

test('front matter is optional, but must close and leave a prompt', () => {
  expect(parse('You write.')).toMatchObject({ description: '', systemPrompt: 'You write.' });
  expect(() => parse('---\nname: a\nYou write.')).toThrow('writer.md: its front matter has no closing line.');
  expect(() => parse('---\nname: a\n---\n')).toThrow('writer.md: it holds no system prompt.');
});

test('whatever is written is read back, and a description cannot add a field', () => {
  const text = fc.string({ unit: fc.constantFrom(...'a日é :#"\'\\\n\u2028|', '---', '\nname: x') });
  fc.assert(
    fc.property(text, text, (description, more) => {
      const systemPrompt = `You write.${more}`.trim();
      expect(parse(formatIdentity({ description }, systemPrompt))).toEqual({ description, systemPrompt });
    }),
    { seed: 1 },
  );
});

test.each([
  [String.raw`Checks.\n\nExample:\nuser`, 'Checks.\n\nExample:\nuser'],
  [String.raw`"Checks.\\n\\nExample"`, 'Checks.\n\nExample'],
  [String.raw`Reads C:\notes\new`, String.raw`Reads C:\notes\new`],
])('the description %s has line breaks where they are meant', (written, description) => {
  expect(parse(`---\ndescription: ${written}\n---\nHi`).description).toBe(description);
});

test('a backslash and an n that aweek wrote stay as they are', () => {
  const description = String.raw`Splits at \n and \\n`;
  expect(parse(formatIdentity({ description }, 'Hi')).description).toBe(description);
});
