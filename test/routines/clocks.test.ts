// Whole ticks of the built CLI under a clock that is wrong, and under one that is right after a long sleep.
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { eventually, type SandboxOptions, sandbox } from '../support/sandbox.ts';
import { LOGGED_OUT, reportsDone } from '../support/scripted-model.ts';

const [TODAY, YEAR_ON, YEAR_BACK] = ['2027-03-02', '2028-03-07', '2026-03-03'];

async function ticking(options: SandboxOptions = {}) {
  const box = await sandbox({ now: `${TODAY}T08:30Z`, timeZone: 'UTC', script: reportsDone, ...options });
  await box.hire('scout');
  return {
    ...box,
    async tickAt(day: string, time: string) {
      box.moveClock(`${day}T${time}Z`);
      await box.tick();
    },
    hourly: (more = {}) =>
      box.aweek.routines.add({ agent: 'scout', title: 'Look', prompt: 'job-hourly', cron: '0 * * * *', ...more }),
    jobs: () => box.model.requests.filter(({ step }) => step === 0).map(({ prompt }) => /job-(\w+)/.exec(prompt)?.[1]),
    transcripts: () => readdirSync(box.path('.aweek/agents/scout/transcripts')).sort(),
    clockCheck: async () => (await box.aweek.doctor.check()).checks.find(({ name }) => name === 'clock')?.message,
    clockNotices: async () => (await box.notifications()).filter(({ title }) => title.startsWith('The clock')),
  };
}

test('after one tick a year ahead, the next recovers, says what happened, and nothing is deleted or lost', async () => {
  const box = await ticking();
  await box.hourly();
  const timed = await box.plan('scout', { runAt: `${TODAY}T10:00`, prompt: 'job-timed' });
  const after = await box.plan('scout', { runAt: `${TODAY}T10:00`, prompt: 'job-after', after: [timed] });
  const friday = await box.plan('scout', { runAt: '2027-03-05T09:00', prompt: 'job-friday', ifMissed: 'run' });
  await box.plan('scout', { runAt: '2027-03-01T06:00' });
  await box.tickAt(TODAY, '09:01');
  const [transcript] = box.transcripts();
  const [missed] = await box.notifications();

  await box.tickAt(YEAR_ON, '09:05');
  await box.tickAt(TODAY, '10:01');
  expect(box.jobs().sort()).toEqual(['after', 'hourly', 'hourly', 'hourly', 'timed']);
  expect([(await box.task(after)).status, await box.task(friday)]).toMatchObject([
    'completed',
    { status: 'pending', runs: [] },
  ]);
  expect(await box.task(friday)).not.toHaveProperty('notBefore');
  expect(box.transcripts()).toContain(transcript);
  const notifications = await box.notifications();
  expect(notifications).toContainEqual(missed);
  expect(notifications.filter(({ createdAt }) => !createdAt.startsWith(TODAY))).toEqual([]);
  expect(notifications.find(({ title }) => title === 'The clock was 371 days ahead')?.body).toMatch(
    /Tue 2028-03-07 09:05.*\n2 tasks that it skipped.*\n1 routine.*\n1 run/,
  );
  expect(await box.clockCheck()).toContain('371 days ahead');

  // The run under the wrong clock is today's: in the budget, the usage, the transcripts and the journal.
  const { runs } = await box.aweek.runs.list();
  expect(runs.map(({ startedAt }) => startedAt.slice(0, 10))).toEqual(Array(5).fill(TODAY));
  expect(box.transcripts()).toEqual(runs.map(({ id }) => `${id}.jsonl`).sort());
  const journal = box.read(`.aweek/agents/scout/memory/journal/${TODAY}.md`);
  expect(runs.filter(({ id }) => !journal.includes(id))).toEqual([]);
  const spent = box.model.requests.length * 110;
  expect((await box.aweek.summary.team()).agents[0].budget.used).toBe(spent);
  expect((await box.cli(['usage', '--json'])).stdout).toContain(`"tokens": ${spent}`);

  // Next year only the occurrence that ran early is left out.
  const { tasks } = await box.aweek.calendar.week({ week: '2028-W10' });
  expect(tasks.filter(({ status }) => status !== 'pending')).toMatchObject([{ status: 'completed' }]);
  expect(tasks).toHaveLength(7 * 24);
});

