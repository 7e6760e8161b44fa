import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded } from '../../../test/support/properties.ts';
import { fromPortable, toPortable } from './portable.ts';

test("a text's own folders become the other machine's, and look-alikes stay", () => {
  const here = { home: '/home/ada', project: '/home/ada/shop (v2)' };
  const there = { home: '/Users/$&', project: '/srv/shop' };
  const word = fc.constantFrom<(places: typeof here) => string>(
    ({ home }) => `${home}/notes.md`,
    ({ home }) => `"${home}".`,
    ({ project }) => project,
    ({ project }) => `--dir=${project}/src`,
    ...['/home/adam', '/mnt/home/ada', '/home/ada.bak', '{{other}}', 'Read'].map((text) => () => text),
  );
  const holds = fc.property(fc.array(word), fc.constantFrom(' ', '\n'), (words, gap) => {
    const textAt = (places: typeof here): string => words.map((each) => each(places)).join(gap);
    expect(fromPortable(toPortable(textAt(here), here, { forms: [] }), there)).toBe(textAt(there));
  });
  fc.assert(holds, seeded(100));
});
