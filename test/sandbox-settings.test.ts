import { spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findRegistries } from '../src/skills/sandbox/registries.ts';
import { atTerminal, ENTER, offered, refused, type } from './cli/typing.ts';
import { missingForSandbox } from './sandbox/available.mjs';
import { type Sandbox, sandbox } from './support/sandbox.ts';
import { bash, report, steps } from './support/scripted-model.ts';

const settingsOf = async (box: Sandbox) => (await box.aweek.summary.agent({ agent: 'fixer' })).settings;
const configOf = (box: Sandbox) => JSON.parse(box.read('.aweek/config.json'));
const flat = (text: string) => text.replace(/\s+/g, ' ');

async function withFixer(options = {}) {
  const box = await sandbox(options);
  await box.hire('fixer');
  return box;
}

/** A project whose own .npmrc names a registry and a scope's, with npm on PATH. */
function useNpm(box: Sandbox) {
  box.write('package.json', '{}');
  box.write('.npmrc', 'registry=http://127.0.0.1:4873/\n@acme:registry=https://me:secret@npm.acme.test/all/\n');
  Object.assign(box.env, { PATH: `${box.env.PATH}:${dirname(process.execPath)}`, npm_config_update_notifier: 'false' });
  // It would beat the file.
  delete box.env.npm_config_registry;
}

function storeAsTyped(box: Sandbox, lists: object) {
  const file = '.aweek/agents/fixer.json';
  box.write(file, JSON.stringify({ ...JSON.parse(box.read(file)), ...lists }));
}

describe('patterns', () => {
  test("in Claude Code's form are saved in aweek's, and can be dropped as they were typed", async () => {
    const box = await withFixer();
    await type(box, `agent fixer --allow 'Bash(npm test:*)' --deny mcp__github__add_label --ask mcp__mail --yes`);
    expect(await settingsOf(box)).toMatchObject({ allow: ['npm test *'], deny: ['github_add_label'], ask: ['mail_*'] });
    await type(box, `agent fixer --drop 'Bash(npm test:*)' --drop mcp__mail --yes`);
    expect(Object.keys(await settingsOf(box))).not.toEqual(expect.arrayContaining(['allow']));
    expect(await refused(box, `agent fixer --allow 'Read(../notes/**)'`)).toContain('--read-path');
  });

  test('that an earlier version saved as typed now match, and doctor names one that cannot', async () => {
    const script = steps(bash('touch made'), bash('touch denied'), report('done', 'Done.'), 'Done.');
    const box = await withFixer({ script });
    storeAsTyped(box, { allow: ['Bash(touch:*)', 'WebFetch(domain:example.com)'], deny: ['Bash(touch denied)'] });
    const id = await box.plan('fixer');
    await box.tick();
    expect(box.read('made')).toBe('');
    expect((await box.aweek.tasks.show({ id })).runs[0].denials).toMatchObject([{ target: 'touch denied' }]);

    const { checks } = await box.aweek.doctor.check();
    expect(checks.filter(({ name }) => name === 'patterns')).toMatchObject([
      { mend: expect.stringContaining('--host') },
    ]);
    await type(box, `agent fixer --allow ls --yes`);
  });
});

test('hosts and folders are checked, and need a yes', async () => {
  const box = await withFixer();
  mkdirSync(join(box.root, 'library'));
  symlinkSync(join(box.root, 'library'), join(box.root, 'link'));
  for (const flags of ['--host example.com', '--read-path ../library', '--sandbox', '--ask x_y'])
    expect(await refused(box, `agent fixer ${flags}`)).toContain('--yes');
  expect(await refused(box, 'agent fixer --host localhost --yes')).toContain('needs a port');
  expect(await refused(box, 'agent fixer --read-path ../nowhere --yes')).toContain('no folder');
  expect(await refused(box, 'agent fixer --read-path ~ --yes')).toContain('home folder');

  await type(box, 'agent fixer --host https://Example.com/docs --read-path ../link --yes');
  expect(await settingsOf(box)).toMatchObject({ hosts: ['example.com'], readPaths: [join(box.root, 'library')] });
  await type(box, 'agent fixer --drop https://Example.com/docs --drop ../link --yes');
  expect(await settingsOf(box)).toEqual(expect.not.objectContaining({ hosts: expect.anything() }));
});

