import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { aweekTool, bash, steps } from '../support/scripted-model.ts';
import { clockedSandbox, MONDAY } from './clocked.ts';

const times = (tasks) => tasks.map(({ runAt }) => runAt.slice(5, 16));

test('a phrase is echoed, the heartbeat runs it once, and an idle tick or a summary loads no recurrence library', async () => {
  const box = await sandbox({ now: MONDAY });
  await box.hire('scout');
  const added = await box.cli([
    'routines',
    'add',
    'scout',
    'Look around',
    '--when',
    'every weekday at 9',
    '--gate',
    'true',
  ]);
  expect(added.stdout).toMatch(/Mon 2026-06-01 09:00\s+Tue 2026-06-02 09:00\s+Wed 2026-06-03 09:00/);
  expect(added.stdout).toMatch(/gate of routine-\w+\n {2}true\nGate and verify commands run outside/);
  await box.cli(['routines', 'add', 'scout', 'Sum up', '--cron', '0 17 * * 4,5']);

  const loadsLibrary = async (...args: string[]) => {
    const NODE_OPTIONS = `${box.env.NODE_OPTIONS} --require ${JSON.stringify(join(import.meta.dirname, 'tell-reads.cjs'))}`;
    const { code, stderr } = await box.cli(args, { env: { NODE_OPTIONS } });
    expect(code).toBe(0);
    return /croner|rrule-temporal/.test(stderr);
  };
  box.moveClock('2026-06-01T09:03+02:00');
  expect(await loadsLibrary('heartbeat', '--wait')).toBe(true);
  expect(await loadsLibrary('heartbeat', '--wait')).toBe(false);
  expect(await loadsLibrary('summary')).toBe(false);
  expect(box.model.requests).toHaveLength(1);
  expect((await box.aweek.summary.team()).agents[0]).toMatchObject({
    tasks: { completed: 1, pending: 2 },
    next: { title: 'Look around', runAt: '2026-06-02T07:00:00.000Z' },
  });

  expect((await box.cli(['routines', 'skip', 'sum up', '--on', 'thu'])).stdout).toContain('Thu 2026-06-04 17:00');
  expect((await box.cli(['routines', 'move', 'Sum up', 'sat', '10am'])).stdout).toContain('Sat 2026-06-06 10:00');
  await box.cli(['routines', 'pause', 'Look around']);
  expect((await box.cli(['routines'])).stdout).toMatch(/Look around .* paused[\s\S]*Sum up .* Sat 10:00/);
  expect(await box.cli(['routines', 'remove', 'Sum up'])).toMatchObject({ stderr: expect.stringContaining('--yes') });
});

test('any week shows its occurrences and nothing is written; a bad rule writes nothing either', async () => {
  const box = await clockedSandbox();
  await box.routine({ when: 'first monday of the month' });
  const before = box.snapshot();
  const [far] = await box.week('2040-W01');
  expect(far).toMatchObject({ source: 'routine', status: 'pending', draft: false, runAt: '2040-01-02T08:00:00.000Z' });
  expect((await box.aweek.tasks.show({ id: far.id })).why.reason).toContain('Mon 2040-01-02 09:00');
  await expect(box.routine({ cron: '0 0 30 2 *' })).rejects.toThrow('never fires');
  await expect(box.routine({ watch: true })).rejects.toThrow('describe a gate');
  expect(box.snapshot()).toEqual(before);
});

test('an edit and a removal reach the occurrences that wait, and leave those that ran', async () => {
  const box = await clockedSandbox();
  const id = await box.routine();
  await box.workAt('06-01T09:00');
  await box.aweek.manage.pause({ agent: 'scout' });
  await box.workAt('06-02T09:00');
  await box.aweek.routines.edit({ id, set: { prompt: 'Look closer.' } });
  await box.aweek.manage.resume({ agent: 'scout' });
  await box.workAt('06-02T09:10');
  expect(box.prompts()).toEqual([expect.stringContaining('Look around.'), expect.stringContaining('Look closer.')]);

  await box.aweek.manage.pause({ agent: 'scout' });
  await box.workAt('06-03T09:00');
  const { dropped } = await box.aweek.routines.edit({ id, set: { when: 'wed and fri at 8' } });
  expect(times(dropped)).toEqual(['06-03T07:00']);
  expect(times(await box.week())).toEqual(['06-01T07:00', '06-02T07:00', '06-05T06:00']);

  await box.workAt('06-05T08:00');
  await box.aweek.routines.remove({ id, confirmed: true });
  expect((await box.week()).map(({ status }) => status)).toEqual(['completed', 'completed']);
});

