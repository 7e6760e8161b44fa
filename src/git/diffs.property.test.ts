import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded } from '../../test/support/properties.ts';
import { changes, scratchRepository } from '../../test/support/random-changes.ts';
import { filesBetween, linesAdded } from './diffs.ts';

test("git's output gives back each changed file and the lines that it gained, whatever its name", async () => {
  const { checkout, write } = scratchRepository();
  const holds = fc.asyncProperty(changes, async (files) => {
    write(files);
    const listed = await filesBetween(checkout, 'before', 'after');
    expect(new Set(listed)).toEqual(new Set(files.map(({ path, status }) => ({ path, status }))));
    const added = await linesAdded(checkout, 'before', 'after');
    expect(new Map([...added].map(([path, lines]) => [path, new Set(lines)]))).toEqual(
      new Map(files.filter(({ after }) => after.length > 0).map(({ path, after }) => [path, new Set(after)])),
    );
  });
  await fc.assert(holds, seeded(4));
});
