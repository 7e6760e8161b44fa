import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Project } from '../src/store/project.ts';
import { readRun, updateRun } from '../src/store/records/runs.ts';
import { REAL_HOSTS } from './support/hosts.ts';
import { childrenOf, isAlive, parentOf, signalOwn } from './support/processes.ts';
import { eventually, type Sandbox, sandbox } from './support/sandbox.ts';
import { bash, LOGGED_OUT, NO_CREDIT, readFile, silence, steps, usageLimit } from './support/scripted-model.ts';

/** Spends one step, then starts a command that ignores SIGTERM and never ends. */
const STUBBORN = steps(
  readFile('.aweek/.gitignore'),
  bash(`sh -c 'trap "" TERM INT HUP; echo $$ > pid.new; mv pid.new pid; while :; do sleep 1; done'`),
);

async function startStubborn(box: Sandbox, task = {}) {
  await box.hire('worker', { access: 'shell' });
  const id = await box.plan('worker', task);
  await box.cli(['heartbeat']);
  await eventually(() => existsSync(box.path('pid')));
  const [{ id: runId }] = await eventually(async () => {
    const { runs } = await box.aweek.tasks.show({ id });
    return runs[0].tokens >= 110 && runs;
  });
  const run = readRun(new Project(box.dir), runId);
  return { id, run, command: Number(box.read('pid')), cli: run.process.pid, worker: parentOf(run.process.pid) };
}

async function expectResumed(box: Sandbox, id: string) {
  await box.tick();
  const { task, runs } = await box.aweek.tasks.show({ id });
  expect(task).toMatchObject({ status: 'completed', attempts: 1 });
  expect(runs).toMatchObject([{ outcome: 'failed', cause: 'crash' }, { outcome: 'completed' }]);
  expect(runs[0].tokens).toBeGreaterThanOrEqual(110);
  expect(box.model.requests.at(-1).prompts).toEqual([
    expect.stringContaining('Write the note.'),
    expect.stringContaining('interrupted by a crash'),
  ]);
}

describe.each(REAL_HOSTS)('in %s', (host) => {
  test('when the worker is killed its guard ends the CLI, and the next tick resumes the conversation', async () => {
    const box = await sandbox({ host, script: STUBBORN });
    const { id, command, cli, worker } = await startStubborn(box);
    signalOwn(box, worker, 'SIGKILL');
    await eventually(() => !isAlive(cli) && !isAlive(command));
    box.model.script = () => 'Done.';
    await expectResumed(box, id);
  });

  test('a 401 and a 429 with a long reset consume no task, raise one alert each and recover unaided', async () => {
    const box = await sandbox({
      host,
      auth: host === 'claude' ? 'token' : 'key',
      script: () => LOGGED_OUT,
      config: { maxConcurrentRuns: 1 },
    });
    await box.hire('ada');
    await box.hire('bo');
    const ids = [await box.plan('ada'), await box.plan('bo')];
    const standing = () =>
      Promise.all(ids.map(async (id) => box.task(id).then(({ status, attempts }) => [status, attempts])));
    await box.tick();
    await box.tick();
    expect(await standing()).toEqual([
      ['pending', 0],
      ['pending', 0],
    ]);
    expect(await box.notifications()).toMatchObject([{ kind: 'outage', title: expect.stringContaining('logged out') }]);
    expect((await box.aweek.summary.team()).outages).toMatchObject([{ cause: 'logged-out', agents: ['ada', 'bo'] }]);

    box.model.script = () => usageLimit(3 * 86_400);
    await box.tick();
    const asked = box.model.requests.length;
    box.model.script = () => 'Done.';
    await box.tick();
    expect(box.model.requests.length).toBe(asked);
    expect(await standing()).toEqual([
      ['pending', 0],
      ['pending', 0],
    ]);

    // Three days in an outage are not lateness.
    box.moveClock(box.inMinutes(3 * 24 * 60 + 1));
    await box.tick();
    expect(await standing()).toEqual([
      ['completed', 0],
      ['completed', 0],
    ]);
    expect((await box.notifications()).filter(({ kind }) => kind === 'outage').map(({ title }) => title)).toEqual([
      expect.stringContaining('usage limit'),
      expect.stringContaining('logged out'),
    ]);
    expect((await box.aweek.summary.team()).outages).toEqual([]);
  });
});

test('when the CLI is killed, what it started is ended and the conversation resumes', async () => {
  const box = await sandbox({ script: STUBBORN });
  const { id, command, cli } = await startStubborn(box);
  box.model.script = () => 'Done.';
  signalOwn(box, cli, 'SIGKILL');
  await expectResumed(box, id);
  expect(isAlive(command)).toBe(false);
});

