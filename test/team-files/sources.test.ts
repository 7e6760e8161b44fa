import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { makeRepository } from '../support/repository.ts';
import { type Sandbox, sandbox } from '../support/sandbox.ts';

const FILES = {
  'team/settings.yaml': 'maxRunSec: 5\n',
  'team/agents/scout/agent.md': '\uFEFF---\r\ndescription: Späht\r\naccess: shell\r\n---\r\nYou scout.\r\n',
  'team/agents/scout/routines/look.md': '---\ntitle: Look\nevery: 1d\nverify: ./check.sh\n---\nLook.',
};
const PLAN = 'team/agents/scout/plan.md';

test('hire --template takes a git address, shows all of it, and runs nothing of it or for it', async () => {
  const [origin, box] = [await sandbox({ setUp: false }), await sandbox()];
  makeRepository(origin, { ...FILES, '.gitattributes': '* filter=mark\n' });
  box.write('../hooks/reference-transaction', `#!/bin/sh\ntouch ${box.path('ran')}\n`);
  chmodSync(box.path('../hooks/reference-transaction'), 0o755);
  box.write(
    '../home/.gitconfig',
    `[core]\nhooksPath=${box.path('../hooks')}\n[filter "mark"]\nsmudge=touch ${box.path('ran')}\n`,
  );
  const hire = ['hire', '--template', `file://${origin.dir}#team`, '--slug', 'lookout'];

  const before = box.snapshot();
  const { stdout, stderr } = await box.cli(hire);
  for (const part of ['+   shell', '+   ./check.sh', 'You scout.', 'settings.yaml']) expect(stdout).toContain(part);
  expect(stderr).toContain('--yes');
  await expect(box.aweek.templates.hire({ name: origin.path('team'), routines: false })).rejects.toThrow('shell');
  expect(box.snapshot()).toEqual(before);

  expect((await box.cli([...hire, '--yes'])).stdout).toContain('Hired lookout.');
  expect((await box.aweek.summary.team()).agents).toMatchObject([
    { slug: 'lookout', access: 'shell', description: 'Späht' },
  ]);
  expect(box.read('.aweek/config.json')).not.toContain('maxRunSec');
  expect(existsSync(box.path('ran'))).toBe(false);
});

test.each<[string, (box: Sandbox) => void, string]>([
  ['a link', (box) => symlinkSync(box.path('team/settings.yaml'), box.path(PLAN)), 'plan.md: is a link'],
  ['a linked folder', (box) => symlinkSync('scout', box.path('team/agents/twin')), 'twin: is a link'],
  ['a huge file', (box) => box.write(PLAN, 'x'.repeat(2 ** 20 + 1)), 'larger than the limit'],
  ['another encoding', (box) => box.write(PLAN, Buffer.from('Späht', 'latin1')), 'is not UTF-8'],
  [
    'UTF-16 with no byte order mark',
    (box) => box.write(PLAN, Buffer.from('Goals', 'utf16le')),
    'plan.md: is not UTF-8',
  ],
  ['an odd name', (box) => box.write('team/agents/--Odd/agent.md', '---\n---\nOdd.'), 'must be lowercase'],
])('%s is refused, in a folder and in a repository', async (_, spoil, flaw) => {
  const box = await sandbox();
  const git = makeRepository(box, FILES);
  spoil(box);
  git(box.dir, 'add', 'team');
  git(box.dir, 'commit', '-qm', 'Spoil');
  for (const source of [box.path('team'), `file://${box.dir}#team`])
    await expect(box.aweek.team.apply({ source, confirmed: true })).rejects.toThrow(flaw);
  expect((await box.aweek.summary.team()).agents).toEqual([]);
});

test('a pipe is not read, an option is no address, and export writes through no link', async () => {
  const box = await sandbox();
  await box.hire('scout');
  box.write('team/agents/scout/agent.md', '---\n---\nYou scout.');
  execFileSync('mkfifo', [box.path(PLAN)]);
  await expect(box.aweek.team.diff({ source: box.path('team') })).rejects.toThrow('special file');
  await expect(box.aweek.team.diff({ source: '--upload-pack=x' })).rejects.toThrow('is not an address');
  box.write('out/README.md', '');
  symlinkSync(box.path('.claude'), box.path('out/agents'));
  await expect(box.aweek.team.export({ folder: box.path('out'), confirmed: true })).rejects.toThrow('is a link');
});
