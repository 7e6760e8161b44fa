import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type, wordsOf } from '../cli/typing.ts';
import { editFile, readFile, report, steps } from '../support/scripted-model.ts';
import { repositoryWithCoder } from './rig.ts';

const commandIn = ({ hint }: { hint: string }) => wordsOf(/`aweek (.*)`/.exec(hint)[1]);

test('a change waits in the inbox, is shown with its diff, and is merged beside uncommitted work', async () => {
  const box = await repositoryWithCoder();
  const id = await box.change('echo more >> a.txt', { verify: 'grep -q more a.txt' });
  expect(await box.inbox()).toEqual([`change ${id}`]);
  const shown = await box.show(id);
  expect(shown).toMatchObject({
    state: 'ready',
    summary: 'Changed it.',
    check: { passed: true },
    cost: { tokens: 330 },
  });
  expect(shown.change).toMatchObject({
    branch: `aweek/coder/${id}`,
    base: 'main',
    diff: expect.stringContaining('\n+more\n'),
    warnings: [],
  });

  box.write('b.txt', 'staged\n');
  box.git('add', 'b.txt');
  box.write('b.txt', 'unstaged\n');
  box.write('notes.txt', 'untracked\n');
  const mine = box.state().slice(1);
  await expect(box.aweek.results.accept({ id })).rejects.toMatchObject({ code: 'ENOT_CONFIRMED' });
  expect(await box.accept(id)).toMatchObject({
    merged: { base: 'main', commit: shown.change.head, checkedAgain: false },
  });
  expect([box.read('a.txt'), box.state().slice(1), box.branches(), await box.inbox()]).toEqual([
    'one\nmore\n',
    mine,
    [],
    [],
  ]);
  expect(await box.show(id)).toMatchObject({ state: 'accepted', change: { diff: shown.change.diff } });
  expect((await box.accept(id)).notes).toEqual(['It had been accepted already.']);
});

test('a head that the owner has not seen is refused', async () => {
  const box = await repositoryWithCoder();
  const id = await box.change('echo first >> a.txt');
  const before = box.git('rev-parse', 'main');
  expect((await box.cli(['accept', id, '--yes'])).stderr).toContain('You have not seen this change yet.');
  const { head } = (await box.show(id)).change;
  box.does('echo second >> a.txt');
  await box.aweek.results.revise({ id, text: 'More.' });
  await expect(box.accept(id)).rejects.toMatchObject({ code: 'ETASK_STATE' });
  await box.tick();
  for (const more of [{ head }, {}]) await expect(box.accept(id, more)).rejects.toMatchObject({ code: 'ESTALE_HEAD' });
  expect(box.git('rev-parse', 'main')).toBe(before);
  await type(box, ['show', id]);
  expect(await type(box, ['accept', id, '--yes'])).toContain('Merged into main');
  expect(box.read('a.txt')).toBe('one\nfirst\nsecond\n');
});

test("the owner's own commit to a change must be seen too, and is checked", async () => {
  const box = await repositoryWithCoder();
  const id = await box.change('echo more >> a.txt', { verify: '! grep -q broken b.txt' });
  box.git('checkout', '-q', `aweek/coder/${id}`);
  box.commit('b.txt', 'broken\n');
  box.git('checkout', '-q', 'main');
  await expect(box.accept(id)).rejects.toMatchObject({ code: 'ESTALE_HEAD' });
  expect((await box.show(id)).change.warnings).toEqual([
    'Its branch has moved since the run, and no check has seen that.',
  ]);
  await expect(box.accept(id)).rejects.toMatchObject({ code: 'ECHECK_FAILED' });
});

test('on a base that has moved, the check runs on the merged result, and a failure changes nothing', async () => {
  const box = await repositoryWithCoder();
  const verify = 'test $(cat *.txt | wc -l) -le 4 || { echo too long; false; }';
  const [first, second] = [
    await box.change('echo x >> a.txt', { verify }),
    await box.change('echo y > c.txt', { verify }),
  ];
  const tip = box.commit('b.txt', 'two\nthree\n');
  const { merged } = await box.accept(first);
  expect([merged.checkedAgain, box.git('rev-parse', 'main^1'), box.read('a.txt')]).toEqual([true, tip, 'one\nx\n']);

  const before = box.state();
  const refusal = await box.accept(second).catch((error) => error);
  expect(refusal).toMatchObject({ code: 'ECHECK_FAILED', message: expect.stringContaining('│ too long') });
  expect([box.state(), box.git('worktree', 'list').split('\n').length]).toEqual([before, 1]);
  box.does('echo two > b.txt');
  await box.cli(commandIn(refusal));
  await box.tick();
  expect((await box.accept(second)).merged.checkedAgain).toBe(false);
  expect([box.read('b.txt'), box.read('c.txt')]).toEqual(['two\n', 'y\n']);
});

