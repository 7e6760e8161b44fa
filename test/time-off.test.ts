import { existsSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { refused, type } from './cli/typing.ts';
import { makeRepository } from './support/repository.ts';
import { type SandboxOptions, sandbox } from './support/sandbox.ts';
import { report, reportsDone, steps, writeFile } from './support/scripted-model.ts';

/** It is Monday 2026-06-01, 12:00 in Berlin. */
async function team(options: SandboxOptions = {}) {
  const box = await sandbox({ script: reportsDone, now: '2026-06-01T12:00+02:00', ...options });
  await box.hire('writer');
  return {
    ...box,
    /** `06-02T09:00` */
    async tickAt(...times: string[]) {
      for (const time of times) {
        box.moveClock(`2026-${time}+02:00`);
        await box.tick();
      }
    },
    statuses: (...ids: string[]) => Promise.all(ids.map(async (id) => (await box.task(id)).status)),
    runs: async () => (await box.aweek.runs.list({})).runs.map(({ title }) => title).sort(),
  };
}

test('away holds all scheduled work, ends by itself with no flood, and sends one summary', async () => {
  const box = await team({ config: { digestTime: '07:00', planningTime: 'fri 16:00' } });
  await box.aweek.plan.writeStrategy({ agent: 'writer', text: '## Long-term goals\n\n- Write.\n' });
  await box.aweek.routines.add({ agent: 'writer', title: 'Hourly', prompt: 'Look.', cron: '0 * * * *' });
  const stale = await box.plan('writer', { title: 'Tuesday', runAt: '2026-06-02T10:00' });
  await box.plan('writer', { title: 'Needed', runAt: '2026-06-03T10:00', ifMissed: 'run' });
  expect(await type(box, 'away --until "next mon 9am"')).toContain('until Mon 2026-06-08 09:00');
  const away = /You are away until Mon 2026-06-08 09:00[\s\S]*aweek away --end/;
  const untilTuesday = await type(box, `why ${stale}`);
  expect(untilTuesday).toMatch(away);
  expect(untilTuesday).not.toContain('It will run');
  expect(await type(box, 'calendar --list')).toMatch(away);
  await box.tickAt('06-02T10:01', '06-04T08:00', '06-05T16:30', '06-08T08:30');
  expect([box.model.requests, await box.notifications()]).toEqual([[], []]);
  expect(await type(box, 'summary')).toMatch(
    /paused[\s\S]*You are away until Mon 2026-06-08 09:00[\s\S]*aweek away --end/,
  );
  expect((await box.task(stale)).reason).toContain('you were away');
  await type(box, 'run writer Urgent');

  await box.tickAt('06-08T09:10', '06-08T09:20');
  expect((await box.runs()).filter((title) => !title.startsWith('Plan'))).toEqual(['Hourly', 'Needed', 'Urgent']);
  const told = (await box.notifications()).filter(({ kind }) => /missed|digest|review/.test(kind));
  expect(told).toMatchObject([
    { title: 'Welcome back', body: expect.stringMatching(new RegExp(`1 routine[\\s\\S]*Tuesday. \\(${stale}\\)`)) },
  ]);
});

test('coming back early lets held work run, and a clock that was ahead does not end the time away', async () => {
  const box = await team();
  expect(await refused(box, 'away --until "2026-05-01 09:00"')).toContain('has passed');
  await box.aweek.manage.away({ until: '2026-06-20T09:00' });
  await box.tickAt('06-01T12:01', '09-01T12:00', '06-01T12:20');
  const id = await box.plan('writer');
  await box.tick();
  expect([await box.statuses(id), await type(box, ['why', id])]).toEqual([
    ['pending'],
    expect.stringContaining('You are away'),
  ]);
  expect(await type(box, 'away --end')).toContain('Welcome back');
  await box.tick();
  expect([await box.statuses(id), await type(box, 'away')]).toEqual([
    ['completed'],
    expect.stringContaining('not away'),
  ]);
});

test('a pause can end by itself, and cover the whole team without ending one that has its own reason', async () => {
  const box = await team();
  await box.hire('editor');
  const ids = [await box.plan('writer'), await box.plan('editor')];
  expect(await refused(box, 'pause')).toContain('--all');
  await type(box, 'pause editor');
  expect(await type(box, 'pause --all --until 3pm')).toContain('Paused writer until Mon 2026-06-01 15:00');
  await box.tickAt('06-01T14:59');
  expect([await box.statuses(...ids), await type(box, 'summary')]).toEqual([
    ['pending', 'pending'],
    expect.stringContaining('paused until Mon'),
  ]);
  await box.tickAt('06-01T15:01');
  expect([await box.statuses(...ids), (await box.aweek.summary.agent({ agent: 'writer' })).state]).toEqual([
    ['completed', 'pending'],
    'idle',
  ]);
  expect(await type(box, 'resume --all')).toBe('Resumed editor.\n');
  await box.tick();
  expect(await box.statuses(...ids)).toEqual(['completed', 'completed']);
});

test.for(['pause', 'resume'])(
  '%s with neither an agent nor --all is a mistake in the command line',
  async (command) => {
    const box = await sandbox();
    expect(await box.cli([command])).toMatchObject({ code: 2, stderr: expect.stringContaining('--all') });
  },
);

test('working hours hold runs, and that wait is no lateness even on a machine that slept through it', async () => {
  const box = await team();
  await box.hire('owl');
  await type(box, 'config workingHours "weekdays 9am-5pm" --yes');
  expect(await type(box, 'agent owl --hours "10pm to 6am"')).toMatch(/Hours +22:00-06:00/);
  const [day, night] = [await box.plan('writer'), await box.plan('owl')];
  const saturday = await box.plan('writer', { runAt: '2026-06-06T08:00' });
  await box.tick();
  expect(await box.statuses(day, night)).toEqual(['completed', 'pending']);
  expect(await type(box, ['why', night])).toContain('starts again Mon 2026-06-01 22:00');
  await box.tickAt('06-01T22:00');
  expect(await box.statuses(night)).toEqual(['completed']);

  box.moveClock('2026-06-06T12:00+02:00');
  const untimed = await box.plan('writer', { runAt: undefined });
  await box.tickAt('06-08T09:05', '06-08T09:15');
  expect(await box.statuses(saturday, untimed)).toEqual(['completed', 'completed']);
});

test('quiet hours hold notifications until morning', async () => {
  const box = await team({
    script: steps(report('failed', 'Stuck.'), 'Stuck.'),
    config: { notifyCommand: 'cat >> told' },
  });
  await type(box, 'config quietHours 22-7 --yes');
  await box.plan('writer', { runAt: '2026-06-01T23:00' });
  await box.tickAt('06-01T23:01', '06-02T06:58');
  expect([existsSync(box.path('told')), (await box.notifications()).length]).toEqual([false, 1]);
  await box.tickAt('06-02T07:01');
  expect(box.read('told')).toContain('Stuck.');
});

test("on request an agent holds off while the owner edits, but not for its own edits or a build's", async () => {
  const box = await sandbox({ script: steps(writeFile('made.md', 'Hi'), report('done', 'Made.'), 'Done.') });
  makeRepository(box, { 'README.md': 'Hello\n', '.gitignore': 'out\n.claude\n' });
  await box.hire('writer');
  expect(await type(box, 'agent writer --hold-off 30m')).toContain('for 30 min');
  const [first, isolated] = [await box.plan('writer'), await box.plan('writer', { isolation: 'worktree' })];
  await box.tick();
  expect([(await box.task(first)).waitsFor, (await box.task(isolated)).status]).toEqual(['owner', 'completed']);

  await type(box, 'agent writer --hold-off 10');
  const earlier = new Date(Date.now() - 11 * 60_000);
  for (const path of ['README.md', '.gitignore']) utimesSync(box.path(path), earlier, earlier);
  box.write('.aweek/cache/checkout.json', JSON.stringify({ at: earlier }));
  box.write('out/bundle.js', 'built');
  box.model.script = steps(writeFile('other.md', 'Hi'), report('done', 'Made.'), 'Done.');
  const second = await box.plan('writer');
  await box.tick();
  expect([(await box.task(first)).status, (await box.task(second)).status]).toEqual(['completed', 'completed']);
});
