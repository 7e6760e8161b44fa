import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { quotaHeaders, readFile } from '../support/scripted-model.ts';

/** A step of 1,000 tokens that never ends its turn. */
const loop = { calls: [readFile('.aweek/config.json')], usage: { input: 200, output: 800 } };

test('a dollar limit stops a run that is far from its token limit, and lifts on Monday', async () => {
  const box = await sandbox({ now: '2027-03-03T09:00+01:00', script: () => loop });
  await box.hire('writer');
  await box.aweek.manage.configure({ agent: 'writer', weeklyUsdLimit: 0.03 });
  const id = await box.plan('writer');
  await box.tick();
  const { task, runs } = await box.aweek.tasks.show({ id });
  expect(task).toMatchObject({ status: 'pending', cause: 'budget', reason: expect.stringContaining('of $0.03') });
  expect(runs[0].costUsd).toBeGreaterThanOrEqual(0.03);
  expect(box.model.requests.length).toBeOneOf([3, 4]);

  box.model.script = () => 'Done.';
  box.moveClock('2027-03-08T00:01+01:00');
  await box.tick();
  expect((await box.task(id)).status).toBe('completed');
});

test("a task's limit fails that task alone, beats its agent's, and starts afresh on a retry", async () => {
  const box = await sandbox({ script: ({ step }) => (step < 4 ? loop : 'Done.') });
  await box.hire('writer');
  await box.aweek.manage.configure({ agent: 'writer', taskTokenLimit: 1500 });
  const capped = await box.plan('writer');
  const roomy = await box.plan('writer', { tokenLimit: 9000 });
  await box.tick();
  expect(await box.task(capped)).toMatchObject({ status: 'failed', cause: 'task-limit' });
  expect((await box.task(roomy)).status).toBe('completed');

  box.model.script = ({ step }) => (step < 1 ? loop : 'Done.');
  await box.aweek.tasks.retry({ id: capped });
  await box.tick();
  expect((await box.task(capped)).status).toBe('completed');
});

test('the team limit holds across parallel runs, and a top-up does not lift it', async () => {
  const slugs = ['one', 'two', 'three'];
  const box = await sandbox({ config: { teamTokenLimit: 9000 } });
  box.model.script = async () => {
    await box.model.requested(({ system }) => system !== box.model.requests[0].system);
    return loop;
  };
  const ids = [];
  for (const slug of slugs) ids.push(await box.hire(slug).then(() => box.plan(slug)));
  await box.tick();
  const { used } = (await box.aweek.summary.team()).teamBudget;
  expect(used).toBeGreaterThanOrEqual(9000);
  expect(box.model.requests.length).toBeLessThanOrEqual(9 + 2);
  for (const id of ids) expect(await box.task(id)).toMatchObject({ status: 'pending', cause: 'budget', attempts: 0 });
  expect((await box.notifications()).filter(({ title }) => title === 'The team is out of budget')).toHaveLength(1);

  box.model.script = () => 'Done.';
  await box.aweek.manage.topUp({ agent: 'one', confirmed: true });
  expect((await box.aweek.calendar.week({ agent: 'one' })).tasks[0].waitsFor).toBe('team-budget');
  await box.aweek.config.edit({ key: 'teamTokenLimit', value: 20_000, confirmed: true });
  await box.tick();
  for (const id of ids) expect((await box.task(id)).status).toBe('completed');
});

test('reserveQuota holds all but critical work until the last full window resets, which is not lateness', async () => {
  const box = await sandbox({
    host: 'claude',
    auth: 'token',
    config: { reserveQuota: 30, staleTaskWindowMs: 3_600_000 },
    script: () => ({ text: 'Done.', headers: quotaHeaders(0.7, 0.75) }),
  });
  await box.hire('writer');
  await box.plan('writer', { runAt: box.inMinutes(-5) });
  const held = await box.plan('writer');
  const urgent = await box.plan('writer', { priority: 'critical' });
  const critical = await box.plan('writer', { priority: 'critical' });
  await box.tick();
  expect(box.model.requests).toHaveLength(2);
  for (const id of [urgent, critical]) expect((await box.task(id)).status).toBe('completed');
  const { decisions, nextAt } = await box.aweek.heartbeat.dryRun();
  expect(decisions.map(({ waitsFor }) => waitsFor)).toEqual(['quota', 'quota']);
  expect(Date.parse(nextAt)).toBeGreaterThan(Date.parse(box.inMinutes(23 * 60)));

  box.moveClock(box.inMinutes(25 * 60));
  const later = (await box.aweek.heartbeat.dryRun()).decisions;
  expect(later.map(({ action }) => action)).toEqual(['start', 'wait']);
  expect(later[1]).toMatchObject({ taskId: held, waitsFor: 'turn' });
});
