import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseTarget } from '../../src/cli/link/target.ts';
import { addressOf } from '../../src/store/links.ts';
import { json, type } from '../cli/typing.ts';
import { makeRepository } from '../support/repository.ts';
import { sandbox } from '../support/sandbox.ts';
import { cable, errorOf, linked, writeProgram } from './rig.ts';

test('a target is read as scp reads it, and never as an option', () => {
  for (const typed of ['me@server:code/shop', 'box:/srv/a b:c', 'me@corp.com@10.0.0.1:~', 'me@[fe80::1%eth0]:x'])
    expect(addressOf(parseTarget(typed))).toBe(typed);
  expect(parseTarget('me@[::1]:a')).toEqual({ host: 'me@::1', path: 'a' });
  for (const typed of ['server', 'server:', ':x', '-v:x', 'me@-v:x', 'a b:x', 'a;b:x', 'ssh://a/b', 'a:x\ny', ''])
    expect(() => parseTarget(typed), typed).toThrow('is not a server and a folder');
});

test('a link is in no file of the checkout, and lasts through git clean and a rename until it is removed', async () => {
  const { laptop, server, ssh } = await linked();
  expect(readdirSync(laptop.dir)).toEqual([]);
  makeRepository(laptop, { 'src/a.txt': 'a\n' })(laptop.dir, 'clean', '-xfd');
  expect(await type(laptop, 'query --slugs', { cwd: laptop.path('src') })).toBe('writer\n');

  const cwd = `${laptop.dir}-renamed`;
  renameSync(laptop.dir, cwd);
  mkdirSync(laptop.dir + 2);
  expect(await type(laptop, 'link', { cwd })).toContain(`${cwd} is linked to ${ssh.target}\nIt has aweek`);
  expect(await type(laptop, ['query', '--slugs', '--project-dir', cwd], { cwd: laptop.root })).toBe('writer\n');
  expect(await errorOf(laptop, ['summary'], { cwd: laptop.dir + 2 })).toMatchObject({ code: 'ENOT_SET_UP' });

  ssh.fault({ isDown: true });
  const before = server.snapshot();
  expect(await type(laptop, 'link --remove', { cwd })).toContain('Removed the link');
  expect(await errorOf(laptop, ['summary'], { cwd })).toMatchObject({ code: 'ENOT_SET_UP' });
  expect(server.snapshot()).toEqual(before);
});

test('a new project is set up through the link, in the zone of the laptop, at a path from the home folder', async () => {
  const [laptop, server] = [await sandbox({ setUp: false }), await sandbox({ setUp: false })];
  cable(laptop, server);
  const name = `it's $HOME \`id\` "a" !b; é`;
  expect(await errorOf(laptop, ['link', `server:~/${name}`])).toMatchObject({ code: 'ENO_FOLDER' });
  mkdirSync(join(server.home, name));
  expect(await type(laptop, ['link', `server:~/${name}`])).toContain('→ aweek setup');
  expect((await laptop.cli(['setup', '--no-heartbeat'], { env: { TZ: 'Asia/Seoul' } })).code).toBe(0);
  expect(readFileSync(join(server.home, name, '.aweek/config.json'), 'utf8')).toContain('Asia/Seoul');
  expect(readdirSync(laptop.dir)).toEqual([]);
});

test('a folder with a team of its own is not linked, and none is linked to itself', async () => {
  const [laptop, server] = [await sandbox(), await sandbox()];
  const { target } = cable(laptop, server);
  expect((await errorOf(laptop, ['link', `server:${laptop.dir}`])).message).toContain('this very folder');
  await laptop.hire('writer');
  expect(await errorOf(laptop, ['link', target])).toMatchObject({ hint: expect.stringContaining('--move') });
  expect(await json(laptop, 'link')).toEqual({ linked: false });
});

