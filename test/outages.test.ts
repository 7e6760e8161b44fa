// What is the account's trouble makes tasks wait, and what is one task's or one agent's stays its own.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Sandbox, sandbox } from './support/sandbox.ts';
import { LOGGED_OUT, report, steps, usageLimit } from './support/scripted-model.ts';

const works = steps(report('done', 'Done.'), 'Done.');

async function standings(box: Sandbox, ids: string[]) {
  return (await Promise.all(ids.map(box.task))).map(({ status, attempts }) => `${status} ${attempts}`);
}

async function planned(box: Sandbox, ...prompts: string[]) {
  await box.hire('writer');
  const ids: string[] = [];
  for (const [index, prompt] of prompts.entries())
    ids.push(await box.plan('writer', { prompt, runAt: box.inMinutes(index - 10) }));
  return ids;
}

test.each(['You have reached your specified API usage limits.', 'Dieses Konto ist gesperrt'])(
  'when every task is refused with "%s", all of them wait, and run once it has passed',
  async (message) => {
    const box = await sandbox({
      script: () => ({ status: 400, message: `${message} req_${box.model.requests.length}` }),
    });
    const ids = await planned(box, 'One', 'Two', 'Three');
    ids.push(await box.plan('writer', { prompt: 'Four', after: [ids[0]] }));
    await box.tick();
    await box.tick();
    expect(await standings(box, ids)).toEqual(Array(4).fill('pending 0'));
    expect((await box.aweek.tasks.show({ id: ids[2] })).why.reason).toContain(message);
    box.model.script = works;
    await box.tick();
    expect(await standings(box, ids)).toEqual(Array(4).fill('completed 0'));
  },
);

test('tasks that are refused for their own input fail, and hold nobody else for long', async () => {
  const box = await sandbox({
    script: (request) =>
      request.prompt.includes('Flagged') ? { status: 403, message: 'Input flagged' } : works(request),
  });
  const ids = await planned(box, 'Flagged one', 'Fine', 'Flagged two', 'Flagged three', 'Fine too');
  await box.tick();
  expect((await standings(box, ids)).slice(0, 2)).toEqual(['failed 0', 'completed 0']);
  await box.tick();
  expect(await standings(box, ids)).toEqual(['failed 0', 'completed 0', 'failed 0', 'failed 0', 'completed 0']);
  expect((await box.aweek.summary.team()).outages).toEqual([]);
});

test('a limit on one model holds only that model, and changing the model frees the agent', async () => {
  const limit = usageLimit(4 * 86_400);
  limit.headers['anthropic-ratelimit-unified-representative-claim'] = 'seven_day_opus';
  const box = await sandbox({
    host: 'claude',
    auth: 'token',
    script: (request) => (/opus/.test(request.model) ? limit : works(request)),
  });
  await box.hire('deep', { model: 'opus' });
  await box.hire('quick', { model: 'sonnet' });
  const ids = [await box.plan('deep')];
  await box.tick();
  ids.push(await box.plan('quick'));
  await box.tick();
  expect(await standings(box, ids)).toEqual(['pending 0', 'completed 0']);
  expect((await box.aweek.summary.team()).outages).toMatchObject([{ agents: ['deep'] }]);
  await box.aweek.manage.configure({ agent: 'deep', model: 'sonnet' });
  await box.tick();
  expect(await standings(box, ids)).toEqual(['completed 0', 'completed 0']);
});

test("an agent's own PATH is its own trouble", async () => {
  const box = await sandbox({ script: works, config: { maxConcurrentRuns: 1 } });
  for (const slug of ['broken', 'sound']) await box.hire(slug);
  box.write('.aweek/agents/broken/.env', 'PATH=/nonexistent');
  const ids = [await box.plan('broken'), await box.plan('sound')];
  await box.tick();
  expect(await standings(box, ids)).toEqual(['pending 0', 'completed 0']);
});

test('probes take turns, so an agent that always fails one cannot keep its colleagues waiting', async () => {
  const box = await sandbox({
    script: (request) => (request.system.includes('You are broken.') ? LOGGED_OUT : works(request)),
    config: { maxConcurrentRuns: 1 },
  });
  for (const slug of ['broken', 'sound']) await box.hire(slug);
  const ids = [await box.plan('broken'), await box.plan('sound')];
  await box.tick();
  await box.tick();
  expect(await standings(box, ids)).toEqual(['pending 0', 'completed 0']);
});

test.each([
  [
    'claude',
    '2.1.196 (Claude Code)',
    "error: unknown option '--forward-subagent-text'",
    /Install Claude Code 2\.1\.\d+ or later/,
  ],
  ['claude', '1.0.3 (Claude Code)', 'Something else', /1\.0\.3 is too old/],
  ['opencode', '1.2.4', '', /1\.2\.4 is too old.*npm install --global @opencode\/cli@2/],
  ['opencode', 'opencode v3.0.1', '', /3\.0\.1 is newer than this aweek knows/],
  ['opencode', 'Usage: something', '', /gives no version/],
])('with %s %s, tasks wait, and setup and doctor say what to install', async (runner, version, complaint, advice) => {
  const box = await sandbox({ setUp: false });
  const program = `#!/bin/sh\n[ "$1" = --version ] && exec echo '${version}'\necho "${complaint}" >&2\nexit 1\n`;
  writeFileSync(join(box.env.PATH.split(':')[0], runner), program, { mode: 0o755 });
  expect(JSON.stringify((await box.aweek.setup.init({ runner })).warnings)).toMatch(advice);
  const ids = await planned(box, 'One');
  await box.tick();
  expect(await standings(box, ids)).toEqual(['pending 0']);
  expect((await box.aweek.tasks.show({ id: ids[0] })).why.reason).toMatch(advice);
  const { checks } = await box.aweek.doctor.check();
  expect(checks.find(({ name }) => name === runner)).toMatchObject({
    status: 'fail',
    mend: expect.stringMatching(advice),
  });
});

test('a model that OpenCode could never run is refused, and one left by a change of runner holds its agent', async () => {
  const box = await sandbox();
  const ids = await planned(box, 'One');
  await box.aweek.manage.configure({ agent: 'writer', model: 'sonnet' });
  await box.aweek.config.edit({ key: 'runner', value: 'opencode', confirmed: true });
  for (const command of [
    'agent writer --model qwen3',
    'config model qwen3 --yes',
    'hire x --description x --prompt x --model qwen3',
  ])
    expect(await box.cli(command.split(' '))).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('"provider/model"'),
    });
  await box.tick();
  expect(await box.task(ids[0])).toMatchObject({ status: 'pending', runs: [] });
  expect((await box.aweek.tasks.show({ id: ids[0] })).why.mend).toBe('aweek agent writer --model default');
});

test('hire and doctor say that a researcher on OpenCode cannot search, until one setting is changed', async () => {
  const box = await sandbox();
  const { stdout } = await box.cli(['hire', '--template', 'researcher', '--runner', 'opencode', '--yes']);
  expect(stdout).toContain('aweek config webSearch true');
  const warned = async () => (await box.aweek.doctor.check()).checks.some(({ name }) => name === 'web search');
  expect(await warned()).toBe(true);
  await box.aweek.config.edit({ key: 'webSearch', value: 'true', confirmed: true });
  expect(await warned()).toBe(false);
});
