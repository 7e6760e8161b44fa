import { utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from './support/sandbox.ts';

test("the pages of a long history hold each file once, beginning with this week's", async () => {
  const box = await sandbox();
  await box.hire('writer');
  const recent = await box.plan('writer');
  const folders = [recent, ...Array.from({ length: 5005 }, (_, index) => `task-${index}`)];
  for (const [index, folder] of folders.entries()) {
    const file = `.aweek/agents/writer/artifacts/${folder}/note.md`;
    box.write(file, 'Note');
    // A file's age need not be that of its folder.
    utimesSync(box.path(file), 1, 1 + ((index * 7919) % 1000));
  }
  expect((await box.aweek.deliverables.list({ limit: 1 })).deliverables).toMatchObject([{ taskId: recent }]);
  const pages = await Promise.all([0, 2503].map((offset) => box.aweek.deliverables.list({ offset, limit: 2503 })));
  expect(pages.map(({ more }) => more)).toEqual([true, false]);
  const listed = pages.flatMap(({ deliverables }) => deliverables.map(({ path }) => path.split('/')[0]));
  expect(listed.sort()).toEqual(folders.sort());
});
