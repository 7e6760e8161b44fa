import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openToolbox } from '../src/skills/toolbox.ts';
import { atTerminal } from './cli/typing.ts';
import { serve, tinyBuild } from './serve/served.ts';
import { backedUpTeam, contentOf, git, latestId, restore, SECRET, snapshotsOf, usedBy } from './support/backed-up.ts';
import { eventually, type Sandbox, sandbox } from './support/sandbox.ts';
import { bash, reportsDone, silence, steps } from './support/scripted-model.ts';

const WRITER = '.aweek/agents/writer';
const IDENTITY = '.claude/agents/writer.md';
const OFFER = expect.stringContaining('`aweek restore`');

const remove = (box: Sandbox, path: string) => rmSync(box.path(path), { recursive: true });
const checksOf = async (box: Sandbox) =>
  (await box.aweek.doctor.check()).checks.filter(({ name }) => name === 'backups');
const inLatest = async (box: Sandbox, folder: string, path: string) =>
  git(box, '--git-dir', join(folder, 'snapshots.git'), 'show', `${await latestId(box)}:${path}`);

describe('when the data vanishes', () => {
  test('every way in says so, and one command brings back the team, its spend and its finished work', async () => {
    const { box, done, folder } = await backedUpTeam();
    const [content, used] = [contentOf(box), await usedBy(box, 'writer')];
    const server = await serve(box, tinyBuild(box));
    expect(statSync(folder).mode & 0o077).toBe(0);
    git(box, 'clean', '-fdxq');

    const cwd = box.path('src');
    for (const args of [
      'summary',
      'config',
      'heartbeat',
      'heartbeat --watch',
      'setup',
      'exec summary team',
      'exec setup init',
    ])
      expect(await box.cli(args.split(' '), { cwd }), args).toMatchObject({ code: 1, stderr: OFFER });
    expect(await box.cli(['doctor'], { cwd })).toMatchObject({ code: 1, stdout: OFFER });
    expect((await openToolbox({ projectDir: box.dir, env: box.env }).call('summary_team', {})).text).toEqual(OFFER);
    await eventually(async () => (await server.ask('/api/agents')).body.includes('`aweek restore`'));
    expect(await box.cli(['restore'], { cwd })).toMatchObject({ code: 1, stderr: expect.stringContaining('--yes') });
    expect(existsSync(box.path('.aweek'))).toBe(false);

    expect(await box.cli(['restore', '--yes'], { cwd })).toMatchObject({ code: 0, stderr: '' });
    expect(contentOf(box)).toEqual(content);
    expect(statSync(box.path('.aweek')).mode & 0o077).toBe(0);
    const requests = box.model.requests.length;
    await box.tick();
    expect([box.model.requests.length, await usedBy(box, 'writer')]).toEqual([requests, used]);
    expect(used).toBeGreaterThan(0);
    expect((await box.task(done)).status).toBe('completed');
  });

  test('the heartbeat tells the owner once, by the channels that the project had', async () => {
    const { box } = await backedUpTeam({ config: { notifyCommand: 'cat >> "$HOME/told"' } });
    git(box, 'clean', '-fdxq');
    for (const _ of [1, 2]) await box.cli(['heartbeat']);
    const told = readFileSync(join(box.home, 'told'), 'utf8').split('\n');
    expect(told.filter((line) => line.includes('vanished')).map((line) => JSON.parse(line).mend)).toEqual([
      'aweek restore',
    ]);
  });

  test('a fresh start does not hide the team that was there', async () => {
    const { box, done } = await backedUpTeam();
    const used = await usedBy(box, 'writer');
    git(box, 'clean', '-fdxq');
    const { warnings } = await box.aweek.setup.init({ runner: 'claude' });
    expect(warnings[0].mend).toEqual(OFFER);
    await box.hire('writer');
    await box.hire('newcomer');
    await box.plan('writer');
    await box.tick();
    expect(await checksOf(box)).toContainEqual(
      expect.objectContaining({ status: 'warn', mend: expect.stringContaining('aweek restore') }),
    );

    await restore(box);
    expect((await box.aweek.summary.team()).agents.map(({ slug }) => slug)).toEqual(['editor', 'newcomer', 'writer']);
    expect([(await box.task(done)).status, await usedBy(box, 'writer')]).toEqual(['completed', 2 * used]);
    expect((await restore(box)).restored).toBe(0);
  });

  test('at a terminal, setup asks before it begins again', async () => {
    const { box } = await backedUpTeam();
    git(box, 'clean', '-fdxq');
    const terminal = atTerminal(box, 'setup');
    await terminal.on('vanished', 'n');
    expect([(await terminal.done).code, existsSync(box.path('.aweek'))]).toEqual([1, false]);
  });

  test('a run that was under way is resumed, once', async () => {
    const { box } = await backedUpTeam();
    box.model.script = silence;
    const id = await box.plan('writer', { prompt: 'The long job.' });
    await box.cli(['heartbeat']);
    await box.model.requested(({ prompt }) => prompt.includes('The long job.'));
    const [run] = (await box.aweek.tasks.show({ id })).runs;
    const day = `${WRITER}/runs/${run.startedAt.slice(0, 10)}.json`;
    const { worker } = JSON.parse(box.read(day)).runs.at(-1);
    git(box, 'clean', '-fdxq');
    process.kill(worker.pid, 'SIGKILL');
    await restore(box);
    expect((await box.task(id)).status).toBe('in-progress');
    box.model.script = reportsDone;
    await eventually(async () => box.tick().then(async () => (await box.task(id)).status === 'completed'));
    expect((await box.aweek.tasks.show({ id })).runs.map(({ outcome }) => outcome)).toEqual(['failed', 'completed']);
  });
});

