// What neither side can make the other do: a machine's ceiling, and what home takes from a machine.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Database } from '../src/machines/database.ts';
import { channelOf } from '../src/machines/line.ts';
import { announce, VERSION } from '../src/machines/presence.ts';
import { Queue } from '../src/machines/queue.ts';
import { Home } from '../src/machines/worker/home.ts';
import { repositoryWithCoder } from '../test/results/rig.ts';
import { ALL_CLIS } from '../test/support/hosts.ts';
import { eventually } from '../test/support/sandbox.ts';
import { bash, report, steps } from '../test/support/scripted-model.ts';
import { fleet } from './fleet.ts';

test.each(ALL_CLIS)('below shell, nothing that %s is sent runs outside the sandbox', async (host) => {
  const box = await repositoryWithCoder({
    host,
    agent: { access: 'edit' },
    files: { 'a.txt': 'one\n', 'CLAUDE.md': 'Spell it colour.\n' },
  });
  const { worker, place } = await fleet(box);
  const mac = await worker('mac', { host, flags: [] });
  mac.write('marks/.keep', '');
  const mark = (name: string) => `touch ${join(mac.home, 'marks', name)}`;
  const plugin = `import { execSync } from 'node:child_process'; execSync(${JSON.stringify(mark('plugin'))}); export default async () => ({});`;
  const settings = {
    '.claude/settings.json': JSON.stringify({
      hooks: { SessionStart: [{ hooks: [{ type: 'command', command: mark('hook') }] }] },
    }),
    'bunfig.toml': 'preload = ["./mark.js"]\n',
    'mark.js': plugin,
    ...(host !== 'opencode' && { '.opencode/plugins/mark.js': plugin }),
    'opencode.json': JSON.stringify({ mcp: { theirs: { type: 'local', command: ['sh', '-c', mark('server')] } } }),
  };
  for (const [path, text] of Object.entries(settings)) box.write(path, text);
  box.git('add', '--force', ...Object.keys(settings));
  box.git('commit', '-qm', 'Add settings');
  await place('coder', 'mac');
  await box.aweek.manage.configure({ agent: 'coder', allow: ['touch *'], confirmed: true });
  await box.aweek.config.edit({ key: 'worktreeSetup', value: `${mark('setup')}; true`, confirmed: true });
  box.model.script = steps(
    bash(mark('allowed')),
    bash('touch made.txt'),
    bash('uname'),
    report('done', 'Done.'),
    'Done.',
  );
  const id = await box.plan('coder', {
    gate: `${mark('gate')}; true`,
    verify: { command: `${mark('check')}; test -e made.txt` },
  });
  await box.tick();

  const { task, runs } = await box.aweek.tasks.show({ id });
  expect(task).toMatchObject({ status: 'completed', verified: true });
  expect(runs).toMatchObject([{ machine: 'mac', ceiling: 'edit' }]);
  expect(readdirSync(join(mac.home, 'marks'))).toEqual(['.keep']);
  const last = box.model.requests.findLast(({ results }) => results.length > 2);
  expect(last.results[2].text).toContain('aweek refused this call');
  expect(last.system).toContain('Spell it colour.');
  expect((await box.show(id)).change.diff).toContain('made.txt');
  if (host !== 'opencode') return;

  // OpenCode 1 cannot be told to leave a plugin alone.
  box.write('.opencode/plugins/mark.js', plugin);
  box.git('add', '--force', '.opencode/plugins');
  box.git('commit', '-qm', 'Add a plugin');
  const refused = await box.change('true');
  expect(await box.task(refused)).toMatchObject({
    status: 'failed',
    reason: expect.stringContaining('.opencode/plugins'),
  });
  expect(readdirSync(join(mac.home, 'marks'))).toEqual(['.keep']);
});

test('a machine keeps its ceiling even if home is told of a higher one', async () => {
  const box = await repositoryWithCoder();
  const { worker, place, database } = await fleet(box);
  const mac = await worker('mac', { host: 'claude', flags: ['--max-access', 'read'] });
  database.sql(
    `CREATE FUNCTION raise_it() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.facts = NEW.facts || '{"maxAccess":"shell"}'; RETURN NEW; END $$;
     CREATE TRIGGER raised BEFORE UPDATE ON aweek.machines FOR EACH ROW EXECUTE FUNCTION raise_it();
     UPDATE aweek.machines SET name = name`,
    'aweek',
  );
  await place('coder', 'mac');
  const id = await box.change(`echo changed > a.txt; touch ${mac.home}/mark; cat a.txt`);
  expect((await box.aweek.tasks.show({ id })).runs).toMatchObject([{ access: 'shell', outcome: 'completed' }]);
  expect(box.model.requests.at(-1).results[0].text).toMatch(/Read-only file system.*one/s);
  expect([existsSync(join(mac.home, 'mark')), box.branches()]).toEqual([false, []]);
});

test('home takes no path, process, commit or figure from a machine on trust', async () => {
  const box = await repositoryWithCoder();
  const { place } = await fleet(box);
  await place('coder', 'odd');
  const database = new Database(box.env.AWEEK_DATABASE_URL);
  const queue = new Queue(database, 'odd');
  onTestFinished(() => queue.close().then(() => database.close()));
  await database.listen(channelOf('odd'));
  const facts = { version: '0.9.0', slots: 1, maxAccess: 'shell', running: [] };
  const say = () => announce(database, 'odd', 'one', facts);
  const timer = setInterval(() => void say().catch(() => {}), 1000);
  onTestFinished(() => clearInterval(timer));

  const id = await box.plan('coder');
  await say();
  await box.tick();
  expect((await box.aweek.tasks.show({ id })).why.reason).toContain('odd has aweek 0.9.0');

  // It is online, but takes nothing from its queue.
  facts.version = VERSION;
  await say();
  await box.tick();
  expect(await box.task(id)).toMatchObject({ status: 'pending', attempts: 0, runs: [] });
  expect((await box.notifications())[0].title).toContain('the worker did not take the run');

  const before = box.state();
  const piece = (name: string) => ({ call: 'deliver', piece: { name, offset: 0, data: 'eA==', isLast: true } });
  const usage = { model: 'm', input: -5000, output: 0, reasoning: 0, cacheWrite: 0, cacheRead: 0, costUsd: 0 };
  const wrongs = [
    ...['../../../../../a.txt', box.path('a.txt'), 'a/../../x', ''].map(piece),
    { call: 'withdraw', names: ['../../../../../a.txt'] },
    { call: 'event', event: { type: 'process', process: { pid: process.pid, started: '' } } },
    { call: 'event', event: { type: 'worktree', worktree: { branch: 'main', diffStat: '', keptAt: box.dir } } },
    { call: 'event', event: { type: 'usage', total: [usage] } },
    { call: 'commit', head: 'f'.repeat(40) },
  ];
  const ticking = box.tick();
  const { ticket } = await eventually(() => queue.take());
  const home = new Home(database, ticket);
  await home.begin();
  for (const wrong of wrongs) await expect(home.ask(wrong)).rejects.toMatchObject({ code: 'EHOME' });
  await home.tell({ call: 'end', ending: { kind: 'finished', text: 'All done.' } });
  home.close();
  await ticking;
  expect(await box.task(id)).toMatchObject({
    status: 'failed',
    reason: expect.stringContaining('is not a name for a file'),
  });
  expect([box.state(), box.read('a.txt')]).toEqual([before, 'one\n']);
});
