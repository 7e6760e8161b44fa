// Whatever an agent leaves in its deliverables folder, nothing outside it is touched and the task's outcome stands.
import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from './support/sandbox.ts';
import { aweekTool, bash, steps } from './support/scripted-model.ts';

const KEY = 'API_KEY=hunter2-hunter2-hunter2\n';

const LEFT_BEHIND = {
  'a link to the project': 'ln -s "$AWEEK_PROJECT_DIR" project',
  'a link to a file of secrets': 'ln -s "$AWEEK_PROJECT_DIR/.env" env.txt; ln "$AWEEK_PROJECT_DIR/.env" hard.txt',
  'folders that link to each other': 'mkdir a b; ln -s ../b a/b1; ln -s ../b a/b2; ln -s ../a b/a1; ln -s ../a b/a2',
  'names that are not UTF-8': `mkdir "$(printf 'caf\\351')"; touch "$(printf 'caf\\351/a')" "$(printf '\\377')"`,
  'a FIFO and a link to itself': 'mkfifo pipe; ln -s loop loop',
  'a path longer than the system allows': 'for i in $(seq 30); do n=$(printf %0200d $i); mkdir $n; cd $n; done',
  'more files than are listed': 'mkdir many; cd many; seq 10100 | xargs touch',
};

async function runLeaving(command: string) {
  const box = await sandbox({
    script: steps(bash(command), aweekTool('report', { outcome: 'done', summary: 'Made it.' }), 'Done.'),
  });
  await box.hire('writer', { access: 'shell' });
  for (const file of ['.env', '.aweek/agents/writer/.env', 'hunter2-hunter2-hunter2.txt']) box.write(file, KEY);
  const id = await box.plan('writer');
  await box.tick();
  expect(box.model.requests[1].results).toMatchObject([{ isError: false }]);
  expect(await box.task(id)).toMatchObject({ status: 'completed', attempts: 0 });
  for (const file of ['.env', '.aweek/agents/writer/.env', 'hunter2-hunter2-hunter2.txt'])
    expect(box.read(file)).toBe(KEY);
  const listed = (await box.aweek.deliverables.list()).deliverables.map(({ path }) => path);
  return { box, id, listed, files: (await box.aweek.tasks.show({ id })).runs[0].files };
}

test.each(Object.entries(LEFT_BEHIND))('%s', async (_name, command) => {
  const { box, id, files } = await runLeaving(`cd "$AWEEK_DELIVERABLES_DIR"; echo Lighthouse > note.md; ${command}`);
  expect(files).toContain(`.aweek/agents/writer/artifacts/${id}/note.md`);
  expect(files.filter((file) => /\/project\/|env\.txt/.test(file))).toEqual([]);
  expect(JSON.stringify(await box.aweek.memory.search({ query: 'lighthouse' }))).toContain('note.md');
});

test.each([
  ['the folder', '"$AWEEK_DELIVERABLES_DIR"', 'ln -s "$PWD" "$AWEEK_DELIVERABLES_DIR"'],
  [
    'its parent',
    // Spelt out, the path would get the command refused.
    '"$(dirname "$AWEEK_DELIVERABLES_DIR")"',
    'ln -s . "$AWEEK_TASK_ID"; ln -s "$PWD" .aweek/agents/writer/artifacts',
  ],
])('%s replaced by a link to the project', async (_name, folder, link) => {
  const { listed, files } = await runLeaving(`mv ${folder} moved-away; ${link}`);
  expect([listed, files]).toEqual([[], []]);
});

test('identities are found in a folder that the owner has linked in, and a cycle there ends', async () => {
  const box = await sandbox();
  box.write('pack/deep/editor.md', '---\ndescription: Edits\n---\nYou edit.');
  box.write('.claude/agents/writer.md', '---\ndescription: Writes\n---\nYou write.');
  symlinkSync('../../pack', box.path('.claude/agents/pack'));
  for (const name of ['one', 'two']) symlinkSync('..', box.path(`pack/deep/${name}`));
  expect((await box.aweek.hire.discover()).subagents.map(({ slug }) => slug)).toEqual(['editor', 'writer']);
});
