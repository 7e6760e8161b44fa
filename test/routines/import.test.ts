import { expect, onTestFinished, test, vi } from 'vitest';
import { scheduledSandbox } from '../service/scheduled-sandbox.ts';
import { workHere } from './clocked.ts';
import { OLD_PROJECT } from './old-project.ts';

async function oldProject(changes = {}) {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date('2026-06-03T10:00:00Z') });
  onTestFinished(() => void vi.useRealTimers());
  const box = await scheduledSandbox({ setUp: false });
  for (const [path, content] of Object.entries({ ...OLD_PROJECT, ...changes }))
    box.write(path, typeof content === 'string' ? content : JSON.stringify(content));
  const job = `# aweek:project-heartbeat:${box.dir}\n*/10 * * * * aweek heartbeat --all --project-dir ${box.dir}\n`;
  box.tools.write('table', Buffer.from(job).toString('latin1'));
  return box;
}

test('until it is imported, with confirmation, every command stops and points to the import', async () => {
  const box = await oldProject();
  const before = box.snapshot();
  for (const args of [['heartbeat'], ['setup', '--no-heartbeat'], ['routines']])
    expect(await box.cli(args)).toMatchObject({ code: 1, stderr: expect.stringContaining('aweek import') });
  await expect(box.aweek.setup.import({})).rejects.toMatchObject({ code: 'ENOT_CONFIRMED' });
  expect(box.snapshot()).toEqual(before);

  const { stdout } = await box.cli(['import', '--yes']);
  expect(stdout).toMatch(/Imported 4 agents.*removed +aweek 0\.2's.*backup-0\.2.*Limits now count cache tokens/s);
  expect(box.tools.read('table')).toBe('');
  const backup = Object.entries(box.snapshot('.aweek/backup-0.2')).map(([path, hash]) => [
    path.replace('/backup-0.2', ''),
    hash,
  ]);
  expect({ ...Object.fromEntries(backup), ...box.snapshot('.claude') }).toEqual(before);
  await expect(box.aweek.setup.import({ confirmed: true })).rejects.toMatchObject({ code: 'ENOT_LEGACY' });
});

test('agents, plans, history, usage, routines and goals come over, and only what was planned runs', async () => {
  const box = await oldProject();
  const { aweek } = box;
  expect((await aweek.setup.import({ confirmed: true })).agents[0]).toMatchObject({
    runs: 4,
    tokens: 1500,
    goals: 2,
    reallyFailed: ['task-buns', 'task-cake'],
    waiting: ['task-msg-1'],
  });
  expect(await aweek.summary.team()).toMatchObject({
    issues: [],
    heartbeat: { intervalSec: 600 },
    agents: [
      { slug: 'baker', state: 'idle', budget: { limit: 90_000, used: 1500 } },
      { slug: 'miller', state: 'out-of-budget', budget: { limit: 1000, used: 2100 } },
      { slug: 'napper', state: 'paused', budget: { limit: 0 } },
      { slug: 'sower', state: 'paused', reason: expect.stringContaining('gemini') },
    ],
  });
  const week = async (key: string) =>
    (await aweek.calendar.week({ week: key })).tasks.map(({ runAt, source, status, cause }) =>
      [runAt.slice(5, 16), source, status, cause].join(' ').trim(),
    );
  expect(await week('2026-W23')).toEqual([
    '06-01T06:00 plan completed',
    '06-01T07:00 plan failed crash',
    '06-01T08:00 plan failed timeout',
    '06-02T07:00 routine completed',
    '06-02T08:00 plan failed crash',
    '06-03T15:00 plan skipped cancelled',
    '06-04T07:00 routine pending',
    '06-04T07:30 plan pending',
  ]);
  expect(await week('2026-W24')).toEqual(['06-09T07:00 routine skipped cancelled', '06-12T12:00 routine pending']);
  expect(await week('2026-W50')).toEqual(['12-08T08:00 routine pending', '12-10T08:00 routine pending']);

  const [run] = (await aweek.tasks.show({ id: 'task-bread' })).runs;
  expect(run).toMatchObject({ summary: 'The bread is done.', spend: [{ model: 'small', input: 900, costUsd: 0.25 }] });
  expect(box.read(run.files[0])).toBe('Flour, water, salt.');
  expect((await aweek.runs.transcript({ id: run.id })).entries).toMatchObject([{ text: 'Baked with [secret].' }]);
  expect((await aweek.deliverables.list()).deliverables).toMatchObject([{ name: 'recipe.md', taskId: 'task-bread' }]);
  expect(await box.notifications()).toMatchObject([{ agent: 'baker', title: 'Out of yeast' }]);
  expect(box.read('.aweek/agents/baker/plan.md')).toBe(
    '# Baker\n\n## Long-term goals\n\n- Feed the village\n\n- Never burn a loaf\n\n## Notes\n\nRise early.\n\n## Monthly plans\n\n### 2026-06\n- Try rye (completed)\n',
  );

  box.write(
    '.aweek/config.json',
    JSON.stringify({ ...JSON.parse(box.read('.aweek/config.json')), desktopNotifications: false }),
  );
  vi.setSystemTime(new Date('2026-06-04T07:30:00Z'));
  await workHere(box);
  const titles = () => box.model.requests.map(({ prompt }) => /## Task(?:: |\n)(.*)/.exec(prompt)[1]);
  expect(titles()).toEqual(['Do rec-rec-stock-20260604T0700', 'Do tart']);
  await aweek.tasks.retry({ id: 'task-msg-1' });
  await workHere(box);
  expect(titles().at(-1)).toBe('Fetch the flour.');
});

test.each([
  ['sower/weekly-plans/2026-W23.json', '{"tasks": [', 'not valid JSON'],
  ['sower/weekly-plans/2026-W23.json', { tasks: [{ id: '../x', status: 'pending' }] }, '"tasks[0].id" must be an id'],
  [
    'sower/recurring-tasks.json',
    [
      {
        id: 'rec-x',
        template: {},
        rule: { freq: 'daily', interval: -1, dtStart: '2026-01-01T00:00:00Z' },
        createdAt: '2026-01-01T00:00:00Z',
      },
    ],
    'INTERVAL is -1',
  ],
])('a flaw in %s is named, and leaves the folder and the old heartbeat as they were', async (file, content, cause) => {
  const box = await oldProject({ [`.aweek/agents/${file}`]: content });
  const before = box.snapshot();
  const { message } = await box.aweek.setup.import({ confirmed: true }).catch((error) => error);
  expect(message).toContain(file);
  expect(message).toContain(cause);
  expect(box.snapshot()).toEqual(before);
  expect(box.tools.read('table')).toContain('heartbeat --all');
});
