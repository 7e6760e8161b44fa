import { existsSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { processesNaming } from './support/processes.ts';
import { eventually, sandbox } from './support/sandbox.ts';
import { bash, steps } from './support/scripted-model.ts';

const jobsOf = (box) => box.model.requests.map(({ prompt }) => /job-(\S+)/.exec(prompt)[1]);

test('the inbox runs first, then timed tasks by priority and age, then one untimed task a heartbeat', async () => {
  const box = await sandbox();
  await box.hire('writer');
  await box.plan('writer', { prompt: 'job-untimed-low', runAt: undefined, priority: 'low' });
  await box.plan('writer', { prompt: 'job-untimed', runAt: undefined });
  await box.plan('writer', { prompt: 'job-newer', runAt: box.inMinutes(-1) });
  await box.plan('writer', { prompt: 'job-older', runAt: box.inMinutes(-5) });
  await box.plan('writer', { prompt: 'job-urgent', priority: 'high' });
  await box.plan('writer', { prompt: 'job-later', runAt: box.inMinutes(60) });
  await box.aweek['delegate-task'].send({ to: 'writer', prompt: 'job-inbox', priority: 'low' });
  await box.tick();
  expect(jobsOf(box)).toEqual(['inbox', 'urgent', 'older', 'newer', 'untimed']);
  await box.tick();
  expect(jobsOf(box).slice(5)).toEqual(['untimed-low']);
  await eventually(() => processesNaming(box.dir).length === 0);
});

test('agents take turns at the slots', async () => {
  const box = await sandbox({ config: { maxConcurrentRuns: 1 } });
  for (const agent of ['ada', 'bo']) {
    await box.hire(agent);
    for (let n = 0; n < 2; n++) await box.plan(agent, { prompt: `job-${agent}` });
  }
  await box.tick();
  expect(jobsOf(box)).toEqual(['ada', 'bo', 'ada', 'bo']);
});

test('a pause and an edit made during a run survive its end', async () => {
  const box = await sandbox();
  await box.hire('writer');
  const [first, second] = [await box.plan('writer'), await box.plan('writer')];
  box.model.script = async () => {
    await box.aweek.manage.pause({ agent: 'writer' });
    await box.aweek.plan.adjust({
      agent: 'writer',
      changes: [
        { op: 'update', id: first, set: { title: 'Edited' } },
        { op: 'add', task: { title: 'Added', prompt: 'More.' } },
      ],
    });
    return 'Done.';
  };
  await box.tick();
  expect((await box.aweek.calendar.week()).tasks).toMatchObject([
    { id: first, title: 'Edited', status: 'completed' },
    { id: second, status: 'pending', reason: expect.stringContaining('paused'), mend: 'aweek resume writer' },
    { title: 'Added', status: 'pending' },
  ]);
  expect((await box.aweek.summary.team()).agents[0].paused).toBe(true);
});

test('a missing identity or a corrupt file holds its own agent with a reason, and is never overwritten', async () => {
  const box = await sandbox();
  for (const agent of ['corrupt', 'faceless', 'sound']) {
    await box.hire(agent);
    await box.plan(agent, { prompt: `job-${agent}` });
  }
  const { week } = await box.aweek.calendar.week();
  const weekFile = `.aweek/agents/corrupt/weekly-plans/${week}.json`;
  box.write(weekFile, '{"tasks": [');
  rmSync(box.path('.claude/agents/faceless.md'));
  await box.tick();
  await box.tick();
  expect(jobsOf(box)).toEqual(['sound']);
  expect(await box.aweek.summary.team()).toMatchObject({
    agents: [
      { slug: 'faceless', state: 'held', reason: expect.stringContaining('.claude/agents/faceless.md') },
      { slug: 'sound' },
    ],
    issues: [{ file: box.path(weekFile), message: expect.stringContaining('not valid JSON') }],
  });
  await expect(box.plan('corrupt')).rejects.toMatchObject({ code: 'EBAD_FILE' });
  expect(box.read(weekFile)).toBe('{"tasks": [');
  expect((await box.notifications()).map(({ agent }) => agent).sort()).toEqual(['corrupt', 'faceless']);

  await box.hire('faceless');
  await box.tick();
  expect(jobsOf(box)).toEqual(['sound', 'faceless']);
});

test('after a long sleep, late tasks are skipped with one digest, and reading first changes nothing', async () => {
  const box = await sandbox({ now: '2027-03-02T08:00:00Z' });
  await box.hire('writer');
  const late = await box.plan('writer', { runAt: '2027-03-03T09:00' });
  await box.plan('writer', { runAt: undefined });
  await box.plan('writer', { runAt: '2027-03-03T09:00', ifMissed: 'run', prompt: 'job-anyway' });
  box.moveClock('2027-03-08T08:00:00Z');
  const before = box.snapshot();
  const { decisions } = await box.aweek.heartbeat.dryRun();
  expect(decisions.map(({ action }) => action)).toEqual(['start', 'skip', 'skip']);
  expect((await box.aweek.tasks.show({ id: late })).why.reason).toMatch(
    /will skip it.*Wed 2027-03-03 09:00.*5 days late/,
  );
  await box.aweek.summary.team();
  expect(box.snapshot()).toEqual(before);

  await box.tick();
  expect(jobsOf(box)).toEqual(['anyway']);
  expect((await box.notifications()).filter(({ kind }) => kind === 'missed')).toMatchObject([
    { title: '2 tasks were missed' },
  ]);
  await box.aweek.tasks.retry({ id: late });
  await box.tick();
  expect((await box.task(late)).status).toBe('completed');
});

test('a budget pause lifts on Monday and a manual one does not; old transcripts go, and their records stay', async () => {
  const box = await sandbox({ now: '2027-03-07T22:30:00Z', config: { retentionDays: 1 } });
  await box.hire('spent', { weeklyTokenLimit: 100 });
  await box.hire('paused');
  await box.aweek.manage.pause({ agent: 'paused' });
  await box.plan('spent', { prompt: 'job-sunday' });
  await box.plan('spent', { prompt: 'job-monday' });
  await box.tick();
  expect(jobsOf(box)).toEqual(['sunday']);
  await expect(box.aweek.manage.resume({ agent: 'spent' })).rejects.toMatchObject({ code: 'EOUT_OF_BUDGET' });
  await box.aweek.manage.configure({ agent: 'spent', weeklyTokenLimit: 110 });

  box.moveClock('2027-03-07T23:00:00Z');
  expect((await box.aweek.summary.team()).agents.map(({ paused }) => paused)).toEqual([true, false]);
  const [run] = (await box.aweek.runs.list()).runs;
  const transcript = box.path(`.aweek/agents/spent/transcripts/${run.id}.jsonl`);
  expect(existsSync(transcript)).toBe(true);
  box.moveClock('2027-03-09T00:30:00Z');
  await box.tick();
  expect(existsSync(transcript)).toBe(false);
  expect((await box.aweek.runs.list()).runs).toContainEqual(run);
});

test("--watch starts new work and a timed task without waiting for a tick, in the watcher's own environment", async () => {
  const box = await sandbox({
    script: steps(bash('echo "$WHO/$SLACK_BOT_TOKEN" >> who'), 'Done.'),
    config: { heartbeatIntervalSec: 86_400 },
  });
  await box.hire('writer', { access: 'shell' });
  box.start(['heartbeat', '--watch'], { env: { WHO: 'watcher', SLACK_BOT_TOKEN: 'xoxb-never-in-a-run' } });
  await eventually(async () => (await box.aweek.summary.team()).heartbeat.lastTickAt);
  await box.cli(['exec', 'delegate-task', 'send', '{"to":"writer","prompt":"Now."}'], { env: { WHO: 'caller' } });
  const runAt = box.inMinutes(0.05);
  const id = await box.plan('writer', { runAt });
  await eventually(async () => (await box.task(id)).status === 'completed');
  expect(box.read('who')).toBe('watcher/\nwatcher/\n');
  expect((await box.aweek.tasks.show({ id })).runs[0].startedAt >= runAt).toBe(true);
  expect((await box.cli(['heartbeat', '--watch'])).stderr).toContain('Another `aweek heartbeat --watch`');
});
