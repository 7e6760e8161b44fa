import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded, textFrom } from '../../test/support/properties.ts';
import { readAddress, readResultCommand } from './typed.ts';

const note = textFrom('Shorter', ' ', '\n', ':', ',', '*', '日本', 'accept').map((text) => `Make it ${text}`.trim());
const ids = fc.option(fc.stringMatching(/^(task|routine)-20270104T090000-[\da-f]{8}$/), { nil: undefined });
const onAPhone = (word: string): fc.Arbitrary<string> =>
  fc.constantFrom(word, word.toUpperCase(), word.charAt(0).toUpperCase() + word.slice(1));
const verbs = fc.constantFrom('show', 'accept', 'discard').chain(onAPhone);

test('a command alone is read, with or without an id, copied formatting or a full stop', () => {
  const form = fc.constantFrom('V I', 'V  I.', '`V I`', 'V `I`', 'V I!');
  const holds = fc.property(verbs, ids, form, (verb, id, shape) => {
    const text = shape.replace('V', verb).replace(id ? /I(?=\W*$)/ : / +`I`| +I/, id ?? '');
    expect(readResultCommand(text), text).toEqual({ verb: verb.toLowerCase(), id, words: '' });
  });
  fc.assert(holds, seeded(200));
});

test('words go to a revision whole, and after any other verb they make it no command', () => {
  const gap = fc.constantFrom(' ', ': ', ', ', '\n', '：');
  const holds = fc.property(onAPhone('revise'), verbs, ids, gap, note, (revise, other, id, between, words) => {
    const rest = `${id ? ` ${id}` : ''}${between}${words}`;
    expect(readResultCommand(revise + rest)).toEqual({ verb: 'revise', id, words });
    expect(readResultCommand(other + rest)).toBeUndefined();
  });
  fc.assert(holds, seeded(200));
});

test("a message to an agent keeps the agent's name and every word", () => {
  const slug = fc.stringMatching(/^[a-z][a-z\d-]{0,20}$/).chain(onAPhone);
  const form = fc.constantFrom('%:', '@%: ', '*%*: ', '`%` : ', '%：\n');
  const holds = fc.property(slug, form, note, (name, shape, words) => {
    expect(readAddress(shape.replace('%', name) + words)).toEqual({ to: name.toLowerCase(), words });
  });
  fc.assert(holds, seeded(200));
});
