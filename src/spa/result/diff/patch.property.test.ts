import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded } from '../../../../test/support/properties.ts';
import { changes, scratchRepository } from '../../../../test/support/random-changes.ts';
import { visible } from '../../../core/text/text.ts';
import { patchBetween } from '../../../git/diffs.ts';
import { filesOfPatch, hunksOf } from './patch.ts';

const shown = (path: string): string => visible(path).replaceAll('\n', '\\n');

test("git's patch shows each file with the lines that it lost and gained, and a cut one still names each file", async () => {
  const { checkout, write } = scratchRepository();
  const holds = fc.asyncProperty(changes, fc.integer({ min: 100, max: 2000 }), async (files, maxBytes) => {
    write(files);
    const read = async (limit: number) =>
      filesOfPatch((await patchBetween(checkout, ['before', 'after'], limit)).text, files);
    const whole = (await read(1e6)).map(({ path, lines }) => {
      const all = hunksOf(lines).flatMap((hunk) => hunk.changes);
      const side = (type: string) => all.filter((change) => change.type === type).map(({ content }) => content);
      return { path, before: side('delete'), after: side('insert') };
    });
    expect(new Set(whole)).toEqual(
      new Set(files.map(({ path, before, after }) => ({ path: shown(path), before, after }))),
    );
    expect((await read(maxBytes)).map(({ path }) => path).sort()).toEqual(whole.map(({ path }) => path).sort());
  });
  await fc.assert(holds, seeded(6));
});
