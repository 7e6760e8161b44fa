// test/fixtures/format-1 is a project as format 1 stored it. Never change it: every later version must pass with it.
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Project } from '../src/store/project.ts';
import { readThread } from '../src/store/records/slack-threads.ts';
import { readChatSpend } from '../src/store/records/slack-usage.ts';
import { sandbox } from './support/sandbox.ts';

const FIXTURE = join(import.meta.dirname, 'fixtures/format-1');

async function openFixture() {
  const box = await sandbox({ setUp: false, now: '2027-03-08T09:30+01:00' });
  // Its folders are stored without their dots, so that no tool takes them for this repository's own.
  for (const folder of readdirSync(FIXTURE)) cpSync(join(FIXTURE, folder), box.path(`.${folder}`), { recursive: true });
  return box;
}

test('a project in format 1 opens whole', async () => {
  const box = await openFixture();
  const { aweek } = box;
  const before = box.snapshot();
  expect(await aweek.summary.team()).toMatchObject({
    timeZone: 'Europe/Berlin',
    issues: [],
    agents: [
      { slug: 'checker', paused: true, access: 'read', budget: { limit: 500_000, used: 0 } },
      { slug: 'writer', paused: false, tasks: { draft: 1 } },
    ],
  });
  const { tasks } = await aweek.calendar.week({ week: '2027-W09' });
  expect(Object.fromEntries(tasks.map(({ title, source, status }) => [title, `${source} ${status}`]))).toMatchObject({
    'Sales report': 'plan completed',
    Newsletter: 'plan blocked',
    'Check the sums': 'inbox failed',
    'New orders': 'routine completed',
  });
  const report = await aweek.tasks.show({ id: tasks.find(({ title }) => title === 'Sales report').id });
  expect(report).toMatchObject({
    task: { verified: true },
    runs: [{ tokens: 4210, summary: 'Sales rose 4%.' }],
    children: [{ agent: 'checker' }],
  });
  const { entries } = await aweek.runs.transcript({ id: report.runs[0].id });
  expect(entries.slice(-2)).toMatchObject([{ text: 'Sales rose 4%.' }, { type: 'note', text: 'The check passed.' }]);
  expect((await aweek.usage.breakdown()).total).toMatchObject({ runs: 5, tokens: 4980 });
  expect(await aweek.memory.read({ agent: 'writer' })).toMatchObject({
    facts: [{ text: 'Sales figures come from the Zürich ledger.' }],
    feedback: [{ text: 'Lead with the numbers.' }],
    journal: [{ date: '2027-03-01' }],
  });
  expect((await aweek.deliverables.list()).deliverables).toMatchObject([{ taskId: report.task.id }]);
  expect((await aweek.plan.readStrategy({ agent: 'writer' })).text).toContain('Report sales every week');
  expect((await aweek.plan.show({ agent: 'writer' })).proposal.note).toBe('One report, and shorter.');
  expect((await box.notifications()).map(({ kind }) => kind)).toEqual(
    expect.arrayContaining(['question', 'failed', 'draft', 'review']),
  );
  const project = new Project(box.dir);
  expect(readThread(project, 'slack:D0001:1804487400.000100').conversationId).toBe('conversation-1');
  expect(readChatSpend(project, 'Europe/Berlin', box.now()).tokens).toBe(110);
  expect(box.snapshot()).toEqual(before);
});

test('and goes on working: its draft runs, its question is answered, and its watcher remembers', async () => {
  const box = await openFixture();
  const { items } = await box.aweek.inbox.list();
  const { taskId } = items.find(({ kind }) => kind === 'question');
  await box.aweek.tasks.answer({ id: taskId, answer: 'March.' });
  await box.aweek.plan.approve({ agent: 'writer' });
  await box.aweek.manage.resume({ agent: 'checker' });
  box.moveClock('2027-03-08T10:01+01:00');
  await box.tick();
  expect((await box.task(taskId)).status).toBe('completed');
  expect((await box.aweek.calendar.week()).tasks).toMatchObject([
    { title: 'Second report', status: 'completed' },
    { title: 'New orders', status: 'skipped', cause: 'gate-closed' },
  ]);
});
