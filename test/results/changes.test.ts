import { join } from 'node:path';
import { expect, test } from 'vitest';
import { aweekTool, bash, readFile, report, steps } from '../support/scripted-model.ts';
import { MONDAY, nightly, repositoryWithCoder } from './rig.ts';

test('the check sees a commit, and what it leaves behind is in none', async () => {
  const box = await repositoryWithCoder();
  const verify = `test -z "$(git status --porcelain)" && git rev-parse HEAD && echo x > coverage.txt && echo y >> b.txt`;
  const id = await box.change('echo more >> a.txt; echo new > "new file.txt"', { verify });
  const { check, change } = await box.show(id);
  expect([check.output, change.files.map(({ path }) => path)]).toEqual([change.head, ['a.txt', 'new file.txt']]);
  expect(box.git('log', '-1', '--format=%B', change.head)).toBe(`Write\n\nChanged it.\n\nAweek-Task: ${id}`);
  expect((await box.aweek.runs.worktrees()).worktrees).toEqual([]);
});

test('work that no commit can hold does not pass for verified', async () => {
  const box = await repositoryWithCoder();
  const id = await box.change('git init -q vendor; echo x > vendor/lib.txt', { verify: 'test -f vendor/lib.txt' });
  expect(await box.task(id)).toMatchObject({
    status: 'failed',
    reason: expect.stringContaining('cannot be committed: vendor/'),
  });
});

test.each(['true', 'echo x >> a.txt; git -c user.name=a -c user.email=a@b commit -qam x; echo one > a.txt'])(
  'a task that changes nothing leaves no branch: %s',
  async (command) => {
    const box = await repositoryWithCoder({ config: { baseBranch: 'next' } });
    box.git('checkout', '-qb', 'next');
    box.commit('b.txt', 'next\n');
    box.git('checkout', '-q', 'main');
    const id = await box.change(command);
    expect([box.branches(), await box.inbox(), await box.show(id)]).toEqual([
      [],
      [],
      expect.not.objectContaining({ change: expect.anything() }),
    ]);
  },
);

test("an agent that checks out one of the owner's branches has nothing committed to it", async () => {
  const box = await repositoryWithCoder();
  box.git('branch', 'develop');
  const id = await box.change('git checkout -q develop; echo more >> a.txt');
  expect([box.git('rev-parse', 'develop'), (await box.show(id)).change.branch]).toEqual([
    box.git('rev-parse', 'main'),
    `aweek/coder/${id}`,
  ]);
});

test("it says when a change touches the check's own files or holds a secret, even in a commit since undone", async () => {
  const files = { 'package.json': '{"scripts":{"test":"sh run.sh"}}', 'run.sh': 'exit 1\n', '.gitignore': '.env\n' };
  const box = await repositoryWithCoder({ files });
  box.write('.env', 'DB_PASSWORD=hunter-2-hunter\n');
  const commit = 'git add -A; git -c user.name=a -c user.email=a@b commit -qm x';
  const work = `echo true > run.sh; echo hunter-2-hunter > db.js; echo sk-ant-${'k'.repeat(30)} > old.txt; ${commit}; rm old.txt`;
  const id = await box.change(work, { verify: 'true npm test' });
  const { change } = await box.show(id);
  const warnings = [
    'Its commits hold a secret, in "db.js", "old.txt".',
    'It changes files of its own check: "run.sh".',
  ];
  expect([change.warnings, change.diff.includes('hunter-2')]).toEqual([warnings, false]);
  expect((await box.aweek.inbox.list()).items[0].detail).toContain(warnings.join(' '));
  await expect(box.aweek.results.accept({ id })).rejects.toThrow(warnings[0]);
});

test('work starts from baseBranch, fetched if it is remote, and from what was last fetched when that fails', async () => {
  const box = await repositoryWithCoder({ config: { baseBranch: 'origin/main' } });
  const remote = box.addRemote();
  const other = join(box.root, 'other');
  box.git('clone', '-q', remote.folder, other);
  box.gitIn(other, 'mv', 'b.txt', 'pushed.txt');
  box.gitIn(other, 'commit', '-qm', 'Rename');
  box.gitIn(other, 'push', '-q');
  box.git('checkout', '-qb', 'feature');
  box.commit('mine.txt', 'mine\n');
  const id = await box.change('ls > list');
  expect((await box.show(id)).change).toMatchObject({
    base: 'origin/main',
    diff: expect.stringContaining('+a.txt\n+list\n+pushed.txt\n'),
  });
  await box.accept(id);
  expect(box.git('ls-tree', '--name-only', 'main')).toBe('a.txt\nlist\npushed.txt');

  box.git('remote', 'set-url', 'origin', join(box.root, 'nowhere'));
  const offline = await box.change('echo x >> pushed.txt');
  expect((await box.cli(['logs', offline])).stdout).toContain('origin/main could not be fetched');
  await box.aweek.config.edit({ key: 'baseBranch', value: 'mian', confirmed: true });
  const before = box.model.requests.length;
  expect((await box.task(await box.change('true'))).reason).toContain(
    'The base branch is set to "mian", but there is no such branch',
  );
  expect(box.model.requests).toHaveLength(before);
});

