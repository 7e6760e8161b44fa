import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { removeLegacyHeartbeat } from '../../src/import/old-heartbeat.ts';
import { installHeartbeat, installLoginService, removeJob } from '../../src/service/install.ts';
import { installedHeartbeat } from '../../src/service/installed.ts';
import { jobFor } from '../../src/service/job.ts';
import { kickHeartbeat } from '../../src/service/kick.ts';
import { pidFileOf } from '../../src/service/launcher.ts';
import { escapeXml } from '../../src/service/plist.ts';
import { schedulers } from '../../src/service/schedulers.ts';
import { scratchMachine } from './machine.ts';

const outcomes = ({ steps }) => [...new Set(steps.map((step) => step.outcome))];
const TEN_MINUTES = { intervalSec: 600 };

describe.each([
  ['launchd', 'darwin'],
  ['systemd', 'linux'],
  ['cron', 'linux'],
] as const)('%s', (scheduler, platform) => {
  test('installs once, rotates on a new interval, holds no secret and comes out again', async () => {
    const { root, project, host, env } = scratchMachine(platform);
    const holds = () => schedulers[scheduler].holds(jobFor('heartbeat', project, env), env);
    expect(await kickHeartbeat(project, env)).toBe(false);

    expect(outcomes(await installHeartbeat(project, host, { ...TEN_MINUTES, scheduler }))).toEqual(['created']);
    expect(outcomes(await installHeartbeat(project, host, TEN_MINUTES))).toEqual(['skipped']);
    const rotated = await installHeartbeat(project, host, { intervalSec: 420 });
    expect(outcomes(rotated)).toEqual(['skipped', 'updated']);
    expect(rotated.warnings.at(-1)?.message).toContain('every 360 s');
    expect(installedHeartbeat(project)).toMatchObject({ scheduler, intervalSec: 360 });
    expect(await holds()).toBe(true);
    expect(spawnSync('grep', ['-r', 'sk-secret', root]).status).toBe(1);

    expect(outcomes({ steps: await removeJob('heartbeat', project, host) })).toEqual(['removed']);
    expect([installedHeartbeat(project), await holds()]).toEqual([undefined, false]);
    expect(await removeJob('heartbeat', project, host)).toEqual([]);
  });

  test('removes a job whose record was lost', async () => {
    const { project, host, env } = scratchMachine(platform);
    await installHeartbeat(project, host, { ...TEN_MINUTES, scheduler });
    fs.writeFileSync(join(project, '.aweek/heartbeat/job.json'), '{"half');
    await removeJob('heartbeat', project, host);
    expect(await schedulers[scheduler].holds(jobFor('heartbeat', project, env), env)).toBe(false);
  });
});

describe('launchd', () => {
  const readPlist = (file: string) => {
    const script = 'import json, plistlib, sys; print(json.dumps(plistlib.load(open(sys.argv[1], "rb"))))';
    return JSON.parse(execFileSync('python3', ['-c', script, file], { encoding: 'utf8' }));
  };

  test('plists parse with plistlib, and a wake kickstarts the loaded one', async () => {
    const { home, project, host, env, tools } = scratchMachine('darwin');
    await installHeartbeat(project, host, { intervalSec: 1200 });
    await installLoginService(project, host, {});
    const [beat, serve] = [jobFor('heartbeat', project, env), jobFor('serve', project, env)];
    expect(beat.label).toMatch(/^io\.aweek\.heartbeat\.[0-9a-f]{12}$/);
    expect(readPlist(join(home, `Library/LaunchAgents/${beat.label}.plist`))).toEqual({
      Label: beat.label,
      ProgramArguments: ['/bin/sh', beat.launcher],
      RunAtLoad: true,
      StartCalendarInterval: [{ Minute: 0 }, { Minute: 20 }, { Minute: 40 }],
      AbandonProcessGroup: true,
      ThrottleInterval: 1,
    });
    expect(readPlist(join(home, `Library/LaunchAgents/${serve.label}.plist`))).toMatchObject({ KeepAlive: true });

    await installHeartbeat(project, host, { intervalSec: 43_200 });
    expect(tools.read(`loaded-${beat.label}`)).toMatch(/<key>Hour<\/key>\s+<integer>12</);
    expect(await kickHeartbeat(project, env)).toBe(true);
    expect(tools.calls().at(-1)).toBe(`launchctl kickstart gui/${process.getuid?.()}/${beat.label}`);
  });

  test('without a desktop login it says so and leaves no agent behind', async () => {
    const { home, project, host, tools } = scratchMachine('darwin');
    tools.write('no-desktop');
    const refused = installHeartbeat(project, host, TEN_MINUTES);
    await expect(refused).rejects.toMatchObject({ code: 'ESCHEDULER', hint: expect.stringContaining('desktop login') });
    expect(fs.readdirSync(join(home, 'Library/LaunchAgents'))).toEqual([]);
    expect(installedHeartbeat(project)).toBeUndefined();
  });

  test('warns of a folder that privacy rules cover, and of no other', async () => {
    const { addProject, host } = scratchMachine('darwin');
    const warningsIn = async (name) => (await installHeartbeat(addProject(name), host, TEN_MINUTES)).warnings;
    expect(await warningsIn('Documents/site')).toMatchObject([{ message: expect.stringContaining('privacy') }]);
    expect(await warningsIn('Documents-old/site')).toEqual([]);
  });
});

