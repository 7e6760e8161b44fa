// A run on another machine is the same run as at home.

import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { json, type } from '../test/cli/typing.ts';
import { repositoryWithCoder } from '../test/results/rig.ts';
import { standInSchedulers } from '../test/service/schedulers.ts';
import { eventually, sandbox } from '../test/support/sandbox.ts';
import { aweekTool, bash, LOGGED_OUT, report, reportsDone, steps } from '../test/support/scripted-model.ts';
import { fleet, machineOf } from './fleet.ts';
import { twoMachines } from './network.ts';
import { startSshd } from './ssh.ts';

const done = report('done', 'Done.');

/** All that was sent to the database, with the files among it decoded. */
const sentTo = ({ log }: { log(): string }) =>
  log().replace(/"data":"([\w+/=]*)"/g, (_, data) => Buffer.from(data, 'base64').toString('latin1'));

test('a gate, tools, deliverables, a check and a change all work, and no secret enters the database', async () => {
  const box = await repositoryWithCoder();
  const { worker, place, database } = await fleet(box, { logs: true });
  const mac = await worker('mac');
  await place('coder', 'mac');
  box.write('.aweek/agents/coder/.env', 'SHOP_TOKEN=home-9f8e7d6c5b4a\n');
  mac.write('.local/share/aweek/machines/mac/coder.env', 'SHOP_TOKEN=mac-1a2b3c4d5e6f\n');
  box.model.script = steps(
    bash(
      'echo changed > a.txt; echo "$SHOP_TOKEN $AWEEK_DATABASE_URL" | tee "$AWEEK_DELIVERABLES_DIR/note.md"; ln -s /etc/passwd "$AWEEK_DELIVERABLES_DIR/link"',
    ),
    aweekTool('remember', { fact: 'The shop is in Leeds.' }),
    done,
    'Done.',
  );
  const verify = { command: 'grep -q changed a.txt', files: ['note.md'] };
  const id = await box.plan('coder', { prompt: 'Use home-9f8e7d6c5b4a.', gate: 'cat b.txt', verify });
  await box.tick();

  const { task, runs } = await box.aweek.tasks.show({ id });
  expect(task).toMatchObject({ status: 'completed', verified: true });
  const note = `.aweek/agents/coder/artifacts/${id}/note.md`;
  expect(runs).toMatchObject([{ machine: 'mac', tokens: 440, files: [note] }]);
  expect(box.model.requests.map(machineOf)).toEqual(Array(4).fill('mac'));
  expect(box.model.requests[0].prompt).toContain('<data>\ntwo');
  expect(box.model.requests[1].results[0].text).toBe('mac-1a2b3c4d5e6f');
  expect(box.read(note)).toBe('[secret] \n');
  expect(readdirSync(box.path(`.aweek/agents/coder/artifacts/${id}`))).toEqual(['note.md']);
  expect(JSON.stringify(await box.aweek.memory.read({ agent: 'coder' }))).toContain('Leeds');
  expect((await box.show(id)).change.diff).toContain('+changed');
  expect(await type(box, `logs ${id}`)).toMatch(/Machine +mac/);
  await expect(box.aweek.tasks.open({ id })).rejects.toThrow('is on mac');
  await box.accept(id);
  expect(box.read('a.txt')).toBe('changed\n');

  // The second run is sent one commit, and its change cannot be masked.
  box.commit('c.txt', 'three\n');
  const leaky = await box.change('cat c.txt a.txt; echo "$SHOP_TOKEN" > key.txt');
  expect(box.model.requests.at(-1).results[0].text).toBe('three\nchanged');
  expect(await box.task(leaky)).toMatchObject({
    status: 'failed',
    reason: expect.stringContaining("machine's secrets, in key.txt"),
  });
  expect(box.branches()).toEqual([]);
  const sent = sentTo(database);
  expect(sent.match(/# v2 git bundle\n-?/g)).toEqual(['# v2 git bundle\n', '# v2 git bundle\n-', '# v2 git bundle\n-']);
  expect(sent).toContain('The shop is in Leeds.');
  expect(sent).not.toMatch(/9f8e7d6c5b4a|1a2b3c4d5e6f|key-of-mac|scripted-key/);
  expect(
    database.sql('SELECT count(*) FROM aweek.messages UNION ALL SELECT count(*) FROM aweek_queue.job', 'aweek'),
  ).toBe('0\n0');
  expect(box.git('for-each-ref', 'refs/aweek-bundle')).toBe('');
});

test('a real CLI on a worker makes a change that is revised and accepted through a linked checkout', async () => {
  const server = await repositoryWithCoder({ agent: { access: 'edit' }, config: { sandbox: true } });
  const { worker } = await fleet(server);
  await worker('mac', { host: 'claude', flags: [] });
  const network = await twoMachines();
  const ssh = await startSshd({ box: server, server: network.server, laptop: network.visitor });
  const laptop = await sandbox({ setUp: false });
  Object.assign(laptop.env, ssh.laptopEnv(laptop.env));
  server.git('clone', '-q', server.dir, laptop.dir);
  await type(laptop, ['link', ssh.target]);
  await type(laptop, 'agent coder --machines mac --yes');

  server.does('echo first > a.txt');
  const { task, runs } = await json(laptop, 'run coder Change --verify "test -s a.txt"');
  expect(runs).toMatchObject([{ machine: 'mac', outcome: 'completed', check: { passed: true } }]);
  server.does('echo second >> a.txt');
  await laptop.exec('results', 'revise', { id: task.id, text: 'Add a second line.' });
  await type(laptop, 'heartbeat --wait --json');
  expect(server.model.requests.at(-1).prompts).toEqual([
    expect.any(String),
    expect.stringContaining('Add a second line.'),
  ]);
  expect(new Set(server.model.requests.map(machineOf))).toEqual(new Set(['mac']));
  expect(await type(laptop, `show ${task.id}`)).toContain('+second');
  await type(laptop, `accept ${task.id} --yes`);
  expect(server.read('a.txt')).toBe('first\nsecond\n');
});

test('a required file counts only where it reaches the owner, and deliverables go out without secrets', async () => {
  const box = await repositoryWithCoder({ files: { '.gitignore': 'dist\n' } });
  const { worker, place, database } = await fleet(box, { logs: true });
  await worker('mac');
  await place('coder', 'mac');
  box.write('.aweek/agents/coder/.env', 'SHOP_TOKEN=home-9f8e7d6c5b4a\n');
  const id = await box.plan('coder', { verify: { files: ['dist/report.md', 'kept.md'] } });
  const folder = `.aweek/agents/coder/artifacts/${id}`;
  box.write(`${folder}/brief.md`, 'Use home-9f8e7d6c5b4a.');
  box.write(`${folder}/brief.bin`, Buffer.from('\xff home-9f8e7d6c5b4a', 'latin1'));
  const first = steps(
    bash('mkdir dist; echo all | tee dist/report.md > kept.md; cat "$AWEEK_DELIVERABLES_DIR"/*'),
    done,
    'Done.',
  );
  const second = steps(bash('cp -r dist "$AWEEK_DELIVERABLES_DIR"'), done, 'Done.');
  box.model.script = (request) =>
    (request.prompt.includes('dist/report.md would stay on this machine') ? second : first)(request);
  await box.tick();
  expect(await box.task(id)).toMatchObject({ status: 'completed', verified: true, attempts: 1 });
  expect(box.model.requests[1].results[0].text).toMatch(/Use \[secret]\.$/);
  expect(readdirSync(box.path(folder), { recursive: true }).sort()).toEqual([
    'brief.bin',
    'brief.md',
    'dist',
    'dist/report.md',
  ]);
  expect(sentTo(database)).not.toContain('9f8e7d6c5b4a');
});

test('a budget stops a remote run, which goes on in its conversation with its work', async () => {
  const box = await repositoryWithCoder({ agent: { weeklyTokenLimit: 500 } });
  const { worker, place } = await fleet(box);
  await worker('mac');
  await place('coder', 'mac');
  box.model.script = ({ step }) => ({ calls: [bash(`echo ${step} >> count.txt`)] });
  const id = await box.plan('coder');
  await box.tick();
  expect(await box.task(id)).toMatchObject({ status: 'pending', cause: 'budget', attempts: 0 });
  expect(box.model.requests).toHaveLength(5);
  expect((await box.aweek.summary.team()).agents[0].budget.used).toBe(550);

  box.does('head -3 count.txt');
  await box.aweek.manage.topUp({ agent: 'coder', confirmed: true });
  await box.tick();
  expect(await box.task(id)).toMatchObject({ status: 'completed' });
  expect(box.model.requests.at(-1)).toMatchObject({ prompts: { length: 2 }, results: [{ text: '0\n1\n2' }, {}] });
});

test('work passes between machines: to a delegate, to a later task, and through a conflict', async () => {
  const box = await repositoryWithCoder();
  const { worker, place } = await fleet(box);
  await Promise.all([worker('mac'), worker('pc')]);
  await box.hire('reader', { access: 'shell' });
  await Promise.all([place('coder', 'mac'), place('reader', 'pc')]);
  const coding = steps(
    bash('echo mine > a.txt; printf "\\0\\377" > "$AWEEK_DELIVERABLES_DIR/data.bin"'),
    aweekTool('delegate', { to: 'reader', title: 'Look', prompt: 'Look at it.' }),
    done,
    'Done.',
  );
  const reading = steps(
    bash('cat a.txt; od -An -tx1 "$AWEEK_PROJECT_DIR"/.aweek/agents/coder/artifacts/*/data.bin'),
    done,
    'Done.',
  );
  box.model.script = (request) => (machineOf(request) === 'mac' ? coding : reading)(request);
  const id = await box.plan('coder');
  await box.plan('reader', { after: [id] });
  await box.tick();
  const seen = box.model.requests.filter((request) => machineOf(request) === 'pc' && request.step === 1);
  expect(seen.map(({ results }) => results[0].text)).toEqual(['mine\n 00 ff', 'mine\n 00 ff']);

  box.commit('a.txt', 'theirs\n');
  await expect(box.accept(id)).rejects.toThrow('a.txt');
  box.does('grep -c "^[<>]" a.txt; echo both > a.txt; rm "$AWEEK_DELIVERABLES_DIR/data.bin"');
  await box.aweek.results.revise({ id, text: 'Keep both.' });
  await box.tick();
  expect(box.model.requests.at(-1).results[0].text).toBe('2');
  expect((await box.show(id)).files).toEqual([]);
  await box.accept(id);
  expect(box.read('a.txt')).toBe('both\n');
});

test('work falls to the next machine for an absence or an outage, and waits with no attempt spent for none', async () => {
  const box = await sandbox({ script: reportsDone });
  const { machine, place, recreate, database } = await fleet(box);
  const [mac, pc] = [await machine('mac'), await machine('pc')];
  await box.hire('writer');
  await place('writer', 'mac', 'pc');
  const ranOn = async (id: string) =>
    (await box.aweek.tasks.show({ id })).runs.map((run) => `${run.machine} ${run.outcome}`);

  const first = await box.plan('writer');
  await box.tick();
  expect(await box.task(first)).toMatchObject({ status: 'pending', attempts: 0, waitsFor: 'machine' });
  expect(await type(box, `why ${first}`)).toContain('No worker named mac has connected.');
  await pc.work();
  await box.tick();
  expect(await ranOn(first)).toEqual(['pc completed']);

  await mac.work();
  box.model.script = (request) => (machineOf(request) === 'mac' ? LOGGED_OUT : reportsDone(request));
  const second = await box.plan('writer');
  await box.tick();
  expect(await ranOn(second)).toEqual(['pc completed']);
  expect((await box.notifications()).map(({ title }) => title)).toEqual(['On mac, Claude Code is logged out']);
  await pc.stop();
  expect(await type(box, 'machines')).toMatch(
    /home +online +0 of 3.*\nmac +online +0 of 1 +shell +writer\npc +last seen/,
  );
  const { checks } = await box.aweek.doctor.check();
  expect(checks.filter(({ name }) => /machines|outage/.test(name)).map(({ status }) => status)).toEqual([
    'ok',
    'fail',
    'warn',
  ]);

  // The database is lost, and then comes back empty.
  box.model.script = reportsDone;
  await database.stop('crash');
  const third = await box.plan('writer');
  await box.tick();
  expect((await box.aweek.tasks.show({ id: third })).why.reason).toContain('The database cannot be reached');
  await database.start();
  recreate();
  await eventually(async () => (await box.aweek.machines.list()).machines[1].online);
  await box.tick();
  expect(await ranOn(third)).toEqual(['mac completed']);
  expect(await ranOn(first)).toEqual(['pc completed']);
});

test('a stopped or cancelled run ends at once, and an interrupted one waits for its machine and then starts afresh', async () => {
  const box = await repositoryWithCoder();
  const { worker, place } = await fleet(box);
  const [mac] = await Promise.all([worker('mac'), worker('pc')]);
  await place('coder', 'mac', 'pc');
  box.model.script = steps(bash('echo half > a.txt'), () => new Promise(() => {}));
  const id = await box.plan('coder');
  const ticking = box.tick();
  await box.model.requested(({ step }) => step === 1);
  await mac.stop();
  await ticking;
  expect(await box.task(id)).toMatchObject({ status: 'pending', attempts: 0, waitsFor: 'machine' });
  expect((await box.aweek.tasks.show({ id })).why.reason).toContain('the machine that has its conversation');

  box.does('cat a.txt');
  box.moveClock(box.inMinutes(12 * 60 + 1));
  await box.tick();
  expect(await box.task(id)).toMatchObject({ status: 'completed', attempts: 0 });
  const last = box.model.requests.at(-1);
  expect([machineOf(last), last.prompts.length, last.results[0].text]).toEqual(['pc', 1, 'half']);
  expect(await type(box, `logs ${id}`)).toMatch(/starts\s+afresh\s+on\s+pc/);
  expect((await box.notifications()).map(({ title }) => title)).toContain('coder starts “Write” afresh');

  box.model.script = () => new Promise(() => {});
  const other = await box.plan('coder', { prompt: 'Never mind.' });
  const again = box.tick();
  await box.model.requested(({ prompt }) => prompt.includes('Never mind.'));
  await box.aweek.tasks.cancel({ id: other, confirmed: true });
  await again;
  expect(await box.task(other)).toMatchObject({ status: 'skipped', cause: 'cancelled' });
});

test('a worker is installed as a login service, and refuses a wrong password and a name that is taken', async () => {
  const box = await sandbox();
  const { machine } = await fleet(box);
  const [mac, other] = [await machine('mac'), await machine('other')];
  mac.env.PATH = `${standInSchedulers(join(box.root, 'schedulers')).bin}:${mac.env.PATH}`;
  const said = async ({ aweek }: typeof mac, ...args: string[]) => {
    const started = aweek('work', '--name', 'mac', '--max-access', 'shell', ...args);
    return `${await started.exited} ${started.output}`;
  };
  expect(await said(mac, '--install')).toMatch(/^1 .*whoever can write to the database/);
  expect(await said(mac, '--install', '--scheduler', 'cron', '--yes')).toMatch(/^0 .*is installed in cron/s);
  const isOnline = async () => (await box.aweek.machines.list()).machines[1]?.online;
  try {
    await eventually(isOnline);
    const saved = join(mac.home, '.local/share/aweek/database-url');
    expect([statSync(saved).mode & 0o777, readFileSync(saved, 'utf8').trim()]).toEqual([
      0o600,
      mac.env.AWEEK_DATABASE_URL,
    ]);
    expect(await said(mac)).toMatch(/^1 A worker named mac is already running here/);
    expect(await said(other)).toMatch(/^1 Another machine is online as mac/);
    other.env.AWEEK_DATABASE_URL = other.env.AWEEK_DATABASE_URL.replace('a-long', 'a-wrong');
    expect(await said(other)).toMatch(/^1 The database refuses aweek: password authentication failed/);
  } finally {
    expect(await said(mac, '--remove', '--yes')).toMatch(/^0 removed/);
  }
  await eventually(async () => !(await isOnline()));
});