test('a skipped occurrence never runs, and a moved one runs once, beside the regular one of another week', async () => {
  const box = await clockedSandbox();
  const id = await box.routine({ cron: '0 9 * * 1-3' });
  await box.aweek.routines.skip({ id });
  const { task } = await box.aweek.routines.move({ id, at: '2026-06-02', to: '2026-06-08T08:59' });
  await box.aweek.tasks.cancel({ id: (await box.week()).at(-1).id, confirmed: true });
  await expect(box.aweek.routines.skip({ id, at: '2026-06-04' })).rejects.toThrow('no occurrence');
  await box.workAt('06-01T09:00', '06-02T09:00', '06-03T09:00');
  expect(await box.outcomes()).toEqual(['cancelled', 'cancelled']);

  await box.workAt('06-08T09:05', '06-08T09:15');
  expect(await box.week()).toMatchObject([{ id: task.id, status: 'completed' }, { status: 'completed' }, {}, {}]);
  expect(box.model.requests).toHaveLength(2);
  await expect(box.aweek.routines.skip({ id: task.id })).rejects.toThrow('begun');
});

test('a paused routine yields nothing, holds a moved occurrence back, and resumes without its past', async () => {
  const box = await clockedSandbox();
  const id = await box.routine();
  await box.aweek.routines.move({ id, to: '2026-06-01T12:00' });
  await box.aweek.routines.pause({ id });
  await box.workAt('06-01T12:00', '06-02T09:30');
  await box.aweek.routines.resume({ id });
  await box.workAt('06-02T09:40', '06-03T09:00');
  expect(await box.outcomes()).toEqual(['cancelled', 'completed']);
});

test("a change of the project's zone does not run the day's occurrence again", async () => {
  const box = await clockedSandbox();
  await box.routine();
  await box.workAt('06-01T09:00');
  await box.aweek.config.edit({ key: 'timeZone', value: 'America/New_York', confirmed: true });
  await box.workAt('06-01T15:00', '06-02T09:00', '06-02T15:00');
  expect(times((await box.week()).filter(({ status }) => status !== 'pending'))).toEqual([
    '06-01T07:00',
    '06-02T13:00',
  ]);
});

test('a blocked occurrence stops no later one, and three failures running pause the routine with one alert', async () => {
  const report = (outcome: string) => steps(aweekTool('report', { outcome, summary: 'The door is shut.' }), 'Sorry.');
  const box = await clockedSandbox({ script: report('blocked') });
  const id = await box.routine({ every: '1h' });
  await box.workAt('06-01T09:00');
  const refuse = () => ({ status: 400, message: 'The request is malformed.' });
  for (const [hour, script] of [refuse, () => 'Done.', refuse, refuse, refuse, refuse].entries()) {
    box.model.script = script;
    await box.workAt(`06-01T1${hour}:00`);
  }
  expect(await box.outcomes()).toEqual(['reported', 'api-error', 'completed', 'api-error', 'api-error', 'api-error']);
  const last = (await box.week()).at(-1).id;
  expect(
    (await box.notifications()).filter(({ taskId, title }) => taskId === last || /paused/.test(title)),
  ).toMatchObject([{ title: 'The routine "Look" of scout is paused', mend: `aweek routines resume ${id}` }]);
  expect((await box.aweek.routines.list()).routines).toMatchObject([
    { paused: true, reason: expect.stringContaining('malformed'), nextRuns: [] },
  ]);

  // It is in the inbox until the owner resumes it, or says that it is to stay paused.
  const listed = async () => (await box.aweek.inbox.list()).items.filter(({ kind }) => kind === 'routine');
  expect(await listed()).toMatchObject([{ routineId: id, mend: `aweek routines resume ${id}` }]);
  await box.aweek.routines.pause({ id });
  expect(await listed()).toEqual([]);
});