describe('systemd', () => {
  test.each([600, 7200, 86_400])('units for %i s pass systemd-analyze verify', async (intervalSec) => {
    const { root, home, project, host, env } = scratchMachine();
    await installHeartbeat(project, host, { intervalSec, scheduler: 'systemd' });
    expect((await installLoginService(project, host, {})).scheduler).toBe('systemd');
    // systemd-analyze takes no awkward path for the unit files themselves.
    const folder = join(root, 'units');
    fs.cpSync(join(home, '.config/systemd/user'), folder, { recursive: true });
    const units = fs.readdirSync(folder).map((name) => join(folder, name));
    expect(units).toHaveLength(3);
    const verified = spawnSync('systemd-analyze', ['--user', 'verify', '--recursive-errors=no', ...units], {
      env: { PATH: '/usr/bin:/bin', HOME: root, XDG_RUNTIME_DIR: root, SYSTEMD_LOG_LEVEL: 'debug' },
      encoding: 'utf8',
    });
    expect(verified.status, verified.stderr.slice(-2000)).toBe(0);
    // The dump quotes the parsed arguments for a shell. `$$` becomes `$` only when the command starts.
    const parsed = [...verified.stdout.matchAll(/Command Line: \/bin\/sh (.*)/g)].map(([, word]) =>
      execFileSync('sh', ['-c', `printf %s ${word}`], { encoding: 'utf8' }).replaceAll('$$', '$'),
    );
    expect(parsed).toContain(jobFor('heartbeat', project, env).launcher);
  });

  test('is chosen where there is no cron, and neither gives a pointer to --watch', async () => {
    const { project, host, tools } = scratchMachine();
    fs.rmSync(join(tools.bin, 'crontab'));
    for (const tool of ['touch', 'rm']) fs.symlinkSync(`/bin/${tool}`, join(tools.bin, tool));
    host.env.PATH = tools.bin;
    const { scheduler, warnings } = await installHeartbeat(project, host, TEN_MINUTES);
    expect([scheduler, warnings[0]?.mend]).toEqual(['systemd', 'Run `loginctl enable-linger`.']);

    await removeJob('heartbeat', project, host);
    fs.rmSync(join(tools.bin, 'systemctl'));
    const refused = installHeartbeat(project, host, TEN_MINUTES);
    await expect(refused).rejects.toMatchObject({ hint: expect.stringContaining('aweek heartbeat --watch') });
  });
});

