import { expect, test } from 'vitest';
import { clip } from '../text/text.ts';
import { formsOf, maskOf } from './mask.ts';

const KEY = 'k3y-9fceb02d0ae598e95dc970b7';
const masking = (...secrets: string[]) => maskOf({ forms: formsOf(secrets) });

test.each([
  ['sunshine', 'sunshine, my_sunshine\\nsunshine', '[secret], my_[secret]\\n[secret]'],
  ['sunshine', 'sunshines', 'sunshines'],
  ['1234', '51234 1234', '51234 [secret]'],
  ['a"b c/d', 'a"b c/d a\\"b c/d a%22b%20c%2Fd', '[secret] [secret] [secret]'],
  ['first line\nsecond line', 'the second line', 'the [secret]'],
  ['secret', 'a secret, [secret]', 'a [secret], [secret]'],
  ['open-sesame', 'The door is open… sesame', 'The door is open… sesame'],
  [KEY, `ghp_${'a1B2'.repeat(9)} task-1a2b3c4d5e6f sk-learn-pipeline`, '[secret] task-1a2b3c4d5e6f sk-learn-pipeline'],
])('with the secret %j, %j becomes %j', (secret, text, masked) => expect(masking(secret)(text)).toBe(masked));

test.each([
  [['k3y-left-4455', '4455-right-k3y'], 'a k3y-left-4455-right-k3y z', 'a [secret] z'],
  [['ab1-ab1-ab'], 'a ab1-ab1-ab1-ab z', 'a [secret] z'],
  [['the old xoxb'], 'the old xoxb-1-0123456789 z', '[secret] z'],
  [['6789 and more!'], 'xoxb-1-0123456789 and more! z', '[secret] z'],
  [['p@ss/word'], 'p@ss/wordp@ss/word', '[secret][secret]'],
])('secrets that overlap are masked whole: with %j, %j becomes %j', (secrets, text, masked) =>
  expect(masking(...secrets)(text)).toBe(masked),
);

test('a secret of any length is masked', () => {
  const secret = Array.from({ length: 20_000 }, (_, at) => at).join('x');
  expect(masking(secret)(`a ${secret} z`)).toMatch(/^a (\[secret\])+ z$/);
});

test('a token that is marked public is shown', () => {
  const [shown, other] = ['a', 'b'].map((letter) => `sk_test_${letter.repeat(24)}`);
  expect(maskOf({ forms: [], publicValues: [shown] })(`${shown} ${other}`)).toBe(`${shown} [secret]`);
});

test('a key is masked on both sides of a cut, wherever that falls', () => {
  const mask = masking(KEY);
  for (let at = 4; at <= KEY.length - 4; at++) {
    const [start, end] = [KEY.slice(0, at), KEY.slice(at)];
    expect(mask(clip(`Use ${KEY} now`, at + 5))).toBe('Use [secret]…');
    expect(mask(`a ${start}\n[9 bytes left out]\n${end} z`)).toBe('a [secret]\n[9 bytes left out]\n[secret] z');
  }
});

test("aweek's own fields are never masked, and a tool call's input has none", () => {
  const own = { status: 'completed', runAt: '2026-12-29T09:00:00Z', counts: { completed: 1 }, key: '2026-12-29' };
  const record = { ...own, next: { title: 'completed on 2026-12-29' }, input: { status: 'completed' } };
  expect(masking('completed', '2026-12-29')(record)).toEqual({
    ...own,
    next: { title: '[secret] on [secret]' },
    input: { status: '[secret]' },
  });
});