test('a conflict changes nothing, and one command has an agent that runs no commands resolve it', async () => {
  const box = await repositoryWithCoder({ agent: { access: 'edit' } });
  box.model.script = steps(readFile('a.txt'), editFile('a.txt', 'one', 'agent'), report('done', 'Changed.'), 'Done.');
  const id = await box.plan('coder');
  await box.tick();
  const { head } = (await box.show(id)).change;
  const tip = box.commit('a.txt', 'owner\n');
  const before = box.state();
  const refusal = await box.accept(id).catch((error) => error);
  expect([refusal.code, refusal.message, box.state()]).toEqual([
    'ECONFLICT',
    expect.stringContaining('in a.txt'),
    before,
  ]);

  const marked = `<<<<<<< ${head}\nagent\n=======\nowner\n>>>>>>> ${tip}\n`;
  const resolves = steps(readFile('a.txt'), editFile('a.txt', marked, 'both\n'), report('done', 'Resolved.'), 'Done.');
  const claims = steps(report('done', 'Nothing to do.'), 'Done.');
  box.model.script = (request) => (request.prompt.includes('markers are left in a.txt') ? resolves : claims)(request);
  await box.cli(commandIn(refusal));
  await box.tick();
  expect(box.model.requests.find(({ prompt }) => prompt.includes('Revision')).prompt).toContain(
    'these files conflict: a.txt',
  );
  expect(await box.task(id)).toMatchObject({ status: 'completed', attempts: 1, verified: false });
  await box.show(id);
  await box.accept(id);
  expect([box.read('a.txt'), box.git('log', '-p', '-m')]).toEqual(['both\n', expect.not.stringContaining('<<<<<<<')]);
});

test.each([
  ['an edit', 'a.txt', () => {}],
  ['an untracked file', 'new.txt', () => {}],
  ['an ignored file', 'new.txt', (box) => box.write('.git/info/exclude', 'new.txt\n')],
  ['an edit, with autostash on', 'a.txt', (box) => box.git('config', 'merge.autostash', 'true')],
])('%s in the way is kept, and nothing is merged', async (_, path, prepare) => {
  const box = await repositoryWithCoder();
  const id = await box.change('echo more >> a.txt; echo new > new.txt');
  prepare(box);
  box.write(path, 'mine\n');
  const before = box.state();
  await expect(box.accept(id)).rejects.toMatchObject({ code: 'EIN_THE_WAY', message: expect.stringContaining(path) });
  expect([box.read(path), box.state(), await box.inbox()]).toEqual(['mine\n', before, [`change ${id}`]]);
});

test('it is merged into its base whichever branch is checked out, and wherever the base is', async () => {
  const box = await repositoryWithCoder();
  const [first, second, third] = [
    await box.change('echo 1 > 1.txt'),
    await box.change('echo 2 > 2.txt'),
    await box.change('echo 3 > 3.txt'),
  ];
  box.git('checkout', '-qb', 'feature');
  box.write('a.txt', 'mine\n');
  const mine = box.state().slice(1);
  await box.accept(first);
  expect([box.git('show', 'main:1.txt'), existsSync(box.path('1.txt'))]).toEqual(['1', false]);

  const elsewhere = join(box.root, 'elsewhere');
  box.git('worktree', 'add', '-q', elsewhere, 'main');
  writeFileSync(join(elsewhere, 'b.txt'), 'also mine\n');
  await box.accept(second);
  expect([readFileSync(join(elsewhere, '2.txt'), 'utf8'), box.gitIn(elsewhere, 'status', '--porcelain')]).toEqual([
    '2\n',
    'M b.txt',
  ]);
  expect(box.state().slice(1)).toEqual(mine);

  box.git('worktree', 'remove', '--force', elsewhere);
  box.git('branch', '-m', 'main', 'trunk');
  await expect(box.accept(third)).rejects.toMatchObject({ code: 'EBASE', hint: expect.stringContaining('--into') });
  await box.accept(third, { into: 'trunk' });
  expect(box.git('show', 'trunk:3.txt')).toBe('3');
});

