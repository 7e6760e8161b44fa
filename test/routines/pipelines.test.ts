import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { advanceSchedule } from '../../src/heartbeat/schedule.ts';
import { Project } from '../../src/store/project.ts';
import { readForecast } from '../../src/store/records/forecast.ts';
import { aweekTool, steps } from '../support/scripted-model.ts';
import { clockedSandbox } from './clocked.ts';
import { addRoutine, newsroom } from './newsroom.ts';

/** Research, daily at 09:00 unless `first` says otherwise, then Write, then Edit. */
async function pipeline(first: object = {}) {
  const desk = newsroom();
  const box = await clockedSandbox({ script: desk.script });
  await box.hire('writer');
  const research = await addRoutine(box, 'scout', 'Research', { cron: '0 9 * * *', ...first });
  const write = await addRoutine(box, 'writer', 'Write', { after: [research] });
  const edit = await addRoutine(box, 'scout', 'Edit', { after: [write] });
  const shown = async (id: string) => (await box.aweek.routines.show({ id })).routine;
  /** Ends tasks by hand, which takes no run. */
  const complete = async (...ids: string[]) => {
    for (const id of ids) await box.aweek.tasks.setStatus({ id, status: 'completed' });
  };
  /** Stores what falls due, and starts nothing. */
  const settleAt = (local: string) => {
    box.setClock(local);
    new Project(box.dir).transact((tx) => advanceSchedule(tx, box.env, Date.now(), {}));
  };
  const stored = async (routineId: string) =>
    (await box.week()).filter((task) => task.routineId === routineId && Date.parse(task.runAt) <= Date.now());
  return { ...box, desk, research, write, edit, shown, complete, settleAt, stored };
}

describe('a round', () => {
  test('is foretold under the ids with which it runs, each stage once, and is priced for each agent', async () => {
    const box = await pipeline();
    const foretold = (await box.week()).slice(0, 3);
    expect(foretold.map(({ title }) => title)).toEqual(['Research', 'Write', 'Edit']);
    expect((await box.aweek.tasks.show({ id: foretold[1].id })).why.reason).toContain(
      'Its round begins Mon 2026-06-01 09:00',
    );
    expect((await box.shown(box.edit)).nextRuns).toEqual((await box.shown(box.research)).nextRuns);
    await box.workAt('06-01T09:00', '06-01T09:30');
    expect(box.desk.done).toEqual(['Research', 'Write', 'Edit']);
    expect((await box.week()).slice(0, 3)).toMatchObject(foretold.map(({ id }) => ({ id, status: 'completed' })));
    expect(readForecast(new Project(box.dir), 'writer', '2026-W23', Date.now())).toMatchObject({
      tasks: 6,
      samples: 1,
    });
  });

  test('runs once after a sleep, however late, and across the end of a week', async () => {
    const box = await pipeline({ ifMissed: 'run' });
    await box.workAt('06-08T07:00', '06-08T07:30');
    expect(box.desk.done).toEqual(['Research', 'Write', 'Edit']);
    expect((await box.task(`${box.edit}-20260607T0700`)).status).toBe('completed');
  });

  test('that was missed runs whole when it is retried', async () => {
    const box = await pipeline();
    await box.aweek.config.edit({ key: 'staleTaskWindowMs', value: 3_600_000, confirmed: true });
    await box.workAt('06-01T15:00');
    expect(await box.outcomes()).toEqual(['missed', 'dependency', 'dependency']);
    expect((await box.aweek.tasks.retry({ id: `${box.research}-20260601T0700` })).reopened).toMatchObject([
      { title: 'Write' },
      { title: 'Edit' },
    ]);
    await box.workAt('06-01T15:01');
    expect(box.desk.done).toEqual(['Research', 'Write', 'Edit']);
  });

  test('behind a closed gate is quiet throughout, and may cost nothing', async () => {
    const box = await pipeline({ gate: 'test -f news' });
    await box.workAt('06-01T09:00');
    expect(await box.outcomes()).toEqual(['gate-closed', 'gate-closed', 'gate-closed']);
    writeFileSync(box.path('news'), '');
    await box.workAt('06-02T09:00');
    expect(readForecast(new Project(box.dir), 'writer', '2026-W23', Date.now()).tokens?.low).toBe(0);
  });

  test('that is slower than its schedule still reaches its end', async () => {
    const box = await pipeline({ cron: '*/5 9 * * *' });
    box.settleAt('06-01T09:00');
    await box.complete(`${box.research}-20260601T0700`);
    box.settleAt('06-01T09:05');
    expect(await box.stored(box.write)).toMatchObject([{ status: 'pending' }, { status: 'pending' }]);
    await box.complete(`${box.research}-20260601T0705`);
    box.settleAt('06-01T09:06');
    for (const stage of [box.write, box.edit])
      expect(await box.stored(stage)).toMatchObject([{ cause: 'superseded' }, { status: 'pending' }]);
  });

  test("is taken up once a stage's damaged file is fixed", async () => {
    const box = await pipeline();
    const file = box.path('.aweek/agents/writer/routines.json');
    const sound = readFileSync(file);
    writeFileSync(file, '{');
    await box.workAt('06-01T09:00');
    expect(box.desk.done).toEqual(['Research']);
    writeFileSync(file, sound);
    await box.workAt('06-01T12:00', '06-01T12:05');
    expect(box.desk.done).toEqual(['Research', 'Write', 'Edit']);
  });

  test('moves with its first occurrence, and ends at a stage that was skipped ahead of time', async () => {
    const box = await pipeline();
    await box.aweek.routines.skip({ id: box.edit });
    await box.aweek.routines.move({ id: box.research, to: '2026-06-01T14:00' });
    await box.workAt('06-01T09:00');
    expect(box.desk.done).toEqual([]);
    await box.workAt('06-01T14:00');
    expect(await box.outcomes()).toHaveLength(3);
    expect(box.desk.done).toEqual(['Research', 'Write']);
  });
});

