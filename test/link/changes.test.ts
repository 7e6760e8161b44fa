import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { type } from '../cli/typing.ts';
import { repositoryWithCoder } from '../results/rig.ts';
import { makeRepository } from '../support/repository.ts';
import { errorOf, linkTo } from './rig.ts';

const HANDOFF = { to: 'coder', goal: 'Finish the export.', remaining: ['Join the files.'] };

async function linkedClone() {
  const server = await repositoryWithCoder();
  const { laptop, ssh } = await linkTo(server);
  const git = (...args: string[]) => server.gitIn(laptop.dir, ...args);
  git('clone', '-q', server.dir, '.');
  git('remote', 'remove', 'origin');
  return { server, laptop, ssh, git };
}

test('a change is fetched to try, revised, fetched again and accepted, and the laptop gets the merge', async () => {
  const { server, laptop, git } = await linkedClone();
  const id = await server.change('echo first > a.txt');
  const ref = `aweek-link/aweek/coder/${id}`;
  laptop.write('b.txt', 'Mine\n');
  expect(await type(laptop, `link --fetch ${id}`)).toContain(`→ git switch --detach ${ref}`);
  expect([git('show', `${ref}:a.txt`), git('branch'), git('status', '-s')]).toEqual(['first', '* main', 'M b.txt']);
  expect(await errorOf(laptop, ['accept', id, '--yes'])).toMatchObject({ code: 'ESTALE_HEAD' });
  expect(await type(laptop, `show ${id}`)).toContain(`→ aweek link --fetch ${id}`);

  server.does('echo second > a.txt');
  await type(laptop, `revise ${id} Again`);
  await server.tick();
  const [, accept = ''] = /→ (aweek accept .*)/.exec(await type(laptop, `link --fetch ${id}`)) ?? [];
  expect(git('show', `${ref}:a.txt`)).toBe('second');
  expect(await type(laptop, `${accept} --yes`)).toContain('Merged into main');
  expect(await type(laptop, 'link --fetch')).toContain('→ git merge aweek-link/main');
  expect(git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/main\nrefs/remotes/aweek-link/main');
  expect(git('show', 'aweek-link/main:a.txt')).toBe('second');
});

test('a handoff carries unpushed and uncommitted work but no secret, and its steps bring the result home', async () => {
  const { server, laptop, ssh, git } = await linkedClone();
  git('switch', '-qc', 'export');
  laptop.write('unpushed.txt', 'unpushed\n');
  git('add', '.');
  git('commit', '-qm', 'Begin');
  laptop.write('a.txt', 'edited\n');
  laptop.write('new.txt', 'untracked\n');
  laptop.write('.env', 'API_TOKEN=sk-0123456789abcdefghij\n');
  await expect(laptop.exec('delegate-task', 'handoff', HANDOFF)).rejects.toMatchObject({ code: 'ESECRET' });
  expect(ssh.sent()).not.toContain('"append"');

  const before = git('status', '-s');
  const { task, toAccept } = await laptop.exec('delegate-task', 'handoff', { ...HANDOFF, leaveOut: ['.env'] });
  expect(git('status', '-s')).toBe(before);
  server.does('cat unpushed.txt a.txt new.txt .env > all.txt; true');
  await server.tick();
  expect((await server.show(task.id)).change?.base).toBe('export');

  for (const step of toAccept as string[])
    if (step.startsWith('aweek ')) await type(laptop, `${step} --yes`);
    else execFileSync('sh', ['-c', step.replace('git', 'git -c user.name=O -c user.email=o@o')], { env: laptop.env });
  expect(laptop.read('all.txt')).toBe('unpushed\nedited\nuntracked\n');
  expect([server.git('branch', '--show-current'), server.read('a.txt')]).toEqual(['main', 'one\n']);
});

test('nothing is carried between folders that are not clones of one repository', async () => {
  const server = await repositoryWithCoder();
  const { laptop, ssh } = await linkTo(server);
  await expect(laptop.exec('delegate-task', 'handoff', HANDOFF)).rejects.toMatchObject({ code: 'ENO_REPOSITORY' });
  makeRepository(laptop, { 'other.txt': 'Another project\n' });
  await expect(laptop.exec('delegate-task', 'handoff', HANDOFF)).rejects.toMatchObject({ code: 'EOTHER_REPOSITORY' });
  expect(await errorOf(laptop, ['link', '--fetch'])).toMatchObject({ code: 'EOTHER_REPOSITORY' });
  expect(ssh.sent()).not.toContain('"append"');
});
