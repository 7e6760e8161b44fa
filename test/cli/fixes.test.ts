// Whatever stands in the owner's way is named where they look, with a next step that works.
import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { eventually, sandbox } from '../support/sandbox.ts';
import { reportsDone } from '../support/scripted-model.ts';
import { json, offered, refused, type } from './typing.ts';

const WEDNESDAY = '2027-03-24T11:00:00Z';

test('a title that came from the prompt follows it, and one that was given stays', async () => {
  const box = await sandbox();
  await box.hire('writer');
  const titles = [];
  for (const title of ['', '--title Tidy']) {
    const [{ id }] = (await json(box, `plan add writer "Delete the drafts" ${title}`)).tasks;
    const { routine } = await json(box, `routines add writer "Delete the drafts" --every 1d ${title}`);
    titles.push((await json(box, `plan edit ${id} --prompt "List the drafts"`)).tasks[0].title);
    titles.push((await json(box, `routines edit ${routine.id} --prompt "List the drafts"`)).routine.title);
  }
  expect(titles).toEqual(['List the drafts', 'List the drafts', 'Tidy', 'Tidy']);
});

test('the inbox lists an agent that has stopped, and its fix gets it going', async () => {
  const box = await sandbox({ script: reportsDone });
  await box.hire('writer');
  await box.hire('reader');
  await box.plan('writer');
  await box.tick();
  expect(await type(box, 'config teamTokenLimit 50 --yes')).toContain('is now 50. It was 0.');
  const fixes = [];
  for (const stop of [() => {}, () => rmSync(box.path('.claude/agents/writer.md'))]) {
    stop();
    // Until a vanished file is restored, each command also warns of it.
    expect((await box.cli(['summary'])).stdout).toContain('Waiting for you: 1 item.');
    const [fix] = offered((await box.cli(['inbox'])).stdout);
    await type(box, `${fix} --yes`);
    expect(await type(box, 'inbox')).toBe('Nothing waits for you.\n');
    fixes.push(fix);
  }
  expect(fixes).toEqual(['aweek config teamTokenLimit 250', 'aweek restore']);
  expect(await type(box, 'config teamTokenLimit default --yes')).toContain('is now 0.');
});

test('a task that is due in an outage names the outage', async () => {
  const box = await sandbox({ script: () => ({ status: 401 }) });
  await box.hire('writer');
  const id = await box.plan('writer');
  await box.tick();
  expect(await type(box, `why ${id}`)).toContain('→ claude auth login');
  expect((await box.aweek.calendar.week()).tasks).toMatchObject([{ waitsFor: 'outage' }]);
  expect(await type(box, 'heartbeat --dry-run')).toContain('tries whether the outage has passed');
});

test('a task that was skipped for want of another points to it, and is named when that is retried', async () => {
  const box = await sandbox({ script: () => ({ status: 400 }) });
  await box.hire('writer');
  const first = await box.plan('writer');
  const second = await box.plan('writer', { after: [first] });
  const third = await box.plan('writer', { after: [second] });
  await box.tick();
  expect((await json(box, `why ${third}`)).why.mend).toBe(
    [first, second, third].map((id) => `aweek retry ${id}`).join(' && '),
  );
  box.model.script = () => 'Done.';
  const retries = offered(await type(box, `retry ${first}`)).filter((line) => line.includes('retry'));
  expect(retries).toEqual([`aweek retry ${second}`, `aweek retry ${third}`]);
  for (const line of retries) await type(box, line);
  await box.tick();
  expect((await box.task(third)).status).toBe('completed');
});

test("a routine's id stands for its latest run, and a week of routines alone has a price", async () => {
  const box = await sandbox({ script: () => 'Pitched.', now: WEDNESDAY });
  await box.hire('writer');
  const { id } = (await json(box, 'routines add writer Pitch --when "every day at 9"')).routine;
  expect(await type(box, `why ${id}`)).toContain('It will run Thu 2027-03-25 09:00');
  box.moveClock('2027-03-25T08:01:00Z');
  await box.tick();
  expect(await type(box, `logs ${id}`)).toContain('Pitched.');
  expect(await type(box, `feedback ${id} shorter`)).toContain('Noted for "Pitch"');
  expect(await refused(box, `cancel ${id} --yes`)).toContain('aweek calendar --all');
  expect(await type(box, 'plan show writer')).toMatch(/Price\n.*330/);
});

test('`heartbeat --wait` says what it has left, and planning is not counted as work done', async () => {
  const box = await sandbox({ script: () => 'Done.', now: WEDNESDAY });
  await box.hire('writer');
  for (const title of ['One', 'Two']) await box.plan('writer', { title, runAt: undefined });
  expect(await type(box, 'heartbeat --wait')).toContain('Left for later heartbeats: 1 task.');
  const { task } = await box.aweek.planning.draft({ agent: 'writer' });
  await eventually(async () => (await box.task(task.id)).runs.length > 0);
  expect((await box.aweek.summary.team()).agents[0].tasks.total).toBe(2);
});

test('settings are taken as people type them, and a slip is refused for what it is', async () => {
  const box = await sandbox();
  const values = [];
  for (const line of ['planningTime "Thursday 4:30pm"', 'digestTime 8', 'digestTime OFF', 'reserveQuota 30%'])
    values.push((await json(box, `config ${line} --yes`)).value);
  expect(values).toEqual(['thu 16:30', '08:00', 'off', 30]);
  expect(await refused(box, 'config timeZone Europe/Berln')).toContain('Europe/Berln');
  expect(await refused(box, 'config digestTime "mon 8am" --yes')).toContain('a time such as');
  expect(await type(box, 'routines preview --when "every weekday at 9"')).toContain('09:00');
  expect(await refused(box, 'routines start Daily')).toContain("Unknown command 'start'. Choose from list, show");
  expect(await refused(box, 'top-up writer 500k')).not.toContain('quotes');
});
