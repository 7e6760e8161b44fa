// The installs that are quick. Those that fetch aweek's build tools are in .ci/install.test.ts.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '../../src/process/installation.ts';
import { newcomer, runHook } from './newcomer.ts';

test('from `npm pack`, it is under 25 MiB, runs an approved task, and an upgrade refreshes the OpenCode skills', async () => {
  const user = await newcomer();
  const clone = join(user.home, 'clone');
  await user.sh(
    `git clone --quiet ${user.repository} ${clone} && ln -s ${packageRoot}/node_modules ${clone}/node_modules`,
  );
  await user.sh(`cd ${clone} && npm pack && npm install --global ./aweek-*.tgz`);
  fs.appendFileSync(join(clone, 'skills/hire/SKILL.md'), 'A newer step.\n');
  await user.sh(`cd ${clone} && npm pack --ignore-scripts --pack-destination ${user.home}`);
  fs.rmSync(clone, { recursive: true });
  expect(await user.installedMiB()).toBeLessThan(25);

  await user.planNotes();
  await user.sh('aweek heartbeat --wait');
  expect((await user.exec('calendar week')).tasks).toMatchObject([{ title: 'Notes', status: 'completed' }]);
  expect(fs.readFileSync(join(user.project, 'notes.md'), 'utf8')).toBe('Shipped.');

  const skill = () => fs.readFileSync(join(user.home, '.config/opencode/skills/aweek-hire/SKILL.md'), 'utf8');
  await user.sh('aweek setup');
  expect(skill()).not.toContain('A newer step.');
  await user.sh(`npm install --global ${user.home}/aweek-*.tgz && aweek summary`);
  expect(skill()).toContain('A newer step.');
});

test('the marketplace and the plugin pass `claude plugin validate --strict`', async () => {
  const { repository, sh } = await newcomer();
  for (const target of [repository, `${repository}/.claude-plugin/plugin.json`])
    expect(await sh(`claude plugin validate --strict ${target}`)).toContain('Validation passed');
});

test("the hook builds nothing inside aweek's own runs, or when this aweek is on PATH", async () => {
  const { repository, home, prefix, env } = await newcomer();
  const hookEnv = { ...env, CLAUDE_PLUGIN_ROOT: repository, CLAUDE_PLUGIN_DATA: join(home, 'data') };
  expect(runHook({ ...hookEnv, AWEEK_PROCESS_MARK: 'a run' })).toBe('');
  fs.mkdirSync(join(prefix, 'bin'), { recursive: true });
  fs.symlinkSync(join(packageRoot, 'dist/bin/aweek.js'), join(prefix, 'bin/aweek'));
  expect(runHook(hookEnv)).toBe('');
  expect(fs.existsSync(hookEnv.CLAUDE_PLUGIN_DATA)).toBe(false);
});

test('the plugin and the package have one version', () => {
  const versionIn = (file) => JSON.parse(fs.readFileSync(join(packageRoot, file), 'utf8')).version;
  expect(versionIn('.claude-plugin/plugin.json')).toBe(versionIn('package.json'));
});
