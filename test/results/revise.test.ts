import { existsSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { type } from '../cli/typing.ts';
import { HOSTS } from '../support/hosts.ts';
import { deliverablesIn, sandbox } from '../support/sandbox.ts';
import { bash, report, steps } from '../support/scripted-model.ts';
import { repositoryWithCoder } from './rig.ts';

const runs = (command: string, summary = 'Written.') =>
  steps(
    ({ prompt }) => ({ calls: [bash(`cd ${deliverablesIn(prompt)} && ${command}`)] }),
    report('done', summary),
    'Done.',
  );

async function writer(options = {}, task = {}) {
  const box = await sandbox({ script: runs('echo A long first draft > post.md; echo 1,2 > data.csv'), ...options });
  await box.hire('writer', { access: 'shell' });
  const id = await box.plan('writer', task);
  await box.tick();
  return { box, id };
}

test.each(HOSTS)('on %s a revision goes on in the same conversation, and the earlier version is kept', async (host) => {
  const { box, id } = await writer({ host }, { verify: { files: ['post.md', 'data.csv'] } });
  expect((await box.aweek.inbox.list()).items).toEqual([]);
  box.model.script = runs('echo Short > post.md', 'Cut.');
  expect(await type(box, ['revise', id, 'shorter,', 'redo it'])).toContain('Sent back.');
  expect((await box.aweek.results.show({ id })).state).toBe('revising');
  await box.tick();
  expect(box.model.requests.at(-1).prompts).toEqual([
    expect.any(String),
    expect.stringContaining('The owner says: shorter, redo it'),
  ]);

  const now = await box.aweek.results.show({ id });
  expect(now).toMatchObject({
    state: 'ready',
    summary: 'Cut.',
    version: 2,
    check: { passed: true },
    cost: { runs: 2 },
  });
  expect(now.files.map(({ name, text }) => [name, text])).toEqual([
    ['data.csv', '1,2\n'],
    ['post.md', 'Short\n'],
  ]);
  const changes = await type(box, ['show', id, '--changes']);
  expect([changes.includes('-A long first draft\n+Short'), changes.includes('data.csv')]).toEqual([true, false]);
  expect(await type(box, ['show', id, '--earlier', '1'])).toMatch(/Written\.[\s\S]*│ A long first draft/);
});

test('a revision of a long answer replaces it, however short the new one is', async () => {
  const { box, id } = await writer({ script: steps(report('done', 'Answered.'), 'Long. '.repeat(300)) });
  expect((await box.aweek.results.show({ id })).files).toMatchObject([{ name: 'answer.md' }]);
  box.model.script = steps(report('done', 'Yes.'), 'Yes.');
  await box.aweek.results.revise({ id, text: 'One word.' });
  await box.tick();
  expect(await box.aweek.results.show({ id })).toMatchObject({ summary: 'Yes.', files: [] });
  expect((await box.aweek.results.show({ id, version: 1 })).files[0].text).toContain('Long. Long.');
});

test('a task that has spent its attempts gets fresh ones, even weeks later', async () => {
  const { box, id } = await writer({}, { verify: 'grep -q Right "$AWEEK_DELIVERABLES_DIR/post.md"' });
  expect(await box.task(id)).toMatchObject({ status: 'failed', attempts: 3 });
  box.moveClock(box.inMinutes(15 * 24 * 60));
  box.model.script = runs('echo Right > post.md');
  await box.aweek.results.revise({ id, text: 'Say "Right".' });
  await box.tick();
  expect(await box.task(id)).toMatchObject({ status: 'completed', verified: true, attempts: 0 });
});

test('show follows no link, masks secrets, and keeps escapes off the terminal', async () => {
  const { box, id } = await writer({
    script: runs(String.raw`printf 'a\033[2Jb\n' > note.md; printf 'x\0y' > blob.bin; mkfifo pipe`),
  });
  box.write('.aweek/agents/writer/.env', 'PASSWORD=open-sesame-42\n');
  box.write(`.aweek/agents/writer/artifacts/${id}/late.md`, 'It is open-sesame-42.\n');
  symlinkSync(box.path('.aweek/agents/writer/.env'), box.path(`.aweek/agents/writer/artifacts/${id}/link.md`));
  const { files } = await box.aweek.results.show({ id });
  expect(files.map(({ name, text }) => [name, text])).toEqual([
    ['blob.bin', undefined],
    ['late.md', 'It is [secret].\n'],
    ['note.md', 'a\x1b[2Jb\n'],
  ]);
  expect(await type(box, ['show', id])).toContain('│ ab\n');
});

test('a discarded change and its deliverables are gone, can be brought back, and go for good after retentionDays', async () => {
  const box = await repositoryWithCoder({ config: { retentionDays: 1 } });
  const id = await box.change('echo more >> a.txt; echo Note > "$AWEEK_DELIVERABLES_DIR/note.md"');
  const { head } = (await box.show(id)).change;
  const listed = async () => (await box.aweek.deliverables.list({})).deliverables.length;
  await expect(box.aweek.results.discard({ id })).rejects.toMatchObject({ code: 'ENOT_CONFIRMED' });
  await box.discard(id);
  box.git('reflog', 'expire', '--expire=now', '--all');
  box.git('gc', '-q', '--prune=now');
  expect([box.branches(), await box.inbox(), await listed(), (await box.show(id)).state]).toEqual([
    [],
    [],
    0,
    'discarded',
  ]);
  await expect(box.accept(id)).rejects.toMatchObject({ hint: expect.stringContaining('--undo') });

  await type(box, ['discard', id, '--undo']);
  expect([box.git('rev-parse', `aweek/coder/${id}`), await box.inbox(), await listed()]).toEqual([
    head,
    [`change ${id}`],
    1,
  ]);
  await box.discard(id);
  for (let days = 0; days < 4; days++) {
    box.moveClock(box.inMinutes(20 * 60));
    await box.tick();
  }
  expect([box.git('for-each-ref', 'refs/aweek'), existsSync(box.path(`.aweek/agents/coder/versions/${id}`))]).toEqual([
    '',
    false,
  ]);
});

test('discard clears a failure from the inbox, and a retry picks its work up again', async () => {
  const box = await repositoryWithCoder();
  box.model.script = steps(bash('echo half >> a.txt'), report('failed', 'Stuck.'), 'Stuck.');
  const id = await box.plan('coder');
  await box.tick();
  expect([await box.inbox(), (await box.show(id)).change.diff]).toEqual([
    [`failed ${id}`],
    expect.stringContaining('+half'),
  ]);
  await expect(box.accept(id)).rejects.toMatchObject({ code: 'ETASK_STATE' });
  await box.discard(id);
  expect([await box.inbox(), box.branches(), (await box.task(id)).status]).toEqual([[], [], 'failed']);

  box.does('echo rest >> a.txt');
  await box.aweek.tasks.retry({ id });
  await box.tick();
  expect(await box.show(id)).toMatchObject({
    state: 'ready',
    change: { diff: expect.stringContaining('+half\n+rest') },
  });
});

test('a revision keeps its branch and folder, and one of a merged change starts from the base', async () => {
  const box = await repositoryWithCoder();
  const id = await box.change('pwd > where.txt');
  const revise = async (command: string) => {
    box.does(command);
    await box.aweek.results.revise({ id, text: 'Again.' });
    await box.tick();
    return box.show(id);
  };
  const second = await revise('test "$(pwd)" = "$(cat where.txt)" && echo same > b.txt');
  expect([second.change.branch, second.change.files.length]).toEqual([`aweek/coder/${id}`, 2]);
  expect([second.sinceLast.diff.includes('+same'), second.sinceLast.diff.includes('where.txt')]).toEqual([true, false]);
  await box.accept(id);
  await expect(box.discard(id)).rejects.toMatchObject({ hint: expect.stringContaining('git revert') });
  box.commit('c.txt', 'three\n');
  expect((await revise('echo four >> c.txt')).change.files).toEqual([{ path: 'c.txt', status: 'changed' }]);
});
