import { mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createAweek } from '../src/skills/registry.ts';
import { repositoryWithCoder } from './results/rig.ts';

test('aweek projects lists what waits and the spend, writes nothing, and loses one row to a bad project', async () => {
  const box = await repositoryWithCoder({ now: '2026-06-03T12:00+02:00' });
  await box.change('echo three > a.txt');
  // With the base moved on, a look at the change would have git try a merge.
  box.commit('b.txt', 'four\n');
  for (const name of ['damaged', 'drafts', 'moved', 'newer']) {
    const projectDir = join(box.root, name);
    mkdirSync(projectDir);
    const aweek = createAweek({ projectDir, env: box.env });
    await aweek.setup.init({ timeZone: 'UTC', runner: 'claude' });
    await aweek.hire.create({ name: 'writer', description: 'Writes', systemPrompt: 'You write.' });
  }
  await box.cli(['plan', 'add', 'writer', 'Write', '--project-dir', '../drafts']);
  await box.cli(['run', 'writer', 'Write', '--project-dir', '../drafts']);
  box.write('../damaged/.aweek/config.json', '{');
  box.write('../newer/.aweek/config.json', '{"formatVersion":99}');
  renameSync(join(box.root, 'moved'), join(box.root, 'elsewhere'));

  const before = box.snapshot('..');
  const { projects, spend } = JSON.parse((await box.cli(['projects', '--json'], { cwd: box.home })).stdout);
  const { code, stdout } = await box.cli(['projects'], { cwd: join(box.root, 'drafts') });
  expect(box.snapshot('..')).toEqual(before);

  expect(projects).toMatchObject([
    { state: 'damaged', reason: expect.stringContaining('config.json') },
    { state: 'ok', waiting: { draft: 1 } },
    { state: 'missing' },
    { state: 'newer' },
    { state: 'ok', dir: box.dir, agents: 1, waiting: { change: 1 }, spend: { tokens: 330 } },
  ]);
  const { input, output } = box.model.reported;
  expect(input + output).toBeGreaterThan(330);
  expect(spend).toMatchObject({ tokens: input + output, partial: true });
  expect(code).toBe(0);
  for (const part of [
    'drafts  this project',
    '1 change',
    `aweek inbox --project-dir ${box.dir}`,
    `at least ${spend.tokens} tokens`,
  ])
    expect(stdout).toContain(part);
});
