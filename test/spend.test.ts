// No way round a limit: parallel workers, damaged files, deleting an agent, changing the zone.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, renameSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { runId } from '../src/core/outcome/run.ts';
import { MEBIBYTE } from '../src/files/text-file.ts';
import { ownProgram } from '../src/process/installation.ts';
import { Project } from '../src/store/project.ts';
import { readRun, runsOfDay, saveRun, updateRun } from '../src/store/records/runs.ts';
import { eventually, type Sandbox, sandbox } from './support/sandbox.ts';
import { type ModelRequest, readFile, report, reportsDone, steps, subagent } from './support/scripted-model.ts';

const costing = (input: number) =>
  steps({ calls: [report('done', 'Done.')], usage: { input: 1 } }, { text: 'Done.', usage: { input: input - 1 } });
const slugOf = ({ system }: ModelRequest) => /You are ([\w-]+)\./.exec(system)?.[1];
const budgetOf = async (box: Sandbox, agent: string) => (await box.aweek.summary.agent({ agent })).budget;
const runFileOf = (box: Sandbox, slug: string) =>
  `.aweek/agents/${slug}/runs/${readdirSync(box.path(`.aweek/agents/${slug}/runs`))[0]}`;

async function hireAndPlan(box: Sandbox, slugs: string[]): Promise<string[]> {
  const ids = [];
  for (const slug of slugs) ids.push(await box.hire(slug).then(() => box.plan(slug)));
  return ids;
}

async function spend(box: Sandbox, agent: string, tokens: number): Promise<void> {
  box.model.script = costing(tokens);
  await box.plan(agent);
  await box.tick();
}

describe('parallel workers', () => {
  test('five agents with subagents pass the team limit by two steps at most, and run side by side far from it', async () => {
    const slugs = ['a', 'b', 'c', 'd', 'e'];
    const box = await sandbox({ config: { teamTokenLimit: 30_000, maxConcurrentRuns: 5 } });
    box.model.script = async () => {
      await eventually(async () => (await box.aweek.runs.list({})).runs.length >= 5);
      return { calls: [subagent('Help.'), subagent('Help more.')], usage: { input: 20_000 } };
    };
    const ids = await hireAndPlan(box, slugs);
    await box.tick();
    expect(box.model.reported.input).toBeLessThanOrEqual(70_000);
    for (const id of ids) expect(await box.task(id)).toMatchObject({ status: 'pending', cause: 'budget', attempts: 0 });

    box.model.requests.length = 0;
    box.model.script = async (request) => {
      for (const slug of slugs) await box.model.requested((each) => slugOf(each) === slug);
      return reportsDone(request);
    };
    await box.aweek.config.edit({ key: 'teamTokenLimit', value: 2_000_000, confirmed: true });
    await box.tick();
    for (const id of ids) expect((await box.task(id)).status).toBe('completed');
  });

  test("a step waits for others' beyond the silence limit, and goes once their workers are dead", async () => {
    const box = await sandbox({ config: { teamTokenLimit: 30_000 } });
    box.model.script = (request) => (slugOf(request) === 'late' ? reportsDone(request) : new Promise(() => {}));
    const [node, script] = ownProgram('worker');
    const startWorker = () => {
      const worker = spawn(node, [script, box.dir], { env: box.env, stdio: 'ignore' });
      onTestFinished(() => void worker.kill('SIGKILL'));
      return worker;
    };
    await hireAndPlan(box, ['a', 'b']);
    const holders = [startWorker(), startWorker()];
    await box.model.requested(() => box.model.requests.length === 2);

    await box.aweek.config.edit({ key: 'maxSilenceSec', value: 3, confirmed: true });
    const [id] = await hireAndPlan(box, ['late']);
    const waiter = startWorker();
    await eventually(async () => (await box.task(id)).status === 'in-progress');
    await sleep(5000);
    expect(box.model.requests).toHaveLength(2);
    for (const holder of holders) holder.kill('SIGKILL');
    await once(waiter, 'exit');
    expect(await box.task(id)).toMatchObject({ status: 'completed', runs: [expect.any(String)] });
  });
});

