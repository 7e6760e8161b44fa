import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Rig, repositoryWithCoder } from './rig.ts';

const LIST = '.env\n# Local settings\nconfig/\nnotes.txt\n';

test.each([
  ['as it is', LIST],
  ['with a byte-order mark and CRLF', `\uFEFF${LIST.replaceAll('\n', '\r\n')}`],
])("a worktree gets the ignored files that .worktreeinclude names, %s, and none of aweek's", async (_, list) => {
  const box = await repositoryWithCoder({ files: { '.gitignore': '.env\nconfig/*.local\n*.log\n' } });
  box.write('.worktreeinclude', list);
  for (const path of ['config/dev.local', 'notes.txt', 'debug.log', '.aweek/agents/coder/.env'])
    box.write(path, '# mine\n');
  writeFileSync(join(box.root, 'shared.env'), 'PORT=1\n');
  symlinkSync('../shared.env', box.path('.env'));
  const id = await box.change(
    `find . -type f | sort > "$AWEEK_DELIVERABLES_DIR/found"; rm .gitignore; echo x > config/new.json`,
  );
  const { files, change } = await box.show(id);
  expect(files[0].text).toBe('./.env\n./.git\n./.gitignore\n./config/dev.local\n');
  expect(change.files.map(({ path }) => path)).toEqual(['.gitignore', 'config/new.json']);
  expect((await box.aweek.runs.worktrees()).worktrees).toEqual([]);
});

test('a .worktreeinclude in UTF-16 is named, and no token is spent', async () => {
  const box = await repositoryWithCoder();
  box.write('.worktreeinclude', Buffer.from('\uFEFF.env\n', 'utf16le'));
  expect((await box.task(await box.change('true'))).reason).toMatch(/\.worktreeinclude: is not UTF-8 text/);
  expect(box.model.requests).toEqual([]);
});

test('worktreeSetup runs once before the model, and what it makes is no part of the change', async () => {
  const worktreeSetup =
    'mkdir deps && echo lib > deps/lib.txt && echo rewritten > b.txt && echo ran >> "$AWEEK_PROJECT_DIR/../setups"';
  const box = await repositoryWithCoder({ config: { worktreeSetup } });
  const id = await box.change('cat deps/lib.txt >> a.txt', { verify: 'test $(grep -c lib a.txt) = 2' });
  expect([(await box.task(id)).attempts, box.read('../setups')]).toEqual([1, 'ran\n']);
  expect((await box.show(id)).change.files).toEqual([{ path: 'a.txt', status: 'changed' }]);
  expect((await box.aweek.runs.worktrees()).worktrees).toEqual([]);
});

test('a setup that fails says why, spends nothing, leaves nothing, and is run again by a retry', async () => {
  const box = await repositoryWithCoder({
    config: { worktreeSetup: 'test -e "$AWEEK_PROJECT_DIR/fixed" || { echo No lock file; exit 3; }' },
  });
  const id = await box.change('echo more >> a.txt');
  expect(await box.task(id)).toMatchObject({
    status: 'failed',
    reason: expect.stringMatching(/exit 3\.\n│ No lock file\nFix the command/),
  });
  expect([box.model.requests, box.branches(), box.git('worktree', 'list').split('\n').length]).toEqual([[], [], 1]);
  box.write('fixed', '');
  await box.aweek.tasks.retry({ id });
  await box.tick();
  expect((await box.show(id)).state).toBe('ready');
});

function addSubmodule(box: Rig, parent: string, name: string) {
  const folder = join(box.root, name);
  mkdirSync(folder);
  writeFileSync(join(folder, 'lib.txt'), `${name}\n`);
  box.gitIn(folder, 'init', '-q');
  box.gitIn(folder, 'add', '.');
  box.gitIn(folder, 'commit', '-qm', 'Start');
  return () => {
    box.gitIn(parent, '-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', folder, `vendor/${name}`);
    box.gitIn(parent, '-c', 'protocol.file.allow=always', 'submodule', '-q', 'update', '--init', '--recursive');
    box.gitIn(parent, 'commit', '-qm', `Add ${name}`);
  };
}

test('submodules are there, nested ones too, and their worktree is removed unless they hold work', async () => {
  const box = await repositoryWithCoder();
  const addOuter = addSubmodule(box, box.dir, 'outer');
  addSubmodule(box, join(box.root, 'outer'), 'inner')();
  addOuter();
  const config = box.read('.git/config');
  const id = await box.change('cat vendor/outer/lib.txt vendor/outer/vendor/inner/lib.txt > a.txt');
  expect((await box.show(id)).change.diff).toContain('+outer\n+inner\n');
  expect([(await box.aweek.runs.worktrees()).worktrees, box.read('.git/config')]).toEqual([[], config]);

  const edited = await box.change('echo x >> vendor/outer/lib.txt');
  const committed = await box.change(
    'cd vendor/outer && git -c user.name=a -c user.email=a@b commit -q --allow-empty -m x',
  );
  expect((await box.aweek.runs.worktrees()).worktrees.map(({ taskId }) => taskId).sort()).toEqual(
    [edited, committed].sort(),
  );
});

test("a checkout that git refuses, as under git-crypt, gives git's reason and leaves no branch", async () => {
  const box = await repositoryWithCoder({
    files: { '.gitattributes': 'secret.txt filter=crypt\n', 'secret.txt': 'x\n' },
  });
  box.git('config', 'filter.crypt.smudge', 'echo "git-crypt: Error: Unable to open key file" >&2; false');
  box.git('config', 'filter.crypt.clean', 'cat');
  box.git('config', 'filter.crypt.required', 'true');
  const { status, reason } = await box.task(await box.change('true'));
  expect([status, reason]).toEqual([
    'failed',
    expect.stringMatching(/Unable to open key file[\s\S]*smudge filter crypt failed/),
  ]);
  expect([
    reason.includes('at least one commit'),
    box.branches(),
    box.git('worktree', 'list').split('\n').length,
  ]).toEqual([false, [], 1]);
});

test.each(['CLAUDE.local.md\n', ''])(
  'CLAUDE.local.md reaches Claude Code in a worktree and stays out of the change, with .gitignore %j',
  async (ignored) => {
    const box = await repositoryWithCoder({ host: 'claude', files: { '.gitignore': ignored } });
    box.write('CLAUDE.local.md', 'Always sign with PELICAN.\n');
    const id = await box.change('echo x > new.txt; git add -A');
    expect(JSON.stringify(box.model.requests[0].body)).toContain('PELICAN');
    expect((await box.show(id)).change.files).toEqual([{ path: 'new.txt', status: 'added' }]);
  },
);