test('a clock ahead renews no budget, and leaves no outage, top-up or new routine in the future', async () => {
  const box = await ticking();
  await box.aweek.manage.configure({ agent: 'scout', weeklyTokenLimit: 220 });
  await box.hourly();
  await box.tickAt(TODAY, '09:01');
  await box.tickAt(YEAR_ON, '09:05');
  expect(box.jobs()).toEqual(['hourly']);

  await box.aweek.manage.topUp({ agent: 'scout', weeklyTokenLimit: 100_000, confirmed: true });
  await box.hourly({ prompt: 'job-new', cron: undefined, when: 'every day at 12 noon' });
  box.model.script = () => LOGGED_OUT;
  await box.tickAt(YEAR_ON, '09:20');
  box.model.script = reportsDone;
  box.model.requests.length = 0;
  await box.tickAt(TODAY, '09:30');
  await box.tickAt(TODAY, '12:01');
  expect(box.jobs()).toContain('new');
  expect((await box.aweek.summary.team()).outages).toEqual([]);
  expect(box.read('.aweek/agents/scout.json')).not.toContain('2028');
});

test('a run that is under way when the clock comes back is counted in this week once it ends', async () => {
  let answer = (): void => {};
  const allowed = new Promise<void>((resolve) => (answer = resolve));
  const box = await ticking({ script: (request) => allowed.then(() => reportsDone(request)) });
  box.moveClock(`${YEAR_ON}T09:05Z`);
  await box.aweek['delegate-task'].send({ to: 'scout', prompt: 'job-sent' });
  const wrong = box.start(['heartbeat', '--wait']);
  await eventually(() => box.model.requests.length > 0);
  box.moveClock(`${TODAY}T08:40Z`);
  await box.cli(['heartbeat']);
  wrong.child.kill();
  answer();
  await eventually(async () => (await box.aweek.runs.list()).runs[0].outcome);
  await box.tickAt(TODAY, '08:50');
  expect((await box.aweek.runs.list()).runs).toMatchObject([{ startedAt: expect.stringContaining(TODAY) }]);
  expect((await box.aweek.summary.team()).agents[0].budget.used).toBe(220);
});

test('a mark that an earlier release left in the future is named by the doctor, and corrected', async () => {
  const box = await ticking();
  await box.hourly();
  await box.tickAt(TODAY, '08:40');
  const file = '.aweek/agents/scout/routines.json';
  const [routine] = JSON.parse(box.read(file)).routines;
  box.write(
    file,
    JSON.stringify({ routines: [{ ...routine, mark: { at: `${YEAR_ON}T09:00:00Z` }, next: undefined }] }),
  );
  expect(await box.clockCheck()).toContain('2028-03-07');
  await box.tickAt(TODAY, '09:01');
  expect(box.jobs()).toEqual(['hourly']);
  expect(await box.clockNotices()).toHaveLength(1);
});

test('a machine that really slept for a year catches up, and prunes once its clock has held for a day', async () => {
  const box = await ticking();
  await box.plan('scout', { prompt: 'job-first' });
  await box.plan('scout', { runAt: '2027-03-05T09:00', prompt: 'job-friday', ifMissed: 'run' });
  await box.tickAt(TODAY, '08:31');
  await box.tickAt(YEAR_ON, '09:05');
  await box.tickAt(YEAR_ON, '09:16');
  expect([box.jobs(), box.transcripts().length]).toEqual([['first', 'friday'], 2]);
  await box.tickAt('2028-03-08', '09:10');
  expect(box.transcripts()).toEqual([expect.stringContaining('run-20280307')]);
  expect([await box.clockNotices(), await box.clockCheck()]).toEqual([[], undefined]);
});

test('a clock far behind holds work, is then followed, and when put right repeats and deletes nothing', async () => {
  const box = await ticking({ config: { retentionDays: 3 } });
  await box.hourly();
  await box.tickAt(TODAY, '09:01');
  await box.aweek['delegate-task'].send({ to: 'scout', prompt: 'job-sent' });
  await box.tickAt(YEAR_BACK, '09:05');
  expect(box.jobs()).toEqual(['hourly']);
  expect(await box.clockCheck()).toContain('gone back 364 days');
  await box.tickAt(YEAR_BACK, '09:20');
  await box.tickAt(YEAR_BACK, '10:01');
  await box.tickAt(TODAY, '09:40');
  expect(box.jobs()).toEqual(['hourly', 'sent', 'hourly']);
  await box.tickAt('2027-03-04', '09:01');
  expect(box.transcripts().map((name) => name.slice(4, 12))).toEqual(['20260303', '20260303', '20270302', '20270304']);
  expect((await box.clockNotices()).map(({ title }) => title)).toEqual([
    'The clock was 364 days behind',
    'The clock has gone back 364 days',
  ]);
});
