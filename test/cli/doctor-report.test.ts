import { renameSync } from 'node:fs';
import { hostname, userInfo } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scheduledSandbox } from '../service/scheduled-sandbox.ts';
import { sandbox } from '../support/sandbox.ts';
import { report, steps } from '../support/scripted-model.ts';

/** Everything private in these projects holds this word, in one letter case or another. */
const PRIVATE = /zebra/i;

test('the report says what is wrong with a project, and nothing that is private', async () => {
  const box = await sandbox({
    folderName: 'zebra-shop',
    script: steps(report('failed', 'The zebra ledger is gone.'), 'Sorry.'),
    config: {
      maxRunSec: 900,
      model: 'zebra-gateway/claude-sonnet-4-5',
      baseBranch: 'zebra',
      worktreeSetup: 'make zebra',
      allowedHosts: ['zebra.example'],
      slackChannel: 'C0ZEBRA',
      slackResults: ['zebra-gone'],
      slackChatAccess: 'read',
    },
  });
  Object.assign(box.env, { USER: 'zebra', LOGNAME: 'zebra', HOSTNAME: 'zebra-laptop' });
  await box.hire('zebra-writer', { access: 'edit' });
  await box.hire('zebra-scout', { model: 'zebra-7b' });
  box.write('.aweek/agents/zebra-writer/.env', 'SHOP_TOKEN=zebra-1234567890\n');
  await box.plan('zebra-writer', { title: 'Sell the zebra', prompt: 'Find the zebra a buyer.' });
  await box.tick();
  await box.aweek.manage.pause({ agent: 'zebra-writer', reason: 'The zebra is ill' });
  box.write('.aweek/agents/zebra-scout/routines.json', '{ zebra');
  box.write('.aweek/heartbeat/faults.log', 'ENOSPC: could not save "Sell the zebra"\n');
  const before = box.snapshot();

  const doctor = await box.cli(['doctor']);
  expect(doctor).toMatchObject({ code: 1, stdout: expect.stringMatching(PRIVATE) });
  const text = await box.cli(['doctor', '--report']);
  const json = await box.cli(['doctor', '--report', '--json']);
  for (const { code, stdout, stderr } of [text, json]) {
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    expect(stdout).not.toMatch(PRIVATE);
    for (const hidden of [box.root, box.model.url, 'scripted-key']) expect(stdout).not.toContain(hidden);
    // A user or a machine may be called by a word that every report has, such as "node".
    const words = stdout.split(/[^\w.-]+/).filter((word) => !/^(aweek|node|linux|claude|runner)$/.test(word));
    for (const name of [hostname(), userInfo().username]) expect(words).not.toContain(name);
  }
  expect(text.stdout.split('\n')).toEqual(
    expect.arrayContaining([
      `- node: ${process.versions.node}`,
      '- claude: 0.0.0',
      '- fail: data (routines.json, not valid JSON)',
      '- warn: faults (ENOSPC)',
      '- warn: heartbeat (None is installed)',
      '- claude, claude-sonnet-4-5 model, edit access, paused, waits for resume: 1',
      '- failed: 1',
      '- claude, failed, reported: 1',
    ]),
  );
  expect(JSON.parse(json.stdout).settings).toEqual({
    timeZone: 'Europe/Berlin',
    runner: 'claude',
    model: 'claude-sonnet-4-5',
    maxRunSec: '900',
    planningTime: 'off',
    digestTime: 'off',
    desktopNotifications: 'false',
    baseBranch: '(set)',
    worktreeSetup: '(set)',
    allowedHosts: '(set)',
    slackChannel: '(set)',
    slackResults: '(set)',
    slackChatAccess: 'read',
  });
  expect(box.snapshot()).toEqual(before);
});

test('it is made without a project, and with settings that cannot be read', async () => {
  const box = await sandbox({ folderName: 'zebra-shop', setUp: false });
  const absent = await box.cli(['doctor', '--report']);
  box.write('.aweek/config.json', '{ "timeZone": zebra');
  const damaged = await box.cli(['doctor', '--report']);
  expect(absent.stdout).toContain('- fail: project (no aweek project)');
  expect(absent.stdout).toContain('- settings: ENOT_SET_UP');
  expect(damaged.stdout).toContain('- fail: project (config.json, not valid JSON)');
  for (const { code, stdout, stderr } of [absent, damaged]) {
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    expect(stdout).toContain(`- node: ${process.versions.node}`);
    expect(stdout).not.toMatch(PRIVATE);
  }
});

test('it shows a moved project as it is, without repairing it', async () => {
  const box = await scheduledSandbox();
  await box.aweek.setup.installHeartbeat({ scheduler: 'cron', confirmed: true });
  await box.firstTick();
  const table = box.tools.read('table');
  const moved = join(box.root, 'zebra-shop');
  renameSync(box.dir, moved);
  const { stdout } = await box.cli(['doctor', '--report'], { cwd: moved });
  expect(stdout).toContain('- fail: heartbeat (moved or copied)');
  expect(stdout).not.toMatch(PRIVATE);
  expect(box.tools.read('table')).toBe(table);
});
