// The owner's share of a subscription, fallbacks during an outage, and a task's own model.
import { expect, test } from 'vitest';
import { refused, type } from './cli/typing.ts';
import { hostEnv } from './support/hosts.ts';
import { sandbox } from './support/sandbox.ts';
import { glob, LOGGED_OUT, quotaHeaders, reportsDone, type Script, startModel } from './support/scripted-model.ts';

test('reserveQuota stops the real Claude Code between steps, and the summary shows the windows and who is held', async () => {
  const script: Script = ({ step }) => ({ calls: [glob(`*.${step}`)], headers: quotaHeaders(0.5 + step / 10, 0.2) });
  const box = await sandbox({ host: 'claude', auth: 'token', script, config: { reserveQuota: 30 } });
  await box.hire('writer');
  const id = await box.plan('writer');
  await box.tick();
  expect([box.model.requests.length, await box.task(id)]).toEqual([
    3,
    expect.objectContaining({ status: 'pending', attempts: 0, waitsFor: 'quota' }),
  ]);
  expect(await type(box, 'summary')).toMatch(
    /writer +held[\s\S]*Subscription: 5 hours 70% [\s\S]*7 days 20%[\s\S]*reserved for you/,
  );
  expect((await box.aweek.inbox.list()).items).toEqual([]);

  box.model.script = reportsDone;
  await type(box, 'config reserveQuota 0 --yes');
  await box.tick();
  expect([(await box.task(id)).status, box.model.requests.at(-1).prompts.length]).toEqual(['completed', 2]);
});

test('during an outage a task runs on the first fallback that works, and on its own runner again afterwards', async () => {
  const box = await sandbox({ script: () => LOGGED_OUT });
  const other = await startModel(reportsDone);
  const { PATH } = hostEnv('opencode2', { home: box.home, modelUrl: other.url });
  box.env.PATH = `${box.env.PATH}:${PATH}`;
  try {
    await box.hire('writer');
    const id = await box.plan('writer');
    await box.tick();
    expect([(await box.task(id)).cause, other.requests]).toEqual(['outage', []]);

    expect(await refused(box, 'agent writer --fallback opencode:sonnet --yes')).toContain('RUNNER:MODEL');
    const question = await refused(box, 'agent writer --fallback sonnet,opencode');
    expect(question.replace(/\s+/g, ' ')).toMatch(
      /Claude Code with sonnet, billed to .*; then on OpenCode, billed to the account that OpenCode uses/,
    );
    await type(box, 'agent writer --fallback sonnet,opencode --yes');
    await box.tick();
    const { task, runs } = await box.aweek.tasks.show({ id });
    expect([task.status, task.attempts, runs]).toMatchObject([
      'completed',
      0,
      [{ runner: 'opencode', fallback: { runner: 'opencode' } }],
    ]);
    expect(await type(box, ['why', id])).toMatch(/Fallback +OpenCode, billed to/);
    expect(await box.notifications()).toContainEqual(expect.objectContaining({ title: 'writer uses its fallback' }));

    box.model.script = reportsDone;
    const later = await box.plan('writer');
    await box.tick();
    expect((await box.aweek.tasks.show({ id: later })).runs.map(({ runner, fallback }) => [runner, fallback])).toEqual([
      ['claude', undefined],
    ]);
  } finally {
    await other.close();
  }
});

test("a task's own model is used, and one that its agent's runner cannot run holds only that task", async () => {
  const box = await sandbox({ script: reportsDone });
  await box.hire('writer', { model: 'claude-opus-4-5' });
  await box.plan('writer', { model: 'claude-haiku-4-5', priority: 'high' });
  await box.plan('writer');
  await box.tick();
  expect([...new Set(box.model.requests.map(({ model }) => model))]).toEqual(['claude-haiku-4-5', 'claude-opus-4-5']);

  const id = await box.plan('writer', { model: 'haiku' });
  await box.aweek.manage.configure({ agent: 'writer', runner: 'opencode', model: null });
  expect((await box.aweek.tasks.show({ id })).why.mend).toBe(`aweek plan edit ${id} --model none`);
});