describe('a stage after several routines', () => {
  test('waits for both branches of its round', async () => {
    const box = await pipeline();
    const draw = await addRoutine(box, 'scout', 'Draw', { after: [box.research] });
    await box.aweek.routines.edit({ id: box.edit, set: { after: [box.write, draw] } });
    box.settleAt('06-01T09:00');
    const after = [box.research, box.write, draw].map((id) => `${id}-20260601T0700`);
    expect(await box.stored(box.edit)).toMatchObject([{ after }]);
  });

  test('runs at the pace of the slower, with the latest of each, across weeks and as foretold', async () => {
    const box = await pipeline({ cron: '0 9 * * 3,5' });
    const monthly = await addRoutine(box, 'scout', 'Figures', { cron: '0 12 9 * *' });
    await box.aweek.routines.edit({ id: box.write, set: { after: [box.research, monthly] } });
    const round = {
      id: `${box.write}-20260609T1000`,
      after: [`${box.research}-20260605T0700`, `${monthly}-20260609T1000`],
    };
    const ofWrite = async () => (await box.week('2026-W24')).filter(({ routineId }) => routineId === box.write);
    expect(await ofWrite()).toMatchObject([round]);
    for (const day of ['03', '05']) {
      box.settleAt(`06-${day}T09:00`);
      await box.complete(`${box.research}-202606${day}T0700`);
    }
    box.settleAt('06-08T09:00');
    expect((await box.shown(box.write)).nextRuns[0]).toBe('2026-06-09T10:00:00.000Z');
    box.settleAt('06-09T12:00');
    expect(await ofWrite()).toMatchObject([{ ...round, waitsFor: 'dependencies' }]);
  });

  test("keeps one's result when the other's closed gate ends the round", async () => {
    const box = await pipeline({ gate: 'test -f news' });
    await box.aweek.routines.remove({ id: box.edit, confirmed: true });
    const weekly = await addRoutine(box, 'scout', 'Figures', { cron: '0 9 * * 1' });
    await box.aweek.routines.edit({ id: box.write, set: { after: [box.research, weekly] } });
    await box.workAt('06-01T09:00', '06-02T09:00');
    writeFileSync(box.path('news'), '');
    await box.workAt('06-03T09:00', '06-04T09:00');
    expect(box.desk.done).toEqual(['Figures', 'Research', 'Write', 'Research']);
    expect(box.desk.prompts.get('Write 1')).toContain('Figures 1');
  });
});