test("registries are asked of the project's own package managers", async () => {
  const box = await sandbox();
  expect(await findRegistries(box.dir, box.env)).toEqual([]);
  useNpm(box);
  expect((await findRegistries(box.dir, box.env)).map(({ host }) => host).sort()).toEqual([
    '127.0.0.1:4873',
    'npm.acme.test',
  ]);
});

test.runIf(spawnSync('/usr/bin/python3', ['-m', 'pip', '--version']).status === 0)(
  "pip's are its index and its extra ones",
  async () => {
    const box = await sandbox();
    box.write('requirements.txt', '');
    const env = {
      ...box.env,
      PIP_INDEX_URL: 'http://127.0.0.1:3141/simple',
      PIP_EXTRA_INDEX_URL: 'https://wheels.test/',
    };
    expect((await findRegistries(box.dir, env)).map(({ host }) => host)).toEqual(['127.0.0.1:3141', 'wheels.test']);
  },
);

test('where bubblewrap cannot start, setup leaves the sandbox off and doctor gives the fix', async () => {
  const box = await withFixer();
  const bin = join(box.root, 'bin');
  mkdirSync(bin);
  writeFileSync(join(bin, 'bwrap'), '#!/bin/sh\necho "bwrap: No permissions to create new namespace" >&2\nexit 1\n', {
    mode: 0o755,
  });
  box.env.PATH = `${bin}:${box.env.PATH}`;
  const { code, stdout } = await box.cli(['setup', '--sandbox', '--no-heartbeat']);
  expect([code, flat(stdout), configOf(box).sandbox]).toEqual([1, expect.stringContaining('cannot start'), undefined]);

  expect(flat((await box.cli(['config', 'sandbox', 'on', '--yes'])).stdout)).toContain('cannot start');
  expect((await box.aweek.doctor.check()).checks).toContainEqual(
    expect.objectContaining({ name: 'sandbox', status: 'fail', mend: expect.stringMatching(/\S/) }),
  );
});

test('neither `setup init` nor `setup --yes` turns the sandbox on, and a no is remembered', async () => {
  const box = await withFixer();
  expect(await box.aweek.setup.init()).toMatchObject({ offerSandbox: true });
  expect(offered(await type(box, 'setup --yes --no-heartbeat'))).toContain('aweek setup --sandbox');
  await type(box, 'setup --no-sandbox');
  expect(offered(await type(box, 'setup'))).not.toContain('aweek setup --sandbox');
  expect(configOf(box).sandbox).toBeUndefined();
});

describe.skipIf(missingForSandbox())('turning the sandbox on', () => {
  test('at a terminal lists the ways out first, and asks for each registry', async () => {
    const box = await withFixer();
    useNpm(box);
    box.write('.npmrc', 'registry=http://127.0.0.1:4873/\n');
    await type(box, `agent fixer --allow 'git push *' --allow 'github_*' --yes`);
    const terminal = atTerminal(box, 'setup --no-heartbeat');
    await terminal.on("fixer may run 'git push *' outside");
    await terminal.on('It is recommended', ENTER);
    await terminal.on('reach 127.0.0.1:4873, which npm', ENTER);
    const { code, screen } = await terminal.done;
    expect([code, screen.includes('github_')]).toEqual([0, false]);
    expect(configOf(box)).toMatchObject({ sandbox: true, sandboxHosts: ['127.0.0.1:4873'] });
    expect(flat(await type(box, 'agent fixer'))).toMatch(/Sandbox on: .*Hosts 127.0.0.1:4873/);
    expect((await box.aweek.doctor.check()).checks).toContainEqual(
      expect.objectContaining({ name: 'sandbox', status: 'ok', message: expect.stringContaining('git push') }),
    );
  });

  test('is a setting that an agent can override either way', async () => {
    const box = await withFixer();
    await type(box, `agent fixer --allow 'npm test *' --yes`);
    const isOn = async () => (await box.aweek.summary.agent({ agent: 'fixer' })).sandbox !== undefined;
    expect(await type(box, 'agent fixer --sandbox --yes')).toContain('outside the sandbox');
    expect(await isOn()).toBe(true);
    await type(box, 'agent fixer --no-sandbox --yes');
    expect(await type(box, 'config sandbox on --yes')).not.toContain('outside');
    expect(await isOn()).toBe(false);
    expect(await type(box, 'agent fixer --project-sandbox --yes')).toContain('outside the sandbox');
    expect(await isOn()).toBe(true);
  });
});