describe('spend that cannot be read', () => {
  test('holds the whole team under a team limit, with the reason, and only its own agent without one', async () => {
    const box = await sandbox({ config: { teamTokenLimit: 5000 } });
    await box.hire('spender');
    await spend(box, 'spender', 6000);
    const [id] = await hireAndPlan(box, ['other']);
    const waiting = async () => {
      await box.tick();
      return (await box.aweek.heartbeat.dryRun()).decisions.find(({ taskId }) => taskId === id);
    };

    const runs = box.path('.aweek/agents/spender/runs');
    renameSync(runs, box.path('moved'));
    expect(await waiting()).toMatchObject({ waitsFor: 'mend', mend: 'aweek restore' });
    renameSync(box.path('moved'), runs);
    box.write('.aweek/agents/spender.json', '{');
    expect(await waiting()).toMatchObject({ waitsFor: 'team-budget' });
    renameSync(box.path('.aweek/agents/spender.json'), box.path('moved.json'));
    expect(await waiting()).toMatchObject({ waitsFor: 'team-budget' });
    renameSync(box.path('.aweek/agents/spender'), box.path('moved'));
    expect(await waiting()).toMatchObject({ waitsFor: 'mend', mend: 'aweek restore' });
    renameSync(box.path('moved'), box.path('.aweek/agents/spender'));
    const file = runFileOf(box, 'spender');
    box.write(file, '{');
    expect(await waiting()).toMatchObject({ waitsFor: 'mend', reason: expect.stringContaining(box.path(file)) });

    await box.aweek.config.edit({ key: 'teamTokenLimit', value: 0, confirmed: true });
    await box.tick();
    expect((await box.task(id)).status).toBe('completed');
  });

  test.each([
    ["a teammate's run file", (box: Sandbox) => runFileOf(box, 'spender')],
    ["the agent's own file", () => '.aweek/agents/writer.json'],
    ['the mark of the week', () => '.aweek/spend/week.json'],
  ])('stops a run when it is %s, costing no attempt and losing no spend', async (_, fileOf) => {
    const box = await sandbox({ config: { teamTokenLimit: 1_000_000 } });
    await box.hire('spender');
    await spend(box, 'spender', 1000);
    const [id] = await hireAndPlan(box, ['writer']);
    const file = fileOf(box);
    const sound = box.read(file);
    box.model.requests.length = 0;
    box.model.script = () => {
      box.write(file, '{');
      return { calls: [readFile('notes.md')], usage: { input: 700 } };
    };
    await box.tick();
    await box.tick();
    expect(box.model.requests).toHaveLength(1);
    box.write(file, sound);
    const reason = expect.stringContaining(box.path(file));
    expect(await box.task(id)).toMatchObject({ status: 'pending', cause: 'budget', attempts: 0, reason });
    expect((await budgetOf(box, 'writer')).used).toBeGreaterThanOrEqual(700);
  });
});

test("a deleted agent's spend stays in the team's count and in usage, and its slug gets no new budget", async () => {
  const box = await sandbox({ config: { teamTokenLimit: 100_000 } });
  await box.hire('writer');
  await spend(box, 'writer', 2000);
  await box.aweek.manage.topUp({ agent: 'writer', confirmed: true });
  await spend(box, 'writer', 6000);
  const file = runFileOf(box, 'writer');
  const sound = box.read(file);
  box.write(file, '{');
  const remove = () => box.aweek.manage.delete({ agent: 'writer', deleteIdentity: true, confirmed: true });
  await expect(remove()).rejects.toThrow(box.path(file));
  box.write(file, sound);

  for (const _ of ['once', 'twice']) {
    await remove();
    expect((await box.aweek.summary.team()).teamBudget.used).toBe(8000);
    for (const input of [{}, { agent: 'writer' }])
      expect((await box.aweek.usage.breakdown(input)).rows).toMatchObject([{ agent: 'writer', runs: 2, tokens: 8000 }]);
    await box.hire('writer', { weeklyTokenLimit: 5000 });
    expect(await box.aweek.summary.agent({ agent: 'writer' })).toMatchObject({
      state: 'out-of-budget',
      budget: { used: 6000 },
    });
  }
  await box.aweek.manage.topUp({ agent: 'writer', confirmed: true });
  expect((await budgetOf(box, 'writer')).used).toBe(0);
});