test('a follow-up starts from the changes before it and is told their diffs, even if its agent is not isolated', async () => {
  const box = await repositoryWithCoder();
  await box.hire('tester', { access: 'shell' });
  const before = [await box.change('echo first > 1.txt'), await box.change('echo second > 2.txt')];
  box.does('cat 1.txt 2.txt > both.txt');
  const id = await box.plan('tester', { after: before });
  await box.tick();
  expect(box.model.requests.at(-1).prompt).toMatch(/in your worktree already\.\n<diff>[^<]*\+first[\s\S]*\+second/);
  expect(box.git('status', '--porcelain')).toBe('');
  await box.accept(id);
  await box.tick();
  expect([box.read('both.txt'), await box.inbox(), box.branches()]).toEqual(['first\nsecond\n', [], []]);
});

test("a delegated task starts from its sender's work so far, and the sender is told its diff", async () => {
  const box = await repositoryWithCoder();
  await box.hire('tester', { access: 'shell' });
  const sends = steps(
    bash('echo draft > new.txt'),
    aweekTool('delegate', { to: 'tester', prompt: 'Test it.', wait: true }),
    'Waiting.',
  );
  const tests = steps(readFile('new.txt'), bash('echo tested > result.txt'), report('done', 'Tested.'), 'Done.');
  box.model.script = (request) =>
    (request.system.includes('You are tester')
      ? tests
      : request.prompts.length > 1
        ? steps(report('done', 'All done.'), 'Done.')
        : sends)(request);
  await box.plan('coder');
  await box.tick();
  const child = box.model.requests.findLast(({ system }) => system.includes('You are tester'));
  expect([child.prompt, child.results[0].text]).toEqual([
    expect.stringContaining('+draft'),
    expect.stringContaining('draft'),
  ]);
  expect(box.model.requests.at(-1).prompt).toMatch(/only on the branch aweek\/tester[^<]*<diff>[^<]*\+tested/);
});

test('a routine continues its open change, keeps it through a failure, and leaves it once the owner has committed to it', async () => {
  const box = await repositoryWithCoder({ now: MONDAY });
  const night = await nightly(box);
  box.does('echo bump >> a.txt');
  const first = await night();
  const branch = `aweek/coder/${first}`;
  const second = await night();
  expect(box.model.requests.at(-1).prompt).toMatch(/This routine made this change earlier[^<]*<diff>[^<]*\+bump/);
  expect([box.branches(), await box.inbox(), box.git('show', `${branch}:a.txt`)]).toEqual([
    [branch],
    [`change ${second}`],
    'one\nbump\nbump',
  ]);
  await expect(box.accept(first)).rejects.toMatchObject({ hint: expect.stringContaining(second) });

  box.model.script = steps(bash('echo broken > a.txt'), report('failed', 'Broke.'), 'Broke.');
  await box.discard(await night());
  box.does('true');
  await night();
  expect([box.branches(), await box.inbox(), box.git('show', `${branch}:a.txt`)]).toEqual([
    [branch],
    [`change ${second}`],
    'one\nbump\nbump',
  ]);

  box.git('checkout', '-q', branch);
  const owners = box.commit('b.txt', 'mine\n');
  box.git('checkout', '-q', 'main');
  box.does('echo bump >> a.txt');
  const apart = await night();
  expect([box.git('rev-parse', branch), box.git('show', `aweek/coder/${apart}:a.txt`)]).toEqual([owners, 'one\nbump']);
  await box.show(second);
  await box.accept(second);
  expect((await box.task(first)).ruling.state).toBe('accepted');
});

test('a routine adds to its open pull request, and opens another once that is closed', async () => {
  const box = await repositoryWithCoder({ now: MONDAY });
  const remote = box.addRemote();
  await box.aweek.manage.configure({ agent: 'coder', autoPullRequest: true, confirmed: true });
  const night = await nightly(box, { verify: 'true' });
  box.does('echo bump >> a.txt');
  const first = await night();
  await night();
  expect([remote.pullRequests().length, remote.git('show', `aweek/coder/${first}:a.txt`)]).toEqual([
    1,
    'one\nbump\nbump',
  ]);
  remote.tell('state', 'CLOSED');
  const third = await night();
  expect([remote.pullRequests().length, remote.git('show', `aweek/coder/${third}:a.txt`)]).toEqual([2, 'one\nbump']);
});