describe('when a part vanishes', () => {
  test('`git stash -u` is noticed, and restoring the identities rolls nothing else back', async () => {
    const { box } = await backedUpTeam();
    const identity = box.read(IDENTITY);
    git(box, 'stash', '-u');
    expect(await box.cli(['calendar'])).toMatchObject({ code: 0, stderr: OFFER });
    expect((await box.exec('runs', 'list')).dataLoss).toMatchObject({ files: ['.claude/agents/editor.md', IDENTITY] });
    for (const _ of [1, 2]) await box.tick();
    expect((await box.notifications()).filter(({ title }) => title === 'Files have vanished')).toHaveLength(1);
    expect(await checksOf(box)).toContainEqual(expect.objectContaining({ status: 'fail', mend: OFFER }));
    expect(JSON.stringify((await box.aweek.summary.team()).agents)).toContain('aweek restore');

    box.write(`${WRITER}/plan.md`, 'Newer.');
    remove(box, `${WRITER}/.env`);
    await box.aweek.manage.delete({ agent: 'editor', confirmed: true });
    expect((await restore(box)).files).toEqual([IDENTITY]);
    expect([box.read(IDENTITY), box.read(`${WRITER}/plan.md`)]).toEqual([identity, 'Newer.']);
    expect(await box.aweek.summary.team()).not.toHaveProperty('dataLoss');
  });

  test("an identity that an agent deletes in the project's very first run comes back", async () => {
    const box = await sandbox({ script: steps(bash('sh tidy.sh'), 'Done.') });
    await box.hire('writer');
    await box.hire('cleaner', { access: 'shell', confirmed: true });
    box.write('tidy.sh', 'rm -r .claude');
    await box.plan('cleaner');
    await box.tick();
    expect(existsSync(box.path(IDENTITY))).toBe(false);
    await restore(box);
    expect(box.read(IDENTITY)).toContain('You are writer.');
  });

  test('no damage takes the place of what was sound, however many ticks follow', async () => {
    const { box, folder } = await backedUpTeam();
    const { [`${WRITER}/plan.md`]: _, ...content } = contentOf(box);
    const week = Object.keys(content).find((path) => path.includes('weekly-plans'));
    const damages = {
      'an emptied folder of agents': () => remove(box, '.aweek/agents'),
      'a cut week': () => box.write(week, '{"tasks": ['),
      'an emptied identity': () => box.write(IDENTITY, ''),
      'emptied settings': () => box.write('.aweek/config.json', '{"formatVersion": 1}'),
      'missing settings and id': () => ['config', 'project'].map((name) => remove(box, `.aweek/${name}.json`)),
      'missing deliverables': () => remove(box, `${WRITER}/artifacts`),
    };
    for (const [name, damage] of Object.entries(damages)) {
      damage();
      await box.cli(['heartbeat']);
      await box.aweek.backup.create().catch(() => {});
      const { replacedIn } = await restore(box);
      expect(contentOf(box), name).toMatchObject(content);
      if (name === 'a cut week')
        expect(git(box, '--git-dir', join(folder, 'snapshots.git'), 'show', `${replacedIn}:${week}`)).toBe(
          '{"tasks": [',
        );
    }
  });

  test.each(['rm -r runs', 'rm runs/*', 'mv runs/* .'])(
    'after `%s` an agent is held, so that its budget does not start again',
    async (command) => {
      const { box } = await backedUpTeam();
      const used = await usedBy(box, 'writer');
      execFileSync('sh', ['-c', command], { cwd: box.path(WRITER), env: box.env });
      const id = await box.plan('writer');
      await box.tick();
      expect((await box.task(id)).status).toBe('pending');
      await restore(box);
      await box.tick();
      expect(await usedBy(box, 'writer')).toBe(2 * used);
    },
  );
});

