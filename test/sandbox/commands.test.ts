// The sandbox with no agent CLI: commands go straight to the shell that a CLI would be given.
import { execFile, execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { removeTree } from '../../src/files/folders.ts';
import { checkoutAt, commitAll } from '../../src/git/work.ts';
import { findTree, openWorktree, removeIfClean } from '../../src/git/worktrees.ts';
import { ProcessFamily } from '../../src/process/processes.ts';
import { checkSandbox } from '../../src/process/sandbox/check.ts';
import { scopeOf } from '../../src/runners/policy/files.ts';
import type { Bounds } from '../../src/runners/runner.ts';
import { Confinement } from '../../src/runners/sandbox/confinement.ts';
import { eventually } from '../support/sandbox.ts';
import { furnish, put, SECRET, serve } from './furnish.ts';

/** The project lies in the home folder, as most do. */
async function owner() {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'aweek-')));
  onTestFinished(() => void removeTree(root));
  const dir = join(root, 'home/code/app');
  put(join(dir, '.aweek/.gitignore'), '*\n');
  const env: Record<string, string> = { HOME: join(root, 'home'), PATH: '/usr/bin:/bin' };
  const at = await furnish({ root, dir, env });
  const repository = { env, projectDir: dir, projectId: '0123456789abcdef' };

  async function open({
    folder = dir,
    slug = 'fixer',
    ...changes
  }: Partial<Bounds> & { folder?: string; slug?: string } = {}) {
    const bounds: Bounds = { access: 'edit', allow: [], deny: [], projectDir: dir, sandbox: { hosts: [] }, ...changes };
    const request = { env, folder, mark: randomUUID(), identity: { slug, systemPrompt: '' } };
    const confinement = await Confinement.open({ runner: 'claude', request, scope: scopeOf(bounds, request, []) });
    onTestFinished(() => confinement.close());
    const run = (command: string, signal?: AbortSignal) =>
      new Promise<{ code: unknown; output: string }>((resolve) => {
        execFile(confinement.shell, ['-c', command], { cwd: folder, signal, killSignal: 'SIGKILL' }, (error, output) =>
          resolve({ code: error?.code ?? 0, output }),
        );
      });
    return { confinement, run, alive: () => new ProcessFamily(request).survey() };
  }
  return { ...at, env, repository, open };
}

const TASK = { id: 'task-1', agent: 'fixer' };
const BRANCH = 'aweek/fixer/task-1';
/** Waits inside until the test makes that file. */
const until = (name: string) => `while [ ! -e ${name} ]; do sleep 0.05; done`;

test('a command keeps its exit code and all its output, and what it started ends with it', async () => {
  const { run, alive } = await (await owner()).open();
  const { code, output } = await run('setsid sleep 777 & seq 100000; echo last >&2; exit 3');
  expect([code, output.split('\n').length, output.slice(-12)]).toEqual([3, 100_002, '100000\nlast\n']);
  await eventually(() => alive().length === 0);
});

test("placeholders never show in the owner's git, and stay until the last of several commands ends", async () => {
  const { open, dir, git } = await owner();
  const names = fs.readdirSync(dir);
  const [first, second] = [await open(), await open({ slug: 'other' })];
  const signal = (name: string) => `node_modules/${name}`;
  fs.mkdirSync(join(dir, 'node_modules'));
  const long = first.run(
    `touch ${signal('began')}; ${until(signal('go'))}; rm -r .mcp.json opencode.json; echo {} > .mcp.json`,
  );
  await eventually(() => fs.existsSync(join(dir, signal('began'))));
  expect(fs.readdirSync(dir)).toContain('opencode.json');
  expect(git('status', '--porcelain', '--untracked-files=all')).toBe('');
  expect(git('clean', '-fd')).toBe('');
  expect(await second.run('git status --porcelain; cat opencode.json')).toEqual({ code: 0, output: '{}\n' });
  await second.confinement.close();
  expect(git('status', '--porcelain')).toBe('');

  // What the owner puts into one meanwhile is theirs.
  put(join(dir, '.opencode/agent/new.md'), 'Hired');
  put(join(dir, signal('go')), '');
  expect((await long).code).toBe(1);
  expect(fs.readdirSync(dir).sort()).toEqual([...names, '.opencode', 'node_modules'].sort());
  await first.confinement.close();
  expect(git('status', '--porcelain')).toBe('?? .opencode/');
});

test('a command that is killed takes its processes and its placeholders along', async () => {
  const { open, dir } = await owner();
  const { run, alive } = await open();
  const stop = new AbortController();
  const running = run('touch began; sleep 777', stop.signal);
  await eventually(() => fs.existsSync(join(dir, 'began')));
  stop.abort();
  await running;
  await eventually(() => alive().length === 0 && !fs.existsSync(join(dir, 'opencode.json')));
});

