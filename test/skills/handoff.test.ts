import { execFileSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { refused, type } from '../cli/typing.ts';
import { makeRepository } from '../support/repository.ts';
import { type Sandbox, sandbox } from '../support/sandbox.ts';
import { report, steps, writeFile } from '../support/scripted-model.ts';

const WORK = { to: 'writer', goal: 'Export orders.', decisions: ['Use semicolons.'], remaining: ['Quote fields.'] };
const FILES = { 'a.txt': 'a\n', 'b.txt': 'b\n', 'gone.txt': 'gone\n', '.gitignore': '*.log\n' };
const TOKEN = `ghp_${'a1B2'.repeat(9)}`;

async function project() {
  const box = await sandbox({ script: steps(writeFile('a.txt', 'finished\n'), report('done', 'Done.'), 'Done.') });
  await box.hire('writer');
  const gitIn = makeRepository(box, { ...FILES, '.claude/agents/writer.md': box.read('.claude/agents/writer.md') });
  const git = (...args: string[]) => gitIn(box.dir, ...args);
  git('config', 'user.name', 'Owner');
  git('config', 'user.email', 'owner@example.com');
  git('switch', '-qc', 'export');
  const filesOf = (commit: string) => git('diff', '--name-status', 'HEAD', commit).replaceAll('\t', ' ').split('\n');
  return { box, git, gitIn, filesOf };
}

const handOff = (box: Sandbox, more = {}) => box.exec('delegate-task', 'handoff', { ...WORK, ...more });
const inShell = (box: Sandbox, command: string) => execFileSync('/bin/sh', ['-c', command], { env: box.env });
const outsideData = (box: Sandbox) =>
  Object.entries(box.snapshot()).filter(([path]) => !/^(\.aweek|\.git\/(objects|refs\/aweek))\//.test(path));

test('the agent goes on from all the uncommitted work, which stays as it is until the owner accepts', async () => {
  const { box, git, filesOf } = await project();
  box.write('b.txt', 'stashed\n');
  git('stash');
  for (const name of ['a.txt', 'b.txt', 'forced.log']) box.write(name, 'staged\n');
  git('add', '--force', 'a.txt', 'b.txt', 'forced.log');
  for (const name of ['a.txt', 'new dir/new.txt', 'ignored.log']) box.write(name, 'half done\n');
  rmSync(box.path('gone.txt'));
  const [before, status] = [outsideData(box), git('--no-optional-locks', 'status', '--porcelain')];

  const { task, taken, toAccept, warnings } = await handOff(box);
  expect(outsideData(box)).toEqual(before);
  git('gc', '--quiet', '--prune=now');
  expect(filesOf(taken.commit)).toEqual(['M a.txt', 'M b.txt', 'A forced.log', 'D gone.txt', 'A new dir/new.txt']);
  expect(git('show', `${taken.commit}:a.txt`)).toBe('half done');
  expect(warnings).toEqual([expect.stringContaining('Stash it just before you accept')]);

  await box.tick();
  expect(box.model.requests[0].prompt).toMatch(/Export orders.*semicolons.*Quote fields.*branch export.*new\.txt/s);
  expect([box.read('a.txt'), git('status', '--porcelain')]).toEqual(['half done\n', status]);
  const [show, stash, accept] = toAccept;
  expect(await type(box, show)).toContain('+finished');
  const tooSoon = await box.cli(['accept', task.id, '--yes']);
  expect(tooSoon).toMatchObject({ code: 1, stderr: expect.stringContaining('nothing was merged') });
  expect([box.read('a.txt'), git('status', '--porcelain')]).toEqual(['half done\n', status]);

  inShell(box, stash);
  await type(box, `${accept} --yes`);
  const texts = ['a.txt', 'b.txt', 'new dir/new.txt', 'ignored.log'].map(box.read);
  expect(texts).toEqual(['finished\n', 'staged\n', 'half done\n', 'half done\n']);
  expect([git('branch', '--show-current'), git('status', '--porcelain')]).toEqual(['export', '']);
});

test('work that is handed to a paused agent, or while the owner is away, is said to wait', async () => {
  const { box } = await project();
  await box.aweek.manage.away({ until: box.inMinutes(600) });
  expect((await handOff(box)).warnings).toEqual([expect.stringMatching(/away until.*aweek away --end/)]);
  await box.aweek.manage.pause({ agent: 'writer' });
  expect((await handOff(box)).warnings).toEqual([expect.stringMatching(/is paused.*aweek resume writer/)]);
});

test('a secret is refused, until its file is left out or the owner agrees', async () => {
  const { box, git, filesOf } = await project();
  await box.aweek.manage.pause({ agent: 'writer' });
  box.write('a.txt', 'half done\n');
  box.write('keys/[1].txt', `${TOKEN}\n`);
  box.write('.env', 'DB_PASSWORD=hunter2hunter2\n');
  git('add', '.env');
  const error = await handOff(box).catch((thrown) => thrown);
  expect(error).toMatchObject({ code: 'ESECRET', message: expect.stringContaining('in .env, keys/[1].txt.') });
  expect(error.message).not.toMatch(/hunter2|ghp_/);
  await expect(handOff(box, { leaveOut: ['key'] })).rejects.toThrow('"key" holds no uncommitted work');
  await expect(handOff(box, { confirmed: true, reviewer: 'nobody' })).rejects.toThrow('nobody');
  expect(git('for-each-ref', 'refs/aweek')).toBe('');

  const agreed = await handOff(box, { confirmed: true });
  expect(filesOf(agreed.taken.commit)).toEqual(['A .env', 'M a.txt', 'A keys/[1].txt']);
  expect(agreed.warnings).toContainEqual(expect.stringContaining('secret'));
  const { taken, toAccept } = await handOff(box, { leaveOut: ['.env', 'keys'] });
  expect(filesOf(taken.commit)).toEqual(['M a.txt']);
  inShell(box, toAccept[1]);
  expect(git('status', '--porcelain').split('\n')).toEqual(['A  .env', '?? keys/']);
});

test('work from a detached HEAD is accepted into the branch that the owner names', async () => {
  const { box, git } = await project();
  git('switch', '-q', '--detach');
  const { task, taken, toAccept, warnings } = await handOff(box);
  expect(taken).toEqual({ commit: git('rev-parse', 'HEAD') });
  expect(warnings).toEqual([expect.stringContaining('on no branch')]);
  expect(toAccept).toEqual([`aweek show ${task.id}`, `aweek accept ${task.id} --into BRANCH`]);
  await box.tick();
  await type(box, toAccept[0]);
  await type(box, `${toAccept[1].replace('BRANCH', 'export')} --yes`);
  expect(git('show', 'export:a.txt')).toBe('finished');
});

test("another worktree can be handed off, without nested repositories, aweek's data or what a sparse checkout omits", async () => {
  const { box, git, gitIn, filesOf } = await project();
  await box.aweek.manage.pause({ agent: 'writer' });
  const folder = join(box.root, 'other');
  git('worktree', 'add', '-qb', 'side', folder);
  gitIn(folder, 'sparse-checkout', 'set', '--no-cone', '/*', '!/b.txt');
  gitIn(folder, 'init', '-q', 'nested');
  for (const name of ['a.txt', 'nested/file', '.aweek/config.json']) box.write(`../other/${name}`, 'half done\n');
  const { taken, warnings } = await handOff(box, { folder });
  expect(existsSync(join(folder, 'b.txt'))).toBe(false);
  expect([taken.branch, filesOf(taken.commit)]).toEqual(['side', ['M a.txt']]);
  expect(warnings).toContainEqual(expect.stringContaining('was not taken: nested/'));
  await expect(handOff(box, { folder: box.home })).rejects.toThrow("no checkout of this project's repository");
});

test('a merge with conflicts is refused, and nothing is written', async () => {
  const { box, git } = await project();
  for (const branch of ['one', 'other']) {
    git('switch', '-qc', branch, 'export');
    box.write('a.txt', `${branch}\n`);
    git('commit', '-qam', branch);
  }
  expect(() => git('merge', 'one')).toThrow();
  expect(await refused(box, ['exec', 'delegate-task', 'handoff', JSON.stringify(WORK)])).toContain('not resolved');
});

test('outside a repository the agent works on the files themselves, once the owner agrees', async () => {
  const box = await sandbox({ script: steps(writeFile('a.txt', 'finished\n'), 'Done.') });
  await box.hire('writer');
  await box.aweek.manage.configure({ agent: 'writer', isolation: 'worktree' });
  await expect(handOff(box)).rejects.toMatchObject({
    code: 'ENOT_CONFIRMED',
    message: expect.stringContaining('no git repository'),
  });
  expect(await handOff(box, { confirmed: true })).toMatchObject({ toAccept: [] });
  await box.tick();
  expect(box.read('a.txt')).toBe('finished\n');
});
