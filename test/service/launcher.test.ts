import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { installHeartbeat } from '../../src/service/install.ts';
import { jobFor } from '../../src/service/job.ts';
import { kickHeartbeat } from '../../src/service/kick.ts';
import { checkLauncher } from '../../src/service/launcher.ts';
import { installSkills } from '../../src/service/opencode-skills.ts';
import { refreshAfterUpgrade } from '../../src/service/upgrade.ts';
import { scratchMachine, writePackage } from './machine.ts';

const TEN_MINUTES = { intervalSec: 600 };

test("a wake runs the tick in the job's environment, also while another runs and after npx's cache has gone", async () => {
  const { project, home, host, env, noted } = scratchMachine();
  await installHeartbeat(project, host, TEN_MINUTES);
  fs.rmSync(host.packageRoot, { recursive: true });
  fs.writeFileSync(join(project, 'hold'), '');
  const caller = { ...env, HOME: '/elsewhere', AWEEK_PROCESS_MARK: 'a run', SLACK_BOT_TOKEN: 'xoxb' };
  expect([await kickHeartbeat(project, caller), await kickHeartbeat(project, caller)]).toEqual([true, true]);

  const [start] = await noted('starts', 2);
  expect(start.args).toEqual(['heartbeat', '--project-dir', project]);
  expect(start.env).toEqual({ HOME: home, PATH: `${env.PATH}:${dirname(process.execPath)}`, USER: expect.any(String) });
  fs.rmSync(join(project, 'hold'));
  await noted('ends', 2);
});

test('upgrades refresh the copy and the skills, keep the copy that a worker uses, and never go back', async () => {
  const { root, home, project, host, env, noted } = scratchMachine();
  await installHeartbeat(project, host, TEN_MINUTES);
  expect(installSkills(host.packageRoot, env).outcome).toBe('created');
  expect(installSkills(host.packageRoot, env).outcome).toBe('skipped');
  fs.writeFileSync(join(project, 'hold'), '');
  await kickHeartbeat(project, env);
  await noted('starts', 1);

  for (const version of ['1.2.0', '1.9.0', '1.10.0', '1.3.0']) {
    await refreshAfterUpgrade(env, writePackage(join(root, version), version));
  }
  const copies = fs.readdirSync(join(home, '.local/share/aweek/copies')).map((id) => id.split('_')[0]);
  expect(copies).toEqual(['1.0.0', '1.10.0', '1.9.0']);
  fs.rmSync(join(project, 'hold'));
  await noted('ends', 1);
  await kickHeartbeat(project, env);
  expect(await noted('ends', 2)).toEqual(['1.0.0', '1.10.0']);
  expect(fs.readFileSync(join(home, '.config/opencode/skills/aweek-hire/SKILL.md'), 'utf8')).toBe(
    '---\nname: aweek-hire\ndescription: v1.10.0\n---\nNext, /aweek-plan.\n',
  );
});

test('a key or proxy of the shell is named in a warning and left out, while an opt-out is kept', async () => {
  const { project, host } = scratchMachine('darwin');
  const shell = { ANTHROPIC_API_KEY: 'sk-1', https_proxy: 'http://sam:pw@proxy', OPENCODE_DISABLE_AUTOUPDATE: '1' };
  const { warnings } = await installHeartbeat(project, { ...host, env: { ...host.env, ...shell } }, TEN_MINUTES);
  expect(warnings).toMatchObject([{ message: expect.stringContaining('ANTHROPIC_API_KEY, https_proxy') }]);
  const launcher = fs.readFileSync(jobFor('heartbeat', project, host.env).launcher, 'utf8');
  expect(launcher).toContain('OPENCODE_DISABLE_AUTOUPDATE=1');
  expect(launcher).not.toMatch(/sk-1|sam:pw/);
});

test('an upgrade installs nothing that the owner never asked for', async () => {
  const { home, host, env } = scratchMachine();
  await refreshAfterUpgrade(env, host.packageRoot);
  expect(fs.readdirSync(home)).toHaveLength(1);
});

test("when its Node is gone it passes over one that is too old, and takes nvm's new one", async () => {
  const { home, project, host, env, tools, noted } = scratchMachine();
  await installHeartbeat(project, { ...host, node: join(home, '.nvm/versions/node/v20.19.0/bin/node') }, TEN_MINUTES);
  const old = `Object.defineProperty(process.versions, 'node', { value: '20.18.3' });`;
  fs.writeFileSync(join(tools.bin, 'node'), `#!/bin/sh\nexec '${process.execPath}' -e "${old} $2"`, { mode: 0o755 });
  const newNode = join(home, '.nvm/versions/node/v22.1.0/bin/node');
  fs.mkdirSync(dirname(newNode), { recursive: true });
  fs.symlinkSync(process.execPath, newNode);

  expect(await kickHeartbeat(project, env)).toBe(true);
  const [start] = await noted('starts', 1);
  expect([start.node, start.env.PATH]).toEqual([newNode, `${env.PATH}:${dirname(newNode)}`]);
  await noted('ends', 1);
});

test('a job that cannot start says why on stderr, in its log, to a check, and once a day on the desktop', async () => {
  const { home, project, host, env, tools } = scratchMachine();
  await installHeartbeat(project, host, TEN_MINUTES);
  const { launcher, log } = jobFor('heartbeat', project, env);
  fs.rmSync(join(home, '.local/share/aweek/copies'), { recursive: true });

  expect(await checkLauncher(launcher)).toEqual({ problem: expect.stringContaining('copy of aweek is gone') });
  expect(fs.existsSync(log)).toBe(false);
  expect(await kickHeartbeat(project, env)).toBe(false);
  const { status, stderr } = spawnSync('/bin/sh', [launcher], { env: {}, encoding: 'utf8' });
  expect([status, stderr]).toEqual([1, expect.stringContaining(`for ${project}: its copy`)]);
  expect(fs.readFileSync(log, 'utf8').match(/aweek service install/g)).toHaveLength(2);
  expect(tools.calls().filter((call) => call.startsWith('osascript'))).toHaveLength(1);

  await installHeartbeat(project, host, TEN_MINUTES);
  expect(await checkLauncher(launcher)).toHaveProperty('path');
});

test('a log past its limit is cut to its last mebibyte and begun again', async () => {
  const { project, host, env, noted } = scratchMachine();
  await installHeartbeat(project, host, TEN_MINUTES);
  const logs = [jobFor('heartbeat', project, env).log, jobFor('serve', project, env).log];
  for (const log of logs) fs.writeFileSync(log, 'x'.repeat(3 * 2 ** 20));
  await kickHeartbeat(project, env);
  await noted('ends', 1);
  for (const log of logs) expect([fs.statSync(log).size, fs.statSync(`${log}.1`).size]).toEqual([0, 2 ** 20]);
});