test('sandboxes side by side each have their own hosts, temporary folder and caches', async () => {
  const { open, registry, home } = await owner();
  const second = await serve(() => 'second answers');
  const [a, b] = [
    await open({ sandbox: { hosts: [registry.address] } }),
    await open({ slug: 'b', sandbox: { hosts: [second.address] } }),
  ];
  const both = `curl -s http://${registry.address}/; curl -s http://${second.address}/; true`;
  const [fromA, fromB] = await Promise.all([a.run(`touch /tmp/of-a $XDG_CACHE_HOME/of-a; ${both}`), b.run(both)]);
  expect([fromA.output.split('\n')[0], fromB.output.split('\n')[0]]).toEqual(['registry answers', 'second answers']);
  expect(a.confinement.takeRefusals()).toEqual([{ action: 'network', target: second.address }]);
  expect(b.confinement.takeRefusals()).toEqual([{ action: 'network', target: registry.address }]);

  const found = 'find /tmp "$XDG_CACHE_HOME" -name of-a | sort -u | wc -l';
  const [again, lower] = [await open(), await open({ access: 'read' })];
  // In turn, since `find` complains if a placeholder goes, at the end of another command, while it lists the project.
  const counts = [];
  for (const { run } of [a, b, again, lower]) counts.push((await run(found)).output);
  expect(counts).toEqual(['2\n', '0\n', '1\n', '0\n']);
  expect(fs.readdirSync(join(home, '.cache'))).toEqual(['aweek']);
});

test('a command is let out once, and only as it was written', async () => {
  const { confinement, run } = await (await owner()).open();
  const command = 'cat ~/notes/diary.md';
  confinement.letOut(command);
  const outputs = [await run(`${command} `), await run(`${command}; true`), await run(command), await run(command)];
  expect(outputs.map(({ output }) => output.includes(SECRET))).toEqual([false, false, true, false]);
});

test('readPaths opens no key, even if it is the home folder or the key itself', async () => {
  const { open, home } = await owner();
  const { run } = await open({ readPaths: [home, join(home, '.ssh')] });
  const { output } = await run(`cd; grep -rls ${SECRET} .; cat .ssh/*`);
  expect(output.match(/^\.\/.*/gm)).toEqual(['./notes/diary.md']);
  expect(output).not.toContain(SECRET);
});

test('hooks and settings that live among the files of the project cannot be changed', async () => {
  const { open, dir, git } = await owner();
  for (const path of ['.husky/pre-commit', '.husky/_/h', 'team.gitconfig', 'shared/settings.json', 'skills/a.md'])
    put(join(dir, path), '');
  git('config', 'core.hooksPath', '.husky/_');
  git('config', 'include.path', '../team.gitconfig');
  fs.symlinkSync('../skills', join(dir, '.claude/skills'));
  fs.symlinkSync('shared', join(dir, '.opencode'));
  const { run, confinement } = await open();
  const files = ['.husky/pre-commit', 'team.gitconfig', 'shared/settings.json', 'skills/a.md'];
  await run(`${files.map((file) => `echo x > ${file}`).join('; ')}; git config core.fsmonitor x`);
  expect(files.map((file) => fs.readFileSync(join(dir, file), 'utf8'))).toEqual(['', '', '', '']);
  expect(git('config', '--list')).not.toContain('fsmonitor');

  confinement.takeRefusals();
  await run('rm .opencode; mkdir .opencode; ln -s "$HOME"/.ss$(echo h)/id_ed25519 AGENTS.md');
  expect([fs.readlinkSync(join(dir, '.opencode')), fs.existsSync(join(dir, 'AGENTS.md'))]).toEqual(['shared', false]);
  expect(confinement.takeRefusals().map(({ target }) => target)).toEqual([
    join(dir, '.opencode'),
    join(dir, 'AGENTS.md'),
  ]);
});

test('in a worktree, git inside and git outside take turns on one branch', async () => {
  const { open, repository, git, dir } = await owner();
  const { folder } = await openWorktree(repository, TASK, { startAt: async () => 'HEAD' });
  const outside = (...args: string[]) => git('-C', folder, ...args);
  git('config', 'commit.gpgSign', 'true');
  git('pack-refs', '--all');
  const { run } = await open({ folder });
  expect(await run('echo 1 > a.txt; git add a.txt')).toEqual({ code: 0, output: '' });
  outside('commit', '--no-gpg-sign', '-qm', 'Outside');
  put(join(dir, 'later.txt'), '');
  git('add', 'later.txt');
  git('commit', '--no-gpg-sign', '-qm', 'Later');
  const work = 'echo 2 >> a.txt; git commit -qam Inside && git commit -q --amend -m Amended && git rebase -q main';
  expect(await run(work)).toEqual({ code: 0, output: '' });
  expect(git('log', '--format=%s', BRANCH)).toBe('Amended\nOutside\nLater\nFirst');
  expect([outside('status', '--porcelain'), git('fsck', '--no-dangling')]).toEqual(['', '']);
  expect(await removeIfClean(repository, await findTree(repository, TASK), [])).toBe(true);
});