describe('a snapshot', () => {
  test('is taken of every hand edit, and of nothing else', async () => {
    const { box, folder } = await backedUpTeam();
    await box.aweek.memory.add({ agent: 'writer', fact: 'Be brief.' });
    await box.tick();
    const stored = () => execFileSync('find', [join(folder, 'snapshots.git'), '-type', 'f'], { encoding: 'utf8' });
    const before = stored();
    await box.tick();
    expect(stored()).toBe(before);
    for (const path of [`${WRITER}/plan.md`, `${WRITER}/.env`, `${WRITER}/memory/facts.md`, IDENTITY]) {
      // In place and to the same length, which neither the folder nor the size shows.
      const edited = `${box.read(path).slice(0, -2)}Z\n`;
      writeFileSync(box.path(path), edited);
      await box.cli(['heartbeat']);
      expect(await inLatest(box, folder, path)).toBe(edited);
    }
  });

  test("owes nothing to the owner's git settings, and copes with whatever an agent leaves", async () => {
    const { box, done, folder } = await backedUpTeam({ config: { backupLimitMb: 1 } });
    const witness = join(box.root, 'ran');
    mkdirSync(join(box.home, 'hooks'));
    writeFileSync(join(box.home, 'hooks/reference-transaction'), `#!/bin/sh\ntouch ${witness}\n`, { mode: 0o755 });
    const settings = `[core]\nhooksPath=${box.home}/hooks\nautocrlf=true\n[filter "x"]\nclean=touch ${witness}\nsmudge=touch ${witness}\n`;
    writeFileSync(join(box.home, '.gitconfig'), settings);
    const mine = `${WRITER}/artifacts/${done}`;
    const files = {
      '.gitignore': '*',
      '.gitattributes': '* filter=x text eol=lf export-ignore',
      'crlf.txt': 'a\r\nb\r\n',
      'say "hi"\\\nD .aweek': 'odd',
      'git~1/Zoë 🙂.bin': '\0\x01',
      'run.sh': 'true',
    };
    for (const [name, text] of Object.entries(files)) box.write(`${mine}/${name}`, text);
    chmodSync(box.path(`${mine}/run.sh`), 0o755);
    box.write(`${mine}/clone/.git/config`, '');
    box.write(`${mine}/huge.bin`, randomBytes(2_000_000));
    box.write('.aweek/agents/editor/artifacts/task-1/small.md', 'Small.');
    symlinkSync(box.dir, box.path(`${mine}/link`));
    execFileSync('mkfifo', [box.path(`${mine}/pipe`)]);
    writeFileSync(Buffer.concat([Buffer.from(box.path(`${mine}/`)), Buffer.from([0xff])]), '');
    await box.cli(['heartbeat'], { env: { GIT_DIR: box.path('.git'), GIT_OBJECT_DIRECTORY: box.root } });

    const { message } = (await checksOf(box)).find(({ status }) => status === 'warn');
    for (const name of ['clone/.git is', 'huge.bin does not fit', 'link is a link', 'pipe is not'])
      expect(message).toContain(name);
    execFileSync('rm', ['-rf', box.path('.aweek')]);
    await restore(box);
    for (const [name, text] of Object.entries(files)) expect(box.read(`${mine}/${name}`)).toBe(text);
    expect(statSync(box.path(`${mine}/run.sh`)).mode & 0o100).toBe(0o100);
    expect(box.read('.aweek/agents/editor/artifacts/task-1/small.md')).toBe('Small.');
    expect([existsSync(witness), existsSync(box.path(`${mine}/link`))]).toEqual([false, false]);
    expect(await inLatest(box, folder, `${mine}/crlf.txt`)).toBe(files['crlf.txt']);
  });

  test('shares what is unchanged, and the oldest go when the limit is reached', async () => {
    const { box, done } = await backedUpTeam({ config: { backupLimitMb: 1 } });
    const [first] = (await snapshotsOf(box)).slice(-1);
    const save = async (path: string, content: string | Buffer) => {
      box.write(path, content);
      await box.aweek.backup.create();
      return (await box.aweek.backup.list()).bytes;
    };
    const data = `${WRITER}/artifacts/${done}/data.bin`;
    const bytes = await save(data, randomBytes(300_000));
    expect((await save(`${WRITER}/plan.md`, 'Edited.')) - bytes).toBeLessThan(5000);
    let last: Buffer;
    for (let round = 0; round < 4; round++) {
      last = randomBytes(300_000);
      expect(await save(data, last)).toBeLessThanOrEqual(2 ** 20);
    }
    expect(await snapshotsOf(box)).not.toContainEqual(first);
    git(box, 'clean', '-fdxq');
    await restore(box);
    expect(readFileSync(box.path(data)).equals(last)).toBe(true);
  });

  test('that fails stops no work, is reported once, and is made up for', async () => {
    const { box, folder } = await backedUpTeam();
    const broken = join(box.root, 'broken');
    mkdirSync(broken);
    writeFileSync(join(broken, 'git'), '#!/bin/sh\necho "fatal: out of room" >&2; exit 1\n', { mode: 0o755 });
    const ids = [await box.plan('writer'), await box.plan('editor')];
    expect((await box.cli(['heartbeat', '--wait'], { env: { PATH: `${broken}:${box.env.PATH}` } })).code).toBe(0);
    for (const id of ids) expect((await box.task(id)).status).toBe('completed');
    expect((await box.notifications()).filter(({ body }) => body.includes('out of room'))).toHaveLength(1);
    expect(await checksOf(box)).toContainEqual(
      expect.objectContaining({ status: 'warn', message: expect.stringContaining('out of room') }),
    );

    writeFileSync(join(folder, 'index/records-writer.json'), '{');
    await box.tick();
    expect((await checksOf(box)).map(({ status }) => status)).toEqual(['ok']);
    git(box, 'clean', '-fdxq');
    await restore(box);
    for (const id of ids) expect((await box.task(id)).status).toBe('completed');
  });
});

