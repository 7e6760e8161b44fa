import { statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { MEBIBYTE } from '../../src/files/text-file.ts';
import { reportsDone } from '../support/scripted-model.ts';
import { clockedSandbox } from './clocked.ts';

const WEEK = '.aweek/agents/scout/weekly-plans/2026-W23.json';
const LONG = 'x'.repeat(99_000);

test('occurrences share one prompt, which outlasts an edit and the removal of their routine', async () => {
  const box = await clockedSandbox({ script: reportsDone });
  const id = await box.routine({ every: '1h', prompt: 'First words.', gate: 'echo open' });
  await box.workAt('06-01T09:00', '06-01T10:00');
  await box.aweek.routines.edit({ id, set: { prompt: 'Second words.' } });
  await box.workAt('06-01T11:00');
  await box.aweek.routines.remove({ id, confirmed: true });
  expect(box.read(WEEK).match(/\w+ words/g)).toEqual(['First words', 'Second words']);
  const tasks = await Promise.all((await box.week()).map((task) => box.task(task.id)));
  expect(tasks.map(({ prompt, gate }) => `${prompt} ${gate}`)).toEqual([
    'First words. echo open',
    'First words. echo open',
    'Second words. echo open',
  ]);
  expect(tasks[0]).not.toHaveProperty('texts');

  box.write(WEEK, JSON.stringify({ ...JSON.parse(box.read(WEEK)), texts: [] }));
  await expect(box.aweek.plan.show({ agent: 'scout' })).rejects.toThrow(/2026-W23.json.*has no "prompt"/);
});

test('a plan too large for its week is refused, and a week at that limit still runs', async () => {
  const box = await clockedSandbox({ script: reportsDone });
  const id = await box.plan('scout');
  const change = { op: 'add', task: { title: 'Long', prompt: LONG, runAt: '2026-06-05T09:00' } };
  const add = (count: number) => box.aweek.plan.adjust({ agent: 'scout', changes: Array(count).fill(change) });
  const full = { code: 'EWEEK_FULL', message: expect.stringContaining('scout in 2026-W23') };
  await expect(add(700)).rejects.toMatchObject(full);
  await add(500);
  const send = () => box.aweek['delegate-task'].send({ to: 'scout', prompt: LONG, context: LONG });
  await expect(send().then(send)).rejects.toMatchObject(full);
  await box.workAt('06-01T08:01');
  expect((await box.task(id)).status).toBe('completed');
});

test('a week that an older release filled holds only its own agent, and runs once its drafts are rejected', async () => {
  const box = await clockedSandbox({ script: reportsDone });
  await box.hire('other');
  const [own, others] = [await box.plan('scout'), await box.plan('other')];
  const week = JSON.parse(box.read(WEEK));
  const draft = (n: number, prompt: string) => ({ ...week.tasks[0], id: `task-${n}`, prompt, approvedAt: undefined });
  const stored = () => JSON.stringify(week, null, 2);
  week.tasks.push(...Array.from({ length: 675 }, (_, n) => draft(n, LONG)), draft(675, 'x'));
  week.tasks.at(-1).prompt = 'x'.repeat(Math.min(100_000, 64 * MEBIBYTE - stored().length - 10));
  box.write(WEEK, stored());
  expect(64 * MEBIBYTE - statSync(box.path(WEEK)).size).toBeLessThan(100);

  await box.workAt('06-01T08:01');
  expect((await box.task(others)).status).toBe('completed');
  expect(await box.notifications()).toMatchObject([
    { title: 'scout cannot work', body: expect.stringContaining('aweek plan reject scout') },
  ]);
  await box.aweek.plan.reject({ agent: 'scout', confirmed: true });
  await box.workAt('06-01T08:02');
  expect((await box.task(own)).status).toBe('completed');
});
