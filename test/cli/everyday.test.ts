// What a week of ordinary use runs into.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { reportsDone } from '../support/scripted-model.ts';
import { json, offered, refused, type } from './typing.ts';

const MONDAY = '2027-01-11T08:00:00Z';

test('hire before setup says so before it shows or asks anything, and still lists the starters', async () => {
  const box = await sandbox({ setUp: false });
  expect(await refused(box, 'hire --template researcher')).toContain('Run `aweek setup`');
  expect(await refused(box, 'hire Writer --create')).toContain('Run `aweek setup`');
  expect(await type(box, 'hire --template')).toContain('newsroom');
});

test('a refusal names the flag or argument that was typed, and exec names the field', async () => {
  const box = await sandbox();
  await box.hire('writer');
  const refusals = {
    'run writer Hi --timeout 90d': '--timeout must be at most 86400 seconds, not 7776000.',
    'run writer Hi --verify ""': '--verify must be text',
    'agent writer --allow ""': '--allow must be text',
    'plan add writer Hi --after "a b"': '--after must be an id',
    'routines add writer Hi --every 1h --max-runs 3': '--max-runs describe a gate, and there is none.\nGive --gate',
    'routines add writer Hi --every cron': '"cron" ',
    'delegate a/b Hi': '<agent> must be lowercase',
  };
  const said = await Promise.all(Object.keys(refusals).map((line) => refused(box, line)));
  expect(said).toEqual(Object.values(refusals).map((text) => expect.stringContaining(text)));
  await expect(box.exec('tasks', 'runNow', { agent: 'writer', prompt: 'Hi', timeoutSec: 1e6 })).rejects.toThrow(
    '"timeoutSec" must',
  );
});

test('a starter whose gate needs a missing program says so once, and that routine waits', async () => {
  const box = await sandbox();
  await type(box, 'hire --template researcher --yes');
  await box.aweek.routines.add({ agent: 'researcher', title: 'Poll', prompt: 'Do.', every: '1h', gate: 'no-gh list' });
  await box.aweek.routines.add({ agent: 'researcher', title: 'Look', prompt: 'Do.', every: '1h', gate: 'test -s a' });
  await type(box, 'export team');

  const { stdout } = await box.cli(['hire', 'second', '--template', './team', '--yes']);
  expect(stdout).toMatch(/"Poll" is paused\. Its gate needs `no-gh`/);
  const { items } = await box.aweek.inbox.list();
  expect(items).toMatchObject([{ kind: 'routine', agent: 'second', title: 'Poll' }]);
  await type(box, /aweek routines pause \S+/.exec(await type(box, 'inbox'))[0]);
  expect((await box.aweek.inbox.list()).items).toEqual([]);
});

test('the sandbox of a starter is called what it is', async () => {
  const box = await sandbox();
  const { stdout } = await box.cli(['hire', '--template', 'maintainer']);
  expect(stdout).toContain('! sandbox lets any command run, confined:');
});

test('a gate that keeps failing is one failure in the inbox', async () => {
  const box = await sandbox({ now: MONDAY });
  await box.hire('writer');
  await type(box, 'routines add writer Poll --every 1h --gate "exit 4"');
  for (const hour of ['09', '10']) {
    box.moveClock(`2027-01-11T${hour}:05:00Z`);
    await box.tick();
  }
  const { items } = await json(box, 'inbox');
  expect(items).toMatchObject([{ kind: 'failed', at: '2027-01-11T10:00:00.000Z' }]);
  await type(box, 'discard Poll --yes');
  expect(await type(box, 'inbox')).toBe('Nothing waits for you.\n');
});

test('a long failure is printed once by run, and cut short in the inbox', async () => {
  const box = await sandbox({ script: reportsDone });
  await box.hire('writer');
  const { stdout } = await box.cli(['run', 'writer', 'Fix it', '--verify', 'seq 101 140; exit 1']);
  expect(stdout.match(/│ 120\n/g)).toHaveLength(1);
  const inbox = await type(box, 'inbox');
  expect(inbox).toMatch(/│ 101\n[\s\S]*│ 140\n/);
  expect(inbox).not.toContain('│ 120');
  expect(await type(box, /aweek why task-\w+/.exec(inbox)[0])).toContain('│ 120');
});

test("run says how to read its result, and a routine's title names its latest", async () => {
  const box = await sandbox({ script: reportsDone });
  await box.hire('writer');
  expect(offered(await type(box, 'run writer Write'))).toEqual([expect.stringMatching(/^aweek show task-/)]);

  await type(box, 'routines add writer "Weekly brief" --when "every monday at 9"');
  await type(box, 'routines run "Weekly brief"');
  expect(await type(box, 'why "Weekly brief"')).toContain('completed');
  await type(box, 'feedback "Weekly brief" Shorter');
  expect(await type(box, 'accept "Weekly brief" --yes')).toContain('Accepted.');
});

test('the forecast leaves out what will not run because the owner is away', async () => {
  const box = await sandbox({ now: MONDAY });
  await box.hire('writer');
  await type(box, 'routines add writer Notes --when "every day at 12"');
  const forecastWhenBack = async (until: string) => {
    await box.aweek.manage.away({ until });
    return (await box.aweek.plan.show({ agent: 'writer', week: '2027-W03' })).forecast;
  };
  // Thursday's is made up for on Friday morning.
  expect(await forecastWhenBack('2027-01-22T09:00')).toMatchObject({ tasks: 4 });
  expect(await forecastWhenBack('2027-02-01T09:00')).toMatchObject({ tasks: 0 });
});

test('a project that was torn down is no longer listed, and with its backups nothing of it is kept', async () => {
  const box = await sandbox();
  await box.hire('writer');
  await box.tick();
  await box.aweek.setup.teardown({ remove: 'all', confirmed: true });
  expect((await box.aweek.projects.list()).projects).toEqual([]);
  await box.aweek.backup.restore({ confirmed: true });
  expect(existsSync(box.path('.aweek/agents/writer'))).toBe(true);
  expect((await box.aweek.projects.list()).projects).toHaveLength(1);

  await box.aweek.setup.teardown({ remove: 'all', backups: true, confirmed: true });
  expect(readdirSync(join(box.home, '.local/share/aweek/projects'))).toEqual([]);
});
