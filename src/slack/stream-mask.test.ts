import fc from 'fast-check';
import { expect, test } from 'vitest';
import { StreamMask } from './stream-mask.ts';

const SECRETS = ['open open sesame!', 'p@ss/word', 'sesame! p@'];

test('text is masked alike wherever it is cut', () => {
  const words = fc.string({ unit: fc.constantFrom(...SECRETS, 'xoxb-1-0123456789', 'open ', 'p@', ' ', '\n', '한') });
  const property = fc.property(words, fc.integer({ min: 1, max: 12 }), (text, size) => {
    const mask = new StreamMask({ forms: SECRETS });
    const pieces = text.match(new RegExp(`.{1,${size}}`, 'gs')) ?? [];
    expect(pieces.map((piece) => mask.next(piece)).join('') + mask.rest()).toBe(mask.whole(text));
  });
  fc.assert(property, { seed: 9 });
});

test('what cannot be a secret is not held back', () => {
  expect(new StreamMask({ forms: SECRETS }).next('안녕 the door is open ')).toBe('안녕 the door is ');
});
