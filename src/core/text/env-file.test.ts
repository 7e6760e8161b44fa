import { parseEnv } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseEnvFile } from './env-file.ts';

const variablesIn = (text) => parseEnvFile(text, (flaw) => new Error(flaw));
const parse = (text) => Object.fromEntries(variablesIn(text).map(({ name, value }) => [name, value]));

test.each([
  ['A=1', '1'],
  ['  export A = 1  \r\n', '1'],
  ['A=pass#word # a comment', 'pass#word'],
  ['# A=0\n\nA="two\\nlines" # a comment', 'two\nlines'],
  ["A='kept \\n $HOME'", 'kept \\n $HOME'],
  ['A="over\r\nlines"', 'over\nlines'],
  ['A=C:\\new\\日本語=é', 'C:\\new\\日本語=é'],
  ['A=', ''],
  ['A= # a comment', ''],
  ['A=`room #4`', 'room #4'],
  ['A=`it\'s "fine" \\n` # a comment', 'it\'s "fine" \\n'],
  ['A=`over\nlines`', 'over\nlines'],
  ['A=`never closed', '`never closed'],
  ['A=in`side`', 'in`side`'],
  ['A="C:\\repo"', 'C:\\repo'],
])('reads %j', (text, value) => {
  expect(parse(text)).toEqual({ A: value });
});

test.each(['A: secret', 'A="secret', 'A="secret" more', 'secret'])(
  'refuses %j by its line, without quoting it',
  (line) => {
    expect(() => parse(`B=1\n${line}\n`)).toThrow(/^line 2 is not NAME=value, or its quote is not closed\.$/);
  },
);

test('refuses a NUL in a value by its line, without quoting it', () => {
  expect(() => parse('B=1\nA=secret\0\n')).toThrow(/^line 2 holds a NUL character, which no variable can\.$/);
});

test('any quoted values come back, with either line end', () => {
  const value = fc.string({ unit: fc.constantFrom(...'a 日#="\'\\\n$n') });
  fc.assert(
    fc.property(
      fc.dictionary(fc.stringMatching(/^[A-Z]\w{0,8}$/), value),
      fc.constantFrom('\n', '\r\n'),
      (vars, end) => {
        const lines = Object.entries(vars).map(([name, text]) => `${name}="${text.replace(/["\\]/g, '\\$&')}"`);
        expect(parse(lines.join(end))).toEqual({ ...vars });
      },
    ),
    { seed: 1 },
  );
});

test.each(['my-key=1', 'spring.profile=dev', 'A=`a #b`', 'A=`a\nb`\nB=`c`', 'A=`a', 'A= `a` ', "A=' a '", 'A=1\nA=2'])(
  'reads %j as Node does',
  (text) => expect(parse(text)).toEqual({ ...parseEnv(`${text}\n`) }),
);

test.each([
  ['A=x # public\r\nB=y', 'public'],
  ['A="x"  #Public ', 'public'],
  ['A=`x` # public', 'public'],
  ['A=x\n# public', undefined],
  ['A="x # public"', undefined],
  ['A=x#public', undefined],
  ['A=x # public key', undefined],
  ['A=x # secret', 'secret'],
  ["A='x' # Secret: ask Ada", 'secret'],
  ['A=x # secretary', undefined],
])('%j marks A as %s', (text, mark) => expect(variablesIn(text)[0].mark).toBe(mark));
