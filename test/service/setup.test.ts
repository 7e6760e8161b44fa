import { existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { identify } from '../../src/process/processes.ts';
import { installedHeartbeat } from '../../src/service/installed.ts';
import { eventually } from '../support/sandbox.ts';
import { bash, steps } from '../support/scripted-model.ts';
import { scheduledSandbox } from './scheduled-sandbox.ts';

const NOT_CONFIRMED = { code: 'ENOT_CONFIRMED' };

describe('setup init', () => {
  test('makes a private project once, installs nothing, and overwrites only with confirmation', async () => {
    const box = await scheduledSandbox({ setUp: false });
    const { init } = box.aweek.setup;
    await expect(init({ timeZone: 'Mars/Olympus' })).rejects.toThrow('not a time zone');
    expect(existsSync(box.path('.aweek'))).toBe(false);

    expect(await init({ timeZone: 'pacific/chatham' })).toMatchObject({
      timeZone: 'Pacific/Chatham',
      steps: [{ outcome: 'created' }],
      warnings: [{ message: expect.stringContaining("this system's is") }],
    });
    expect([statSync(box.path('.aweek')).mode & 0o777, box.tools.calls()]).toEqual([0o700, []]);
    const before = box.snapshot();
    expect(await init()).toMatchObject({ timeZone: 'Pacific/Chatham', steps: [{ outcome: 'skipped' }], warnings: [] });
    await expect(init({ timeZone: 'Asia/Seoul' })).rejects.toMatchObject(NOT_CONFIRMED);
    expect(box.snapshot()).toEqual(before);
    const overwritten = await init({ timeZone: 'Asia/Seoul', confirmed: true });
    expect(overwritten).toMatchObject({ timeZone: 'Asia/Seoul', steps: [{ outcome: 'updated' }] });
  });

  test.each([
    ['stand-in', {}, 'claude'],
    ['claude', {}, 'opencode'],
    ['claude', { CLAUDECODE: '1' }, 'claude'],
  ] as const)('on the PATH of %s with %j, the runner is %s, in the zone of the host', async (host, env, runner) => {
    const box = await scheduledSandbox({ host, setUp: false });
    const { stdout } = await box.cli(['exec', 'setup', 'init'], { env: { ...env, TZ: 'Asia/Kathmandu' } });
    expect(JSON.parse(stdout)).toMatchObject({
      runner,
      timeZone: expect.stringMatching(/^Asia\/Kath?mandu$/),
      warnings: [],
    });
  });

  test('an offer is made until it is taken or turned down', async () => {
    const box = await scheduledSandbox();
    expect((await box.aweek.setup.init()).ask).toEqual(['heartbeat', 'hire']);
    await box.aweek.setup.decline({ offer: 'heartbeat' });
    expect((await box.aweek.setup.init()).ask).toEqual(['hire']);
    await box.hire('writer');
    expect((await box.aweek.setup.init()).ask).toEqual([]);
  });
});

test('a new interval rotates the job and keeps its PATH, and a refused rotation says what stands', async () => {
  const box = await scheduledSandbox();
  await expect(box.aweek.setup.installHeartbeat({})).rejects.toMatchObject(NOT_CONFIRMED);
  expect(box.tools.calls()).toEqual([]);
  await box.aweek.setup.installHeartbeat({ confirmed: true });
  await box.firstTick();
  const installedPath = box.env.PATH;
  box.env.PATH = `${box.tools.bin}:/nowhere`;

  const edit = (value) => box.aweek.config.edit({ key: 'heartbeatIntervalSec', value, confirmed: true });
  expect((await edit(300)).heartbeat?.steps).toContainEqual({ name: 'crontab entry', outcome: 'updated' });
  expect(box.tools.read('table')).toMatch(/^#.*\n\*\/5 \* \* \* \* .*\n$/);
  expect(installedHeartbeat(box.dir)).toMatchObject({ intervalSec: 300, env: { PATH: installedPath } });

  box.tools.write('denied');
  await expect(edit(60)).rejects.toThrow('The setting is saved, but the heartbeat could not be replaced');
  expect(installedHeartbeat(box.dir)?.intervalSec).toBe(300);
});

describe('teardown', () => {
  async function midRun() {
    const box = await scheduledSandbox({ script: steps(bash('echo $$ > pid; sleep 600'), 'Done.') });
    await box.hire('writer', { access: 'shell' });
    box.giveKey('writer');
    await box.aweek.setup.installHeartbeat({ confirmed: true });
    const task = await box.plan('writer');
    const pid = await eventually(() => existsSync(box.path('pid')) && Number(box.read('pid')));
    return { box, task, pid };
  }

  test('of the heartbeat ends the live run, keeps its task to resume, and is not offered back', async () => {
    const { box, task, pid } = await midRun();
    await expect(box.aweek.setup.teardown({ remove: 'heartbeat' })).rejects.toMatchObject(NOT_CONFIRMED);
    expect(identify(pid)).toBeDefined();
    await box.aweek.setup.teardown({ remove: 'heartbeat', confirmed: true });
    expect([identify(pid), box.tools.read('table'), (await box.task(task)).status]).toEqual([undefined, '', 'pending']);
    expect((await box.aweek.setup.init()).ask).toEqual([]);
  });

  test.each([
    ['{}', 'ELEGACY_DATA'],
    ['{"formatVersion":99}', 'ENEWER_FORMAT'],
  ])("leaves another version's folder alone: %s", async (config, code) => {
    const box = await scheduledSandbox({ setUp: false });
    box.write('.aweek/config.json', config);
    await expect(box.aweek.setup.teardown({ remove: 'all', confirmed: true })).rejects.toMatchObject({ code });
    expect([box.read('.aweek/config.json'), box.tools.calls()]).toEqual([config, []]);
  });

  test('of the data ends the live run and keeps identities, and the job can still be removed afterwards', async () => {
    const { box, pid } = await midRun();
    box.write('.aweek/config.json', '{ damaged');
    const { warnings } = await box.aweek.setup.teardown({ remove: 'data', confirmed: true });
    expect(warnings).toMatchObject([
      { mend: expect.stringContaining('aweek teardown all') },
      { mend: expect.stringContaining('aweek teardown backups') },
    ]);
    expect([identify(pid), Object.keys(box.snapshot()).sort()]).toEqual([
      undefined,
      ['.claude/agents/writer.md', 'pid'],
    ]);
    expect(box.tools.read('table')).not.toBe('');

    await box.aweek.setup.teardown({ remove: 'all', confirmed: true });
    expect([box.tools.read('table'), existsSync(box.path('.aweek'))]).toEqual(['', false]);
    const again = await box.aweek.setup.teardown({ remove: 'all', confirmed: true });
    expect(again.steps.map((step) => step.outcome)).toEqual(['skipped', 'skipped', 'skipped']);
  });
});

describe('doctor', () => {
  const findings = async (box) => {
    const { checks } = await box.aweek.doctor.check();
    const found = checks.filter((check) => check.status !== 'ok' && !['time zone', 'scheduler'].includes(check.name));
    for (const check of found) expect(check.mend).toMatch(/\w/);
    return found.map((check) => `${check.status} ${check.name}: ${check.message}`);
  };

  test('sees a login as the job does, not as the shell does, and says who is billed', async () => {
    const box = await scheduledSandbox({ host: 'claude', config: { reserveQuota: 30 } });
    await box.hire('writer');
    expect(await findings(box)).toEqual([
      expect.stringMatching(/^warn heartbeat: None is installed/),
      expect.stringMatching(/^warn reserveQuota: reserveQuota has no effect \(for writer\)/),
    ]);

    await box.aweek.setup.installHeartbeat({ confirmed: true });
    await box.firstTick();
    expect(await findings(box)).toEqual([
      "fail claude login: Claude Code is logged out in the scheduled job's environment (for writer).",
    ]);

    box.write(
      '.aweek/agents/writer/.env',
      `ANTHROPIC_BASE_URL=${box.model.url}\nCLAUDE_CODE_OAUTH_TOKEN=scripted-token\n`,
    );
    expect(await findings(box)).toEqual([]);
    const report = await box.aweek.doctor.check();
    expect(report.healthy).toBe(true);
    expect(JSON.stringify(report)).toMatch(/billed to the Claude subscription/);
    expect([JSON.stringify(report).includes('scripted-token'), box.model.requests]).toEqual([false, []]);
  });

  test('reports a job that was switched off, a late tick, a lost CLI and each bad file, and changes nothing', async () => {
    const box = await scheduledSandbox();
    await box.aweek.setup.installHeartbeat({ confirmed: true });
    await box.firstTick();
    box.tools.write('table', box.tools.read('table').replace('*/10', '# */10'));
    for (const slug of ['editor', 'writer']) await box.hire(slug);
    rmSync(join(box.home, 'bin/stand-in/claude'));
    rmSync(box.path('.claude/agents/editor.md'));
    rmSync(box.path('.aweek/.gitignore'));
    box.write('.aweek/agents/writer/weekly-plans/2020-W01.json', '{');
    box.write('.aweek/agents/writer/.env', Buffer.from([0xff, 0xfe]));
    box.write('.aweek/channels/slack/config.json', '{');
    box.moveClock(box.inMinutes(180));

    const before = box.snapshot();
    expect(await findings(box)).toEqual([
      expect.stringMatching(/^fail heartbeat: .*missing or switched off/),
      expect.stringMatching(/^fail last tick: The heartbeat last ticked 3/),
      expect.stringMatching(/^fail claude: Claude Code is not on PATH in the scheduled job's/),
      expect.stringMatching(/^fail data: .*slack\/config\.json: is not valid JSON/),
      expect.stringMatching(/^fail data: The identity file of editor is missing/),
      expect.stringMatching(/^fail data: .*writer\/\.env: is not UTF-8/),
      expect.stringMatching(/^fail data: .*2020-W01\.json: is not valid JSON/),
      expect.stringMatching(/^warn permissions: .*from git/),
    ]);
    expect(box.snapshot()).toEqual(before);
  });

  test('reports a damaged config, and a folder that is no project, as findings', async () => {
    const box = await scheduledSandbox({ setUp: false });
    expect(await findings(box)).toEqual([expect.stringContaining('fail project: There is no aweek project')]);
    box.write('.aweek/config.json', '{');
    expect(await findings(box)).toContainEqual(
      expect.stringMatching(/^fail project: .*config\.json: is not valid JSON/),
    );
    expect(await findings(box)).toContainEqual(expect.stringMatching(/^warn permissions: Other users can open/));
  });
});