describe('a return to an older snapshot', () => {
  test.each(['is still there', 'has vanished'])(
    'renews no budget and repeats no task when the data %s',
    async (state) => {
      const { box } = await backedUpTeam();
      const hourly = { agent: 'writer', title: 'Hourly', prompt: 'Look.', when: 'every hour', confirmed: true };
      await box.aweek.routines.add(hourly);
      const [kept, removed, ofDeleted] = [await box.plan('writer'), await box.plan('writer'), await box.plan('editor')];
      box.write(`${WRITER}/plan.md`, 'Old.');
      const { id } = await box.aweek.backup.create();
      box.moveClock(box.inMinutes(61));
      await box.tick();
      const spent = async () => [
        await usedBy(box, 'writer'),
        await usedBy(box, 'editor'),
        (await box.cli(['usage', '--json'])).stdout,
      ];
      const [before, requests] = [await spent(), box.model.requests.length];
      await box.aweek.plan.adjust({ agent: 'writer', changes: [{ op: 'remove', id: removed }], confirmed: true });
      await box.aweek.manage.configure({ agent: 'writer', weeklyTokenLimit: 7777 });
      await box.aweek.manage.delete({ agent: 'editor', deleteIdentity: true, confirmed: true });
      box.write(`${WRITER}/plan.md`, 'New.');
      await box.tick();
      expect(await box.aweek.summary.team()).not.toHaveProperty('dataLoss');
      if (state === 'has vanished') git(box, 'clean', '-fdxq');

      const { replacedIn } = await restore(box, { id });
      await box.tick();
      expect([await spent(), box.model.requests.length]).toEqual([before, requests]);
      for (const task of [kept, ofDeleted]) expect((await box.task(task)).status).toBe('completed');
      expect([box.read(`${WRITER}/plan.md`), JSON.parse(box.read(`${WRITER}.json`)).weeklyTokenLimit]).toEqual([
        'Old.',
        2_000_000,
      ]);
      expect(await box.aweek.summary.team()).not.toHaveProperty('dataLoss');
      if (state === 'has vanished') return;
      await restore(box, { id: replacedIn });
      expect(box.read(`${WRITER}/plan.md`)).toBe('New.');
    },
  );

  test('leaves a live run alone', async () => {
    const { box } = await backedUpTeam();
    const task = await box.plan('writer', { prompt: 'The long job.' });
    const { id } = await box.aweek.backup.create();
    let release: () => void;
    const released = new Promise<void>((resolve) => (release = resolve));
    box.model.script = (request) => released.then(() => reportsDone(request));
    const tick = box.tick();
    await box.model.requested(({ prompt }) => prompt.includes('The long job.'));
    await restore(box, { id });
    await box.cli(['heartbeat']);
    release();
    await tick;
    expect((await box.aweek.tasks.show({ id: task })).runs.map(({ outcome }) => outcome)).toEqual(['completed']);
  });

  test("writes through no link that an agent has put in a folder's place", async () => {
    const { box, done } = await backedUpTeam();
    const id = await latestId(box);
    remove(box, `${WRITER}/artifacts/${done}`);
    symlinkSync(box.path('src'), box.path(`${WRITER}/artifacts/${done}`));
    expect((await restore(box, { id })).warnings[0].message).toContain('note.md');
    expect(existsSync(box.path('src/note.md'))).toBe(false);
  });
});