test('a server that is down, lacks aweek or has another version is named, and is sent nothing', async () => {
  const { laptop, ssh } = await linked();
  const sent = ssh.sent();
  const failure = async () => Object.values(await errorOf(laptop, ['pause', 'writer'])).join(' ');

  ssh.fault({ isDown: true });
  expect(await failure()).toMatch(/^ELINK_UNREACHABLE me@server cannot be reached: .*refused\. Nothing was run/);
  expect(await laptop.cli(['link'])).toMatchObject({ code: 1, stdout: expect.stringContaining(ssh.target) });

  ssh.fault();
  const elsewhere = `${ssh.aweekThere}-elsewhere`;
  renameSync(ssh.aweekThere, elsewhere);
  expect(await failure()).toMatch(/^ELINK_NO_AWEEK .*not found.*`ssh me@server aweek --version`.*--command/);
  writeProgram(ssh.aweekThere, `echo "Unknown command '$1'." >&2; exit 2`);
  expect(await failure()).toMatch(/^ELINK_VERSION me@server has an older aweek/);
  writeProgram(ssh.aweekThere, `echo 'aweek-link:{"method":"greet","input":{"version":"9.1.0","protocol":1}}'; cat`);
  expect(await failure()).toMatch(/^ELINK_VERSION me@server has aweek 9\.1\.0, and this machine has aweek \d/);
  expect(ssh.sent()).toBe(sent);

  await type(laptop, ['link', ssh.target, '--command', elsewhere]);
  expect(await type(laptop, 'query --slugs')).toBe('writer\n');
});

test.each([
  ['run', ['delegate', 'writer', 'Write']],
  ['call', ['exec', 'delegate-task', 'send', '{"to":"writer","prompt":"Write"}']],
])('a %s whose answer is lost may have run, and is not sent again', async (at, args) => {
  const { laptop, server, ssh } = await linked();
  const tasks = async () => (await server.aweek.calendar.week()).tasks;
  ssh.fault({ cut: { at: 'enter', when: 'after' } });
  expect((await errorOf(laptop, args)).message).toMatch(/was lost.* Nothing was run\.$/);
  expect(await tasks()).toEqual([]);

  ssh.fault({ cut: { at, when: 'after' } });
  expect(await errorOf(laptop, args)).toMatchObject({
    code: 'ELINK_LOST',
    message: expect.stringContaining('may have run'),
  });
  expect(await tasks()).toHaveLength(1);
  expect(ssh.calls()).toHaveLength(3);
});

test('what is about this machine needs no server, and neither the library nor an agent follows the link', async () => {
  const { laptop, ssh } = await linked();
  for (const line of ['--version', 'plan add --help', 'completion bash', 'exec plan approve --help'])
    expect((await laptop.cli(line.split(' '))).code, line).toBe(0);
  expect((await laptop.cli(['pause', '--nonsense'])).code).toBe(2);
  expect((await laptop.exec('setup', 'installSkills')).steps[0].path).toContain(laptop.home);

  await expect(laptop.aweek.setup.init()).rejects.toMatchObject({
    code: 'ELINKED',
    message: expect.stringContaining(ssh.target),
  });
  expect(await errorOf(laptop, ['summary'], { env: { AWEEK_RUN_ID: 'run-1' } })).toMatchObject({ code: 'EOWNER_ONLY' });
  expect(existsSync(laptop.path('.aweek'))).toBe(false);
  expect(ssh.calls()).toHaveLength(1);

  const env = { AWEEK_READ_ONLY: '1' };
  for (const line of ['pause writer', 'export team', 'link --remove'])
    expect(await errorOf(laptop, line.split(' '), { env }), line).toMatchObject({ code: 'EREAD_ONLY' });

  const links = join(laptop.home, '.local/share/aweek/links');
  writeFileSync(join(links, readdirSync(links)[0]), '{');
  expect((await errorOf(laptop, ['setup'])).message).toContain('is damaged');
});

test('an unlinked project loads none of the code of links', async () => {
  const { laptop, server } = await linked();
  async function loadsLinkCode(box: typeof laptop) {
    const log = join(box.root, 'modules');
    const NODE_OPTIONS = `--require ${JSON.stringify(join(import.meta.dirname, '../build/log-modules.cjs'))}`;
    await type(box, 'query --slugs', { env: { NODE_OPTIONS, TEST_MODULE_LOG: log } });
    const files = readFileSync(log, 'utf8').trim().split('\n');
    return files.some((file) => /aweek-link|ELINK_|ABOUT_THIS_MACHINE/.test(readFileSync(file, 'utf8')));
  }
  expect([await loadsLinkCode(server), await loadsLinkCode(laptop)]).toEqual([false, true]);
});