test('a routine that lacks a permission pauses after three runs, and one command grants it and resumes', async () => {
  const blocked = aweekTool('report', { outcome: 'blocked', summary: 'I may not run it.' });
  const box = await clockedSandbox({ script: steps(bash('make links'), blocked, 'Sorry.') });
  const id = await box.routine({ every: '30m' });
  await box.workAt('06-01T08:30', '06-01T09:00', '06-01T09:30', '06-01T10:00', '06-01T10:30');
  expect(await box.outcomes()).toEqual(['permission', 'permission', 'permission']);
  expect((await box.notifications())[0]).toMatchObject({
    title: 'The routine "Look" of scout is paused',
    mend: `aweek agent scout --allow 'make links' && aweek routines resume ${id}`,
  });
});

test('a routine that asks the same question each time pauses, and its last question is still sent', async () => {
  const box = await clockedSandbox({ script: steps(aweekTool('ask_owner', { question: 'Which?' }), 'I wait.') });
  await box.routine({ every: '30m' });
  await box.workAt('06-01T08:30', '06-01T09:00', '06-01T09:30', '06-01T10:00');
  const kinds = (await box.notifications()).map(({ kind }) => kind);
  expect(kinds.sort()).toEqual(['failed', 'question', 'question', 'question']);
});

test('runs that propose the same task make one draft, until it is in another week', async () => {
  const box = await clockedSandbox();
  await box.routine({ every: '1h' });
  const proposals = [{}, { title: 'check the  links.' }, { runAt: '2026-06-03T09:00' }, { week: '2026-W24' }];
  for (const [hour, more] of proposals.entries()) {
    const proposal = { title: 'Check the links', prompt: `Check them, take ${hour}.`, ...more };
    box.model.script = steps(aweekTool('propose_task', proposal), 'Done.');
    await box.workAt(`06-01T1${hour}:00`);
  }
  const { tasks, draftWeeks } = await box.aweek.plan.show({ agent: 'scout' });
  expect([tasks.length, draftWeeks]).toEqual([1, ['2026-W23', '2026-W24']]);
  expect((await box.notifications()).filter(({ kind }) => kind === 'draft')).toHaveLength(2);
});

test('a rule that is edited by hand takes effect, and a bad one holds only its own agent', async () => {
  const box = await clockedSandbox();
  await box.hire('other');
  await box.routine();
  await box.routine({ agent: 'other' });
  const edit = (slug: string, cron: string) => {
    const file = `.aweek/agents/${slug}/routines.json`;
    box.write(file, `\uFEFF${box.read(file).replace('0 9 * * *', cron).replaceAll('\n', '\r\n')}`);
  };
  edit('scout', '61 * * * *');
  edit('other', '30 8 * * *');
  await box.workAt('06-01T08:30');
  const { tasks, issues } = await box.aweek.calendar.week();
  expect(tasks[0]).toMatchObject({ agent: 'other', status: 'completed' });
  expect(issues).toMatchObject([{ agent: 'scout', message: expect.stringMatching(/routines\.json.*minute: 61/) }]);
});

test('the iCalendar export keeps text as text, and an event keeps its id once it has run', async () => {
  const box = await clockedSandbox();
  await box.routine({
    cron: '0 9 * * 1',
    title: 'Prüfen, 見る; a\\b',
    prompt: 'One\r\nEND:VEVENT\u0007',
    verify: 'true',
  });
  await box.aweek.plan.adjust({
    agent: 'scout',
    changes: [{ op: 'add', task: { title: 'Tidy', prompt: '長'.repeat(99) } }],
  });
  const lines = async () => (await box.aweek.calendar.ics({ weeks: 2 })).ics.split('\r\n');
  const ids = (all: string[]) => all.filter((line) => line.startsWith('UID:'));
  const before = await lines();
  expect(before).toEqual(
    expect.arrayContaining([
      'SUMMARY:scout: Prüfen\\, 見る\\; a\\\\b',
      'DTSTART:20260608T070000Z',
      'DTSTART;VALUE=DATE:20260601',
      'DTEND;VALUE=DATE:20260608',
      'STATUS:TENTATIVE',
    ]),
  );
  expect(before.filter((line) => line === 'END:VEVENT')).toHaveLength(3);
  expect(before.filter((line) => Buffer.byteLength(line) > 75 || /\p{Cc}/u.test(line))).toEqual([]);

  await box.workAt('06-01T09:00');
  const after = await lines();
  expect(ids(after)).toEqual(ids(before));
  expect(after.filter((line) => line.endsWith('(verified)'))).toHaveLength(1);
});