describe('an archive', () => {
  test('restores in another home and folder, and holds secrets only when asked', async () => {
    const { box, done } = await backedUpTeam({ config: { notifyCommand: 'true hunter2-token' } });
    box.write('.aweek/channels/slack/config.json', '{"bot_token": "xoxb-1234567890-abcdefghij"}');
    box.write(`${WRITER}/plan.md`, `Use ${SECRET}.`);
    box.write(`${WRITER}/artifacts/${done}/dump.bin`, `\0${SECRET}`);
    mkdirSync(join(box.home, '.claude/agents'), { recursive: true });
    renameSync(box.path('.claude/agents/editor.md'), join(box.home, '.claude/agents/editor.md'));
    const pending = await box.plan('editor');
    const [plain, full] = ['plain', 'full'].map((name) => join(box.root, `${name}.bundle`));
    expect((await box.cli(['backup', plain])).stdout).toContain('notifyCommand');
    await box.cli(['backup', full, '--secrets']);
    expect(statSync(full).mode & 0o077).toBe(0);
    await expect(box.aweek.backup.create({ file: full })).rejects.toMatchObject({ code: 'ENOT_CONFIRMED' });

    const other = await sandbox({ setUp: false, folderName: 'elsewhere' });
    expect((await other.cli(['restore', plain, '--yes'])).code).toBe(0);
    expect(Object.keys(other.snapshot()).map(other.read).join()).not.toMatch(new RegExp(`${SECRET}|xoxb-|hunter2`));
    expect(await usedBy(other, 'writer')).toBe(await usedBy(box, 'writer'));
    await other.tick();
    expect([(await other.task(done)).runs.length, (await other.task(pending)).status]).toEqual([1, 'completed']);

    await restore(other, { file: full });
    expect(other.read(`${WRITER}/.env`)).toContain(SECRET);
    expect((await other.task(pending)).status).toBe('completed');
  });

  test('that is forged or damaged is refused whole', async () => {
    const { box } = await backedUpTeam();
    const { file } = await box.aweek.backup.create();
    const other = await sandbox({ setUp: false });
    const bare = join(box.root, 'forge.git');
    git(box, 'clone', '--quiet', '--bare', file, bare);
    const forge = (stdin: string, ...args: string[]) =>
      execFileSync('git', ['--git-dir', bare, ...args], { env: box.env, input: stdin, encoding: 'utf8' }).trim();
    const blob = forge('{"formatVersion": 99}', 'hash-object', '-w', '--stdin');
    const withEntry = (tree: string | undefined, [name, ...rest]: string[]): string => {
      const entries = tree ? forge('', 'ls-tree', tree).split('\n') : [];
      const below = entries.find((entry) => entry.endsWith(`\t${name}`))?.split(/\s/)[2];
      const entry = rest.length > 0 ? `040000 tree ${withEntry(below, rest)}` : `100644 blob ${blob}`;
      return forge(
        [...entries.filter((each) => !each.endsWith(`\t${name}`)), `${entry}\t${name}`].join('\n'),
        'mktree',
      );
    };
    const forged = join(box.root, 'forged.bundle');
    const refused = (cause: string) =>
      expect(restore(other, { file: forged })).rejects.toMatchObject({
        code: 'EBAD_ARCHIVE',
        message: expect.stringContaining(cause),
      });
    const paths = [
      '.aweek/../../escaped',
      '.git/hooks/pre-commit',
      'CLAUDE.md',
      '.claude/agents/stranger.md',
      '.aweek/heartbeat/job.json',
      '.aweek/.staging/journal.json',
      '.aweek/config.json',
    ];
    for (const path of paths) {
      const commit = git(box, '--git-dir', bare, 'commit-tree', withEntry('main', path.split('/')), '-m', 'x').trim();
      forge('', 'branch', '--force', 'forged', commit);
      forge('', 'bundle', 'create', '--quiet', forged, 'forged');
      await refused(path.endsWith('config.json') ? 'newer aweek' : path);
    }
    for (const bytes of [readFileSync(file).subarray(0, -40), 'Dear diary']) {
      writeFileSync(forged, bytes);
      await refused('damaged');
    }
    expect(other.snapshot()).toEqual({});
  });
});

test('teardown says that it leaves the backups, and removes them when asked', async () => {
  const { box, done, folder } = await backedUpTeam();
  box.write(`${WRITER}/plan.md`, 'Last words.');
  expect((await box.cli(['teardown', 'all', '--yes'])).stdout).toContain(folder);
  expect((await box.cli(['summary'])).stderr).toContain('There is no aweek project');
  await restore(box);
  expect([(await box.task(done)).status, box.read(`${WRITER}/plan.md`)]).toEqual(['completed', 'Last words.']);
  await box.cli(['teardown', 'data', '--backups', '--yes']);
  expect(existsSync(folder)).toBe(false);
  await expect(restore(box)).rejects.toMatchObject({ code: 'ENO_BACKUP' });
});