describe('changing a pipeline', () => {
  test('refuses a cycle, a schedule beside "after", an unknown routine and a stage with neither', async () => {
    const { aweek, research, write, edit } = await pipeline();
    const editing = (id: string, set: object) => expect(aweek.routines.edit({ id, set })).rejects;
    await editing(research, { after: [edit] }).toThrow('"Research" after "Edit" after "Write" after "Research"');
    await editing(write, { after: [research], every: '1h' }).toThrow('no schedule of its own');
    await editing(write, { timeZone: 'Asia/Tokyo' }).toThrow('no schedule of its own');
    await editing(write, { after: ['routine-nope'] }).toThrow('There is no routine');
    await editing(write, { after: [`${research}-20260601T0700`] }).toThrow('is one occurrence');
    await editing(write, { after: null }).toThrow('would follow nothing');
  });

  test('an edit reaches the round under way, and a schedule takes the place of "after"', async () => {
    const box = await pipeline();
    box.settleAt('06-01T09:00');
    await box.aweek.routines.edit({ id: box.write, set: { prompt: 'Do Shorter.' } });
    expect(await box.stored(box.write)).toMatchObject([{ prompt: 'Do Shorter.', ifMissed: 'run' }]);
    const { routine, dropped } = await box.aweek.routines.edit({ id: box.write, set: { cron: '0 9 * * *' } });
    expect([routine.after, dropped.length]).toEqual([undefined, 1]);
  });

  test('a paused or removed stage, or a deleted agent, stops what follows and says so', async () => {
    const box = await pipeline();
    await box.aweek.routines.pause({ id: box.write });
    box.settleAt('06-01T09:00');
    expect(await box.shown(box.edit)).toMatchObject({ nextRuns: [], mend: `aweek routines resume ${box.write}` });
    box.setClock('06-01T09:10');
    await box.aweek.routines.resume({ id: box.write });
    box.settleAt('06-01T09:20');
    expect([...(await box.stored(box.write)), ...(await box.stored(box.edit))]).toEqual([]);

    await box.aweek.manage.delete({ agent: 'writer', confirmed: true });
    expect((await box.shown(box.edit)).reason).toBe(
      `It follows ${box.write}, which has been removed or cannot be read.`,
    );
    await box.aweek.routines.edit({ id: box.edit, set: { after: [box.research] } });
    expect((await box.shown(box.edit)).nextRuns).toHaveLength(3);
  });

  test('a removed routine takes the link to its deliverables with it', async () => {
    const box = await pipeline();
    await box.workAt('06-01T09:00');
    const link = box.path((await box.shown(box.write)).latest);
    expect(existsSync(link)).toBe(true);
    const { routine } = await box.aweek.routines.remove({ id: box.write, confirmed: true });
    expect(routine.followedBy).toMatchObject([{ id: box.edit }]);
    expect(existsSync(link)).toBe(false);
  });
});

test('a pause with an end lifts by itself, with no catch-up, and the calendar knows', async () => {
  const box = await pipeline({ ifMissed: 'run' });
  const pause = (until: string) => box.aweek.routines.pause({ id: box.research, until });
  await expect(pause('2026-06-01T07:00')).rejects.toThrow('is past');
  const { routine } = await pause('2026-06-05T09:00');
  expect(routine).toMatchObject({ paused: true, reason: expect.stringContaining('Fri 2026-06-05 09:00') });
  expect(await box.week()).toHaveLength(9);
  await pause('2026-06-05T10:00');
  await box.workAt('06-02T09:00', '06-05T10:30');
  expect(await box.outcomes()).toEqual([]);
  expect((await box.shown(box.research)).paused).toBe(false);
  await box.workAt('06-06T09:00');
  expect(box.desk.done).toEqual(['Research', 'Write', 'Edit']);
});

describe('a model of its own', () => {
  test("must be named as the agent's runner names it", async () => {
    const box = await pipeline();
    await box.aweek.manage.configure({ agent: 'writer', runner: 'opencode' });
    const work = { title: 'Notes', prompt: 'Do Notes.', model: 'haiku' };
    for (const attempt of [
      () => box.aweek.routines.add({ agent: 'writer', ...work, every: '1h' }),
      () => box.aweek.routines.edit({ id: box.write, set: { model: 'haiku' } }),
      () => box.plan('writer', work),
      () => box.aweek.tasks.runNow({ agent: 'writer', ...work }),
      () => box.aweek['delegate-task'].send({ to: 'writer', ...work }),
    ])
      await expect(attempt()).rejects.toThrow(/provider\/model/);
    await box.aweek.routines.edit({ id: box.write, set: { model: 'acme/small' } });
    expect((await box.week())[1].model).toBe('acme/small');
  });

  test('is not for an agent to choose', async () => {
    const work = { title: 'More', prompt: 'Go on.', model: 'acme/large' };
    const box = await clockedSandbox({
      script: steps(aweekTool('propose_task', work), aweekTool('delegate', { to: 'writer', ...work }), 'Done.'),
    });
    await box.hire('writer');
    await box.plan('scout', { title: 'Look' });
    await box.workAt('06-01T08:01');
    expect((await box.week()).map(({ title, status }) => [title, status])).toEqual([['Look', 'completed']]);
  });
});
