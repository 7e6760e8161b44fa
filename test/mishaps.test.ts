// What goes wrong around a run: damaged files, interruptions at a bad moment, and settings that look like secrets.
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Project } from '../src/store/project.ts';
import { readRun } from '../src/store/records/runs.ts';
import { parentOf, signalOwn } from './support/processes.ts';
import { deliverablesIn, eventually, sandbox } from './support/sandbox.ts';
import { aweekTool, LOGGED_OUT, silence, steps, writeFile } from './support/scripted-model.ts';

const LATIN_1 = Buffer.from('Café', 'latin1');
const send = async (box, to: string, more = {}) =>
  (await box.aweek['delegate-task'].send({ to, prompt: 'Do it.', ...more })).task.id as string;
const statusOf = async (box, id: string) => (await box.task(id)).status;

describe('a damaged file', () => {
  test('that every run needs holds its agent, and costs no task', async () => {
    const box = await sandbox();
    const ids = [];
    for (const [agent, file] of Object.entries({ ada: 'plan.md', bo: 'handed-on.json' })) {
      await box.hire(agent);
      box.write(`.aweek/agents/${agent}/${file}`, LATIN_1);
      ids.push(await send(box, agent));
    }
    await box.tick();
    for (const id of ids)
      expect(await box.aweek.tasks.show({ id })).toMatchObject({
        task: { status: 'pending', attempts: 0 },
        why: { reason: expect.stringContaining('is not UTF-8') },
      });
  });

  test('of a past week, into which a routine catches up, stops no other agent', async () => {
    const box = await sandbox({ now: '2027-01-09T12:00:00Z' });
    for (const agent of ['ada', 'bo']) await box.hire(agent);
    await box.aweek.routines.add({ agent: 'ada', title: 'Daily', prompt: 'Look.', cron: '0 9 * * *' });
    const id = await send(box, 'bo');
    box.write('.aweek/agents/ada/weekly-plans/2027-W01.json', '{');
    box.moveClock('2027-01-11T12:00:00Z');
    await box.tick();
    expect(await statusOf(box, id)).toBe('completed');
    expect(await box.notifications()).toMatchObject([{ agent: 'ada', body: expect.stringContaining('2027-W01.json') }]);
  });

  test("of a recipient neither fails the sender's tasks nor loses it the result", async () => {
    const box = await sandbox({ script: () => 'Prices rose.' });
    for (const agent of ['lead', 'ada']) await box.hire(agent);
    await send(box, 'ada', { from: 'lead' });
    await box.tick();
    const files = Object.keys(box.snapshot('.aweek/agents/ada')).filter((path) => /\/(runs|weekly-plans)\//.test(path));
    expect(files).toHaveLength(2);
    for (const file of files) {
      const sound = box.read(file);
      box.write(file, '{');
      const id = await send(box, 'lead');
      await box.tick();
      box.write(file, sound);
      expect(await statusOf(box, id)).toBe('completed');
      expect(box.model.requests.at(-1).prompt).not.toContain('<result>');
    }
    await send(box, 'lead');
    await box.tick();
    expect(box.model.requests.at(-1).prompt).toMatch(/<result>[^<]*Prices rose\./);
  });

  test('of a bystander does not keep a sender waiting for work that is gone', async () => {
    const delegate = aweekTool('delegate', { to: 'ada', prompt: 'Look.', wait: true });
    const box = await sandbox({ script: steps(delegate, 'Waiting.') });
    for (const agent of ['lead', 'ada', 'bo']) await box.hire(agent);
    await box.aweek.manage.pause({ agent: 'ada' });
    const id = await send(box, 'lead');
    await box.tick();
    box.write('.aweek/agents/bo/weekly-plans/2020-W01.json', '{');
    await box.aweek.manage.delete({ agent: 'ada', confirmed: true });
    box.model.script = () => 'Done.';
    await box.tick();
    expect(await statusOf(box, id)).toBe('completed');
  });

  test('that is met in the middle of a run leaves the task to go on', async () => {
    const box = await sandbox();
    await box.hire('writer');
    const id = await send(box, 'writer');
    const sound = box.read('.aweek/agents/writer.json');
    box.model.script = () => {
      box.write('.aweek/agents/writer.json', '{');
      return { calls: [writeFile('notes.md', 'Notes')] };
    };
    await box.tick();
    box.write('.aweek/agents/writer.json', sound);
    expect(await box.task(id)).toMatchObject({ status: 'pending', attempts: 0 });
  });
});

test("a value in .env that is also one of aweek's own words changes no outcome", async () => {
  const box = await sandbox({
    script: steps(aweekTool('report', { outcome: 'failed', summary: 'No data.' }), 'Over.'),
  });
  await box.hire('writer');
  box.write('.aweek/agents/writer/.env', 'AWS_PROFILE=default\nSHOW=failed\nKIND=result\n');
  const failing = await send(box, 'writer');
  await box.tick();
  const { task, runs } = await box.aweek.tasks.show({ id: failing });
  expect(task).toMatchObject({ status: 'failed', cause: 'reported' });
  expect(box.read(`.aweek/agents/writer/transcripts/${runs[0].id}.jsonl`)).toContain('"type":"tool-result"');

  let probes = 0;
  box.model.script = () => (++probes === 1 ? LOGGED_OUT : 'Done.');
  const parked = await send(box, 'writer');
  await box.tick();
  expect([await statusOf(box, parked), probes]).toEqual(['pending', 1]);
});

test('a failure that was reported just before an interruption still decides the task', async () => {
  const report = aweekTool('report', { outcome: 'failed', summary: 'The archive is gone.' });
  const box = await sandbox({ script: steps(report, LOGGED_OUT) });
  await box.hire('writer');
  const id = await send(box, 'writer');
  await box.tick();
  box.model.script = () => 'I have reported already.';
  await box.tick();
  expect(await box.task(id)).toMatchObject({ status: 'failed', reason: expect.stringContaining('archive is gone') });

  await box.aweek.tasks.retry({ id });
  await box.tick();
  expect(await statusOf(box, id)).toBe('completed');
});

test('what a crashed run or a check leaves in the deliverables is masked, and the files are on record', async () => {
  const leak = ({ prompt }) => ({ calls: [writeFile(`${deliverablesIn(prompt)}/leak.txt`, 'key: hunter2-hunter2')] });
  const box = await sandbox({ script: steps(leak, silence) });
  await box.hire('writer');
  box.write('.aweek/agents/writer/.env', 'API_SECRET=hunter2-hunter2\n');
  const id = await send(box, 'writer', { verify: 'echo "$API_SECRET" > "$AWEEK_DELIVERABLES_DIR/check.log"' });
  const folder = `.aweek/agents/writer/artifacts/${id}`;
  await box.cli(['heartbeat']);
  await box.model.requested(({ step }) => step === 1);
  const run = readRun(new Project(box.dir), (await box.task(id)).runs[0]);
  await box.aweek.manage.pause({ agent: 'writer' });
  signalOwn(box, parentOf(run.process.pid), 'SIGKILL');
  await box.tick();
  expect(box.read(`${folder}/leak.txt`)).toBe('key: [secret]');

  box.model.script = () => 'Done.';
  await box.aweek.manage.resume({ agent: 'writer' });
  await box.tick();
  expect(box.read(`${folder}/check.log`)).toBe('[secret]\n');
  expect((await box.aweek.tasks.show({ id })).runs.flatMap(({ files = [] }) => files)).toEqual([`${folder}/leak.txt`]);
});

test('an old file does not pass a check that was added during the run', async () => {
  const box = await sandbox();
  await box.hire('writer');
  box.write('report.md', 'Last year.');
  const id = await send(box, 'writer');
  box.model.script = async () => {
    await box.aweek.plan.adjust({
      agent: 'writer',
      changes: [{ op: 'update', id, set: { verify: { files: ['report.md'] } } }],
    });
    return 'Done.';
  };
  await box.tick();
  expect(await box.task(id)).toMatchObject({ status: 'failed', cause: 'check-failed' });
});

describe('under a heartbeat', () => {
  async function watched() {
    const box = await sandbox({ config: { heartbeatIntervalSec: 86_400 } });
    await box.hire('writer');
    box.start(['heartbeat', '--watch']);
    await eventually(() => existsSync(box.path('.aweek/heartbeat')));
    return box;
  }

  test('work that queued behind a job started by hand follows it without waiting for a tick', async () => {
    const box = await watched();
    const lastTick = async () => (await box.aweek.summary.team()).heartbeat.lastTickAt;
    let queued: string;
    box.model.script = async () => {
      if (queued) return 'Done.';
      const before = await eventually(lastTick);
      queued = await send(box, 'writer');
      await eventually(async () => (await lastTick()) !== before);
      return 'Done.';
    };
    await box.aweek.tasks.runNow({ agent: 'writer', prompt: 'Now.' });
    await eventually(async () => queued && (await statusOf(box, queued)) === 'completed');
  });

  test('a change that was stored is acknowledged even when the wake fails', async () => {
    const box = await watched();
    mkdirSync(box.path('.aweek/heartbeat/alarm.new'));
    expect(await statusOf(box, await send(box, 'writer'))).toBeDefined();
    rmSync(box.path('.aweek/heartbeat/alarm.new'), { recursive: true });
  });
});