test.each([
  // Spent on Monday in Sydney, when it is Sunday in Berlin; and on Sunday in Berlin, before Sydney's Monday.
  [
    'Australia/Sydney',
    'Europe/Berlin',
    'by command',
    '2027-03-07T21:00:00Z',
    '2027-03-14T22:30:00Z',
    '2027-03-14T23:01:00Z',
  ],
  [
    'Europe/Berlin',
    'Australia/Sydney',
    'by hand',
    '2027-03-07T11:00:00Z',
    '2027-03-07T22:30:00Z',
    '2027-03-07T23:01:00Z',
  ],
])('changing the zone from %s to %s %s renews no budget', async (timeZone, next, how, now, stillSpent, renewed) => {
  const box = await sandbox({ timeZone, now, config: { teamTokenLimit: 100_000 } });
  await box.hire('writer', { weeklyTokenLimit: 5000 });
  await spend(box, 'writer', 6000);
  if (how === 'by command') await box.aweek.config.edit({ key: 'timeZone', value: next, confirmed: true });
  else box.write('.aweek/config.json', box.read('.aweek/config.json').replace(timeZone, next));
  const usedAt = async (time: string) => {
    box.moveClock(time);
    const { agents, teamBudget } = await box.aweek.summary.team();
    return [agents[0].state, agents[0].budget.used, teamBudget.used];
  };
  for (const time of ['2027-03-07T22:00:00Z', stillSpent])
    expect(await usedAt(time)).toEqual(['out-of-budget', 6000, 6000]);
  expect(await usedAt(renewed)).toEqual(['idle', 0, 0]);
});

test('the forecast counts from a top-up', async () => {
  const box = await sandbox({ now: '2027-03-10T09:00:00Z' });
  await box.hire('writer', { weeklyTokenLimit: 60_000 });
  await spend(box, 'writer', 50_000);
  await box.plan('writer', { runAt: box.inMinutes(60) });
  const shown = async () => (await box.cli(['plan', 'show', 'writer'])).stdout.replace(/\s+/g, ' ');
  expect(await shown()).toContain('(50k used). It would run out');
  box.moveClock(box.inMinutes(1));
  await box.aweek.manage.topUp({ agent: 'writer', confirmed: true });
  expect(await shown()).toMatch(/The limit is 60k tokens\.(?! It would)/);
});

test('a run that repeats itself fails, and says why', async () => {
  const box = await sandbox({
    script: steps(...Array(25).fill(readFile('notes.md')), report('done', 'Done.'), 'Done.'),
  });
  const [id] = await hireAndPlan(box, ['writer']);
  await box.tick();
  const reason = expect.stringContaining('same calls');
  expect(await box.task(id)).toMatchObject({ status: 'failed', cause: 'repeating', reason });
  expect(box.model.requests).toHaveLength(10);
  expect((await box.cli(['logs', id])).stdout).toContain('repeating itself');
});

test("a day's runs go on in further files, so that none grows past what is read", async () => {
  const box = await sandbox();
  await box.hire('writer');
  const project = new Project(box.dir);
  const at = '2027-03-10T09:00:00.000Z';
  const ids = Array.from({ length: 9 }, (_, index) => runId(Date.parse(at), String(index)));
  const rest = {
    agent: 'writer',
    taskId: 'task-1',
    title: 'Long',
    source: 'plan',
    runner: 'claude',
    access: 'edit',
    startedAt: at,
  } as const;
  for (const id of ids)
    project.transact((tx) => saveRun(tx, { ...rest, id, spend: [], summary: 'x'.repeat(1_500_000) }));
  for (const id of [ids[0], ids[4]])
    project.transact((tx) => updateRun(tx, { id, agent: 'writer' }, () => ({ title: 'Changed' })));

  expect(runsOfDay(project, 'writer', '2027-03-10').map(({ id }) => id)).toEqual(ids);
  expect(readRun(project, ids[4]).title).toBe('Changed');
  const folder = box.path('.aweek/agents/writer/runs');
  expect(readdirSync(folder).map((name) => statSync(`${folder}/${name}`).size < 5 * MEBIBYTE)).toEqual([
    true,
    true,
    true,
  ]);
});