describe('cron', () => {
  const OWN_LINES = 'MAILTO=sam\n# caf\xe9\r\n0 3 * * * backup\n';

  test("projects installed at once keep each other's entries and the owner's bytes", async () => {
    const { addProject, host, tools } = scratchMachine();
    tools.write('table', OWN_LINES);
    const projects = ['a', 'ab', 'abc'].map(addProject);
    await Promise.all(projects.map((project) => installHeartbeat(project, host, TEN_MINUTES)));
    expect(tools.read('table').match(/^# aweek:project-heartbeat:.*\n\*\/10 \* \* \* \* /gm)).toHaveLength(3);
    await Promise.all(projects.map((project) => removeJob('heartbeat', project, host)));
    expect(tools.read('table')).toBe(OWN_LINES);
  });

  test('a table that cannot be read is never taken for an empty one', async () => {
    const { project, host, tools } = scratchMachine();
    tools.write('denied');
    await expect(installHeartbeat(project, host, TEN_MINUTES)).rejects.toThrow('not allowed');
    expect(tools.calls()).not.toContain('crontab -');
  });

  test('moving to systemd takes the entry out', async () => {
    const { project, host, tools } = scratchMachine();
    await installHeartbeat(project, host, TEN_MINUTES);
    await installHeartbeat(project, host, { ...TEN_MINUTES, scheduler: 'systemd' });
    expect([tools.read('table'), installedHeartbeat(project)?.scheduler]).toEqual(['', 'systemd']);
  });

  test("a copied project leaves the original's job alone, and a moved one clears its old job", async () => {
    const { home, project, host, tools } = scratchMachine();
    await installHeartbeat(project, host, TEN_MINUTES);
    const [copy, moved] = [join(home, 'copy'), join(home, 'moved')];
    fs.cpSync(project, copy, { recursive: true });
    expect(installedHeartbeat(copy)).toBeUndefined();
    expect(await removeJob('heartbeat', copy, host)).toEqual([]);
    expect(installedHeartbeat(project)).toBeDefined();

    fs.renameSync(project, moved);
    expect(installedHeartbeat(moved)).toBeUndefined();
    await installHeartbeat(moved, host, TEN_MINUTES);
    expect(tools.read('table').match(/^# aweek.*/gm)).toEqual([expect.stringMatching(/\/moved$/)]);
  });

  test('the login service starts now and at boot, restarts on a new port, and stops when removed', async () => {
    const { project, addProject, host, tools, noted } = scratchMachine();
    const alive = (pid) => /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)]).stdout.toString());
    fs.writeFileSync(join(project, 'hold'), '');
    await installLoginService(project, host, { scheduler: 'cron' });
    expect(tools.read('table')).toMatch(/^# aweek:project-serve:.*\n@reboot /);
    await noted('starts', 1);
    await installLoginService(project, host, { port: 4100 });
    const [first, second] = await noted('starts', 2);
    expect(second.args).toEqual(['serve', '--project-dir', project, '--no-open', '--port', '4100']);
    expect([alive(first.pid), alive(second.pid)]).toEqual([false, true]);

    // After a reboot, another project's pid file may name this server.
    const other = addProject('other');
    const pidFile = pidFileOf(jobFor('serve', other, host.env));
    await installLoginService(other, host, { scheduler: 'cron' });
    await vi.waitUntil(() => fs.existsSync(join(other, 'ends')), { timeout: 30_000 });
    fs.writeFileSync(pidFile, String(second.pid));
    await removeJob('serve', other, host);
    expect(alive(second.pid)).toBe(true);

    await removeJob('serve', project, host);
    expect([alive(second.pid), tools.read('table')]).toEqual([false, '']);
  });
});

test('native Windows is pointed to WSL, and paths that cannot work are refused', async () => {
  const { project, addProject, host, tools } = scratchMachine();
  const onWindows = installHeartbeat(project, { ...host, platform: 'win32' }, TEN_MINUTES);
  await expect(onWindows).rejects.toMatchObject({ hint: expect.stringContaining('WSL') });
  await expect(installHeartbeat(addProject('a\n* * * * * id'), host, TEN_MINUTES)).rejects.toThrow('line break');
  const homeless = { ...host, env: { ...host.env, HOME: addProject('DOMAIN\\sam') } };
  await expect(installHeartbeat(project, homeless, TEN_MINUTES)).rejects.toThrow('backslash');
  expect(tools.calls()).toEqual([]);
});

test("aweek 0.2's heartbeat is removed, but not another project's or our own", async () => {
  const { home, addProject, host, env, tools } = scratchMachine('darwin');
  const project = addProject('site');
  await installHeartbeat(project, host, TEN_MINUTES);
  const entry = (dir) =>
    Buffer.from(`# aweek:project-heartbeat:${dir}\n*/10 * * * * aweek heartbeat --all --project-dir ${dir}\n`).toString(
      'latin1',
    );
  tools.write('table', entry(project) + entry(`${project}2`));
  const agents = join(home, 'Library/LaunchAgents');
  for (const [hash, dir] of Object.entries({ old: project, other: `${project}2` })) {
    const plist = `<key>WorkingDirectory</key><string>${escapeXml(dir).replaceAll('"', '&quot;')}</string>`;
    fs.writeFileSync(join(agents, `io.aweek.heartbeat.${hash}.plist`), plist);
    tools.write(`loaded-io.aweek.heartbeat.${hash}`, plist);
  }

  expect(await removeLegacyHeartbeat(project, env)).toMatchObject([{ outcome: 'removed' }, { outcome: 'removed' }]);
  expect(tools.read('table')).toBe(entry(`${project}2`));
  expect(tools.read('loaded-io.aweek.heartbeat.old')).toBe('');
  expect(fs.readdirSync(agents)).toEqual([
    `${jobFor('heartbeat', project, env).label}.plist`,
    'io.aweek.heartbeat.other.plist',
  ]);
});