test.each([
  ['a merge', 'accepted', (git, branch) => git('merge', '-q', '--no-ff', branch)],
  ['a squash', 'accepted', (git, branch) => git('merge', '--squash', branch) && git('commit', '-qm', 'Squashed')],
  ['a cherry-pick', 'accepted', (git, branch) => git('cherry-pick', branch) && git('branch', '-D', branch)],
  ['a deleted branch', 'discarded', (git, branch) => git('branch', '-D', branch)],
])('%s by plain git is noticed', async (kind, state, act) => {
  const box = await repositoryWithCoder();
  const id = await box.change('echo more >> a.txt');
  box.commit('b.txt', 'moved\n');
  act(box.git, `aweek/coder/${id}`);
  if (kind === 'a squash') box.commit('a.txt', 'rewritten since\n');
  expect([await box.inbox(), (await box.show(id)).state]).toEqual([[], state]);
  await box.tick();
  expect([(await box.task(id)).ruling, box.branches()]).toEqual([
    expect.objectContaining({ state, through: 'git' }),
    [],
  ]);
  expect((await box.show(id)).change.diff).toContain('+more');
});

test('a pull request is pushed by aweek, with the words kept as text, and a revision adds to it', async () => {
  const box = await repositoryWithCoder();
  const id = await box.change('echo more >> a.txt', { title: '--help $(touch x)' });
  await expect(box.accept(id, { pullRequest: true })).rejects.toMatchObject({ code: 'ENO_REMOTE' });
  const remote = box.addRemote();
  const [branch, main] = [`aweek/coder/${id}`, box.git('rev-parse', 'main')];
  await type(box, ['show', id]);
  expect(await type(box, ['accept', id, '--pr', '--yes'])).toContain('https://github.example/shop/pull/1');
  expect(remote.pullRequests()).toEqual([
    [
      '--head',
      branch,
      '--base',
      'main',
      '--title',
      '--help $(touch x)',
      '--body',
      expect.stringContaining('```text\nChanged it.\n```'),
    ],
  ]);
  expect([box.git('rev-parse', 'main'), (await box.show(id)).state, await box.inbox()]).toEqual([main, 'accepted', []]);

  box.does('echo again >> a.txt');
  await box.aweek.results.revise({ id, text: 'Again.' });
  await box.tick();
  await box.show(id);
  await box.accept(id, { pullRequest: true });
  expect([remote.git('show', `${branch}:a.txt`), remote.pullRequests().length]).toEqual(['one\nmore\nagain', 1]);
});

test('an agent opens a pull request by itself only for a change that passed its check and needs no warning', async () => {
  const box = await repositoryWithCoder({ files: { 'a.txt': 'one\n', 'check.sh': 'true\n' } });
  const remote = box.addRemote();
  const verify = 'sh check.sh';
  const off = await box.change('echo 0 > 0.txt', { verify });
  expect(remote.pullRequests()).toEqual([]);
  await box.discard(off);
  await box.aweek.manage.configure({ agent: 'coder', autoPullRequest: true, confirmed: true });
  const passed = await box.change('echo 1 > 1.txt', { verify });
  const held = [
    await box.change('echo 2 > 2.txt'),
    await box.change('echo : >> check.sh', { verify }),
    await box.change(`echo ghp_${'a1'.repeat(18)} > 3.txt`, { verify }),
  ];
  remote.tell('broken');
  held.push(await box.change('echo 4 > 4.txt', { verify }));
  await box.tick();
  expect(remote.pullRequests().map(([, head]) => head)).toEqual([`aweek/coder/${passed}`]);
  expect(await box.inbox()).toEqual(held.map((id) => `change ${id}`));
  expect(await box.notifications()).toMatchObject([
    { body: expect.stringContaining('gh auth login'), mend: `aweek accept ${held[3]} --pr` },
  ]);
});