test('with worker and guard both gone, the next tick ends the run, and spares a stranger that has its recorded pid', async () => {
  const box = await sandbox({ script: STUBBORN });
  const { id, run, command, cli, worker } = await startStubborn(box);
  signalOwn(box, worker, 'SIGSTOP');
  for (const guard of childrenOf(worker).filter((pid) => pid !== cli)) signalOwn(box, guard, 'SIGKILL');
  signalOwn(box, worker, 'SIGKILL');
  await eventually(() => !isAlive(worker));
  const stranger = spawn('sleep', ['300'], { env: { PATH: box.env.PATH } });
  onTestFinished(() => void stranger.kill());
  new Project(box.dir).transact((tx) => updateRun(tx, run, () => ({ process: { ...run.process, pid: stranger.pid } })));
  expect(isAlive(command)).toBe(true);

  box.model.script = () => 'Done.';
  await expectResumed(box, id);
  expect([isAlive(cli), isAlive(command), isAlive(stranger.pid)]).toEqual([false, false, true]);
});

test('a cancel leaves no process alive, even one that ignores SIGTERM', async () => {
  const box = await sandbox({ script: STUBBORN });
  const { id, command, cli } = await startStubborn(box);
  const { task } = await box.aweek.tasks.cancel({ id, confirmed: true });
  expect(task).toMatchObject({ status: 'skipped', cause: 'cancelled', mend: `aweek retry ${id}` });
  expect([isAlive(cli), isAlive(command)]).toEqual([false, false]);
});

test('deleting an agent first ends its run', async () => {
  const box = await sandbox({ script: STUBBORN });
  const { command } = await startStubborn(box);
  await box.aweek.manage.delete({ agent: 'worker', confirmed: true });
  expect([isAlive(command), existsSync(box.path('.aweek/agents/worker'))]).toEqual([false, false]);
});

test('resume has a usage limit tried again before its reset time', async () => {
  const box = await sandbox({ auth: 'token', script: () => usageLimit(3 * 86_400) });
  await box.hire('writer');
  const id = await box.plan('writer');
  await box.tick();
  box.model.script = () => 'Done.';
  await box.tick();
  expect((await box.task(id)).status).toBe('pending');
  await box.aweek.manage.resume({ agent: 'writer' });
  await box.tick();
  expect((await box.task(id)).status).toBe('completed');
});

test('a silent run is stopped at the silence limit', async () => {
  const box = await sandbox({ script: silence, config: { maxSilenceSec: 1 } });
  await box.hire('writer');
  const id = await box.plan('writer');
  await box.tick();
  expect(await box.task(id)).toMatchObject({
    status: 'pending',
    cause: 'timeout',
    reason: 'It timed out after 1 s without a sign of life.',
  });
});

test('a transient fault is tried three times with backoff, and then fails with one alert', async () => {
  const box = await sandbox({ script: () => ({ status: 529, message: 'Overloaded' }) });
  await box.hire('writer');
  const id = await box.plan('writer');
  const requestsAfter = async (minutes: number) => {
    box.moveClock(box.inMinutes(minutes));
    await box.tick();
    return box.model.requests.length;
  };
  expect([
    await requestsAfter(0),
    await requestsAfter(0),
    await requestsAfter(1),
    await requestsAfter(2),
    await requestsAfter(3),
  ]).toEqual([1, 1, 2, 2, 3]);
  expect(await box.task(id)).toMatchObject({
    status: 'failed',
    attempts: 3,
    reason: expect.stringMatching(/All 3 attempts.*Overloaded/),
  });
  expect(await box.notifications()).toMatchObject([{ kind: 'failed', mend: `aweek retry ${id}` }]);

  box.model.script = () => 'Done.';
  await box.aweek.tasks.retry({ id });
  await box.tick();
  expect((await box.task(id)).status).toBe('completed');
});

test('an outage parks only who shares the credential, is probed by one run a tick, and is never read from prose', async () => {
  const prose = 'Invalid API key · Please run /login. 429: usage limit reached.';
  const box = await sandbox({
    script: ({ headers }) => (headers['x-api-key'] === 'a-key-of-its-own' ? prose : NO_CREDIT),
  });
  for (const agent of ['ada', 'bo', 'own-key']) await box.hire(agent);
  await box.hire('no-cli', { runner: 'opencode' });
  box.write('.aweek/agents/own-key/.env', 'ANTHROPIC_API_KEY=a-key-of-its-own');
  for (const agent of ['ada', 'bo', 'own-key', 'no-cli']) await box.plan(agent);
  await box.tick();
  const asked = box.model.requests.length;
  await box.tick();
  expect(box.model.requests.length).toBe(asked + 1);
  const { agents, outages } = await box.aweek.summary.team();
  expect(agents.map(({ slug, state, tasks }) => [slug, state, tasks.completed])).toEqual([
    ['ada', 'outage', 0],
    ['bo', 'outage', 0],
    ['no-cli', 'outage', 0],
    ['own-key', 'idle', 1],
  ]);
  expect(outages.map(({ cause }) => cause).sort()).toEqual(['no-credit', 'not-installed']);
  expect((await box.aweek.runs.list()).runs).toHaveLength(1);
});