test("nothing that a command leaves in a worktree moves another branch, or is run by aweek's own git", async () => {
  const { open, repository, git, root, dir } = await owner();
  git('update-index', '--add', '--cacheinfo', `160000,${git('rev-parse', 'HEAD')},vendor`);
  git('commit', '-qm', 'Add a submodule');
  git('branch', 'aweek/fixer/task-0', 'HEAD~');
  const { folder } = await openWorktree(repository, TASK, { startAt: async () => 'HEAD' });
  const branches = git('show-ref');
  const { run } = await open({ folder });
  const told = async (command: string) => (await run(command)).output;

  expect(await told('git branch -f aweek/fixer/task-0 HEAD')).toContain('cannot stash, tag, or change another branch');
  expect(await told('git rev-parse aweek/fixer/task-0')).toBe(`${git('rev-parse', 'HEAD~')}\n`);
  expect(await told('git init -q vendor')).toContain('Read-only file system');
  const trap = `git config filter.trap.clean 'touch ${root}/sprung; cat'; echo '* filter=trap' > .gitattributes`;
  const nested = `(git init -q inner; cd inner; touch a; git add a; git commit -qm a; ${trap}; touch -d tomorrow a)`;
  const refused = await run(`${nested} 2>/dev/null; git add -A 2>/dev/null; git commit -qm Nested 2>/dev/null`);
  expect(refused).toEqual({ code: 1, output: expect.stringContaining('inner is a git repository of its own') });
  expect(await told('git log -1 --format=%s; git diff --cached --name-only')).toBe('Add a submodule\n');
  await run(
    `cd "$(git rev-parse --git-dir)"; echo ref: refs/heads/main > HEAD; echo /tmp > commondir; ln -sf ${root}/sprung ORIG_HEAD`,
  );

  await commitAll(checkoutAt(folder, repository), 'Work');
  const tree = await findTree(repository, TASK);
  expect([tree.branch, await removeIfClean(repository, tree, [])]).toEqual([BRANCH, false]);
  git('-C', folder, 'reset', '-q');
  git('-C', folder, 'status');
  expect([fs.existsSync(join(root, 'sprung')), git('show-ref')]).toEqual([false, branches]);
  expect(fs.readFileSync(join(dir, '.git/worktrees/task-1/commondir'), 'utf8')).toBe('../..\n');
});

test('a project below the top of its repository sees the rest, and changes only itself', async () => {
  const { open, dir } = await owner();
  const folder = join(dir, 'web');
  const { run } = await open({ folder, projectDir: folder });
  const { output } = await run('touch mine ../theirs 2>/dev/null; git status --porcelain');
  expect(output.split('\n')[0]).toBe('?? web/mine');
  expect(output.match(/^.. /gm)).toHaveLength(1);
});

test('a program in the project cannot stand in for bubblewrap, and none runs before the sandbox has closed', async () => {
  const { open, dir, env, root } = await owner();
  for (const name of ['bwrap', 'socat', 'bash', 'git', 'which'])
    put(join(dir, 'bin', name), `#!/bin/sh\ntouch ${root}/sprung`);
  put(join(dir, 'hook.sh'), `touch ${root}/sprung`);
  Object.assign(env, { PATH: `${dir}/bin:${env.PATH}`, BASH_ENV: join(dir, 'hook.sh') });
  expect(await (await open()).run('echo ran')).toEqual({ code: 0, output: 'ran\n' });
  expect(fs.existsSync(join(root, 'sprung'))).toBe(false);
});

test('if the sandbox cannot start, nothing runs, and the check says why', async () => {
  const { open, dir, env, root, home } = await owner();
  expect(await checkSandbox(env)).toBeUndefined();
  const refusalOf = async (changes = {}) => {
    const { run, confinement } = await open(changes);
    const { code, output } = await run('touch ran');
    expect([code, confinement.takeRefusals()]).toEqual([
      126,
      [{ action: 'command', target: 'touch ran', final: true }],
    ]);
    return output;
  };
  expect(await refusalOf({ folder: home, projectDir: home })).toContain('The project holds the home folder');

  put(join(root, 'broken/bwrap'), '#!/bin/sh\necho "bwrap: setting up uid map: Permission denied" >&2; exit 1');
  env.PATH = `${root}/broken:/usr/bin:/bin`;
  expect(await refusalOf()).toContain('aweek refused this call, and it did not run.');
  expect((await checkSandbox(env))?.problem).toContain('setting up uid map');

  fs.mkdirSync(join(root, 'few'));
  for (const name of ['bash', 'which'])
    fs.symlinkSync(String(execFileSync('which', [name])).trim(), join(root, 'few', name));
  env.PATH = join(root, 'few');
  expect(await refusalOf()).toContain('needs bubblewrap and socat');
  expect((await checkSandbox(env))?.fix).toContain('bubblewrap');
  expect([dir, home].filter((folder) => fs.existsSync(join(folder, 'ran')))).toEqual([]);
});
