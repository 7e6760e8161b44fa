import { execFileSync, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { holderByLsof, holderOf } from '../../src/process/lock-holder.ts';
import { findOnPath } from '../../src/process/path.ts';
import { isLocked, waitForLock } from '../../src/store/locks.ts';
import { Project } from '../../src/store/project.ts';
import { readRun } from '../../src/store/records/runs.ts';
import { isAlive, signalOwn } from '../support/processes.ts';
import { eventually, type Sandbox, sandbox } from '../support/sandbox.ts';
import { bash, report, steps } from '../support/scripted-model.ts';

const lockFile = (box: Sandbox, name: string) => box.path(`.aweek/.locks/${name}.lock`);

async function stoppedHolder(box: Sandbox, name: string) {
  const script = join(import.meta.dirname, '../support/hold-lock.cjs');
  const holder = spawn(process.execPath, [script, lockFile(box, name)], { env: box.env });
  onTestFinished(() => void holder.kill('SIGKILL'));
  await eventually(() => holderOf(lockFile(box, name))?.isStopped);
  return holder;
}

const waitsForGo = steps(
  bash('echo $$ > pid.new; mv pid.new pid; until [ -e go ]; do sleep 0.1; done'),
  report('done', 'Done.'),
  'Done.',
);

async function startRun(box: Sandbox, task = {}) {
  await box.hire('worker', { access: 'shell' });
  const id = await box.plan('worker', task);
  await box.cli(['heartbeat']);
  await eventually(() => existsSync(box.path('pid')));
  const [{ id: runId }] = (await box.aweek.tasks.show({ id })).runs;
  return { id, run: readRun(new Project(box.dir), runId) };
}

test('a tick, a command and doctor each name the stopped process that holds the write lock', async () => {
  const box = await sandbox();
  await box.hire('writer');
  const holder = await stoppedHolder(box, 'write');
  const commands = [['heartbeat'], ['pause', 'writer'], ['doctor']];
  for (const { code, stdout, stderr } of await Promise.all(commands.map((command) => box.cli(command)))) {
    expect(code).toBe(1);
    expect((stdout + stderr).replace(/\s+/g, ' ')).toMatch(
      new RegExp(`write lock is held by process ${holder.pid} \\(hold-lock.*stopped.*kill -CONT ${holder.pid}`),
    );
  }
  holder.kill('SIGCONT');
  expect(await box.cli(['pause', 'writer'])).toMatchObject({ code: 0 });
});

test('a stopped tick is named if it holds the heartbeat, and passed by if it only waits for it', async () => {
  const box = await sandbox();
  await box.hire('writer');
  const id = await box.plan('writer');
  await stoppedHolder(box, 'next-heartbeat');
  const holder = await stoppedHolder(box, 'heartbeat');
  expect(await box.cli(['heartbeat'])).toMatchObject({ code: 1, stderr: expect.stringContaining(`${holder.pid}`) });
  holder.kill('SIGKILL');
  await box.cli(['heartbeat']);
  await eventually(async () => (await box.task(id)).status === 'completed');
});

test('a holder that is not stopped is waited for, but not for ever', async () => {
  const box = await sandbox();
  const held = await waitForLock(lockFile(box, 'write'));
  await expect(waitForLock(lockFile(box, 'write'), 1)).rejects.toThrow(`long time by process ${process.pid}`);
  const waiting = box.cli(['hire', 'writer', '--description', 'Writes', '--prompt', 'You write.']);
  held.release();
  expect(await waiting).toMatchObject({ code: 0 });
});

test.runIf(findOnPath('lsof', { PATH: '/usr/bin:/usr/sbin' }))('lsof finds the holder too, as on macOS', async () => {
  const box = await sandbox();
  const { pid } = await stoppedHolder(box, 'write');
  const command = expect.stringContaining('hold-lock.cjs');
  expect(holderByLsof(lockFile(box, 'write'))).toEqual({ pid, command, isStopped: true });
});

test("a run's time limit fires while the write lock is stuck, and its spend is stored afterwards", async () => {
  let holder: Awaited<ReturnType<typeof stoppedHolder>>;
  const jam = async () => {
    holder = await stoppedHolder(box, 'write');
    return { calls: [bash('sleep 600')] };
  };
  const box = await sandbox({ script: steps(bash('echo $PPID > pid'), jam) });
  const { id, run } = await startRun(box, { timeoutSec: 12 });
  await eventually(() => holder && !isAlive(run.process.pid));

  box.model.script = () => 'Done.';
  holder.kill('SIGKILL');
  const first = await eventually(async () => (await box.aweek.tasks.show({ id })).runs.find(({ outcome }) => outcome));
  expect(first).toMatchObject({ cause: 'timeout' });
  expect(first.tokens).toBeGreaterThanOrEqual(220);
});

test('a stopped worker is named by doctor and by a tick that waits for it, and its run is not taken for crashed', async () => {
  const box = await sandbox({ script: waitsForGo });
  const { id, run } = await startRun(box);
  signalOwn(box, run.worker.pid, 'SIGSTOP');
  onTestFinished(() => void (isAlive(run.worker.pid) && signalOwn(box, run.worker.pid, 'SIGCONT')));
  for (const { stdout, stderr } of await Promise.all([box.cli(['doctor']), box.cli(['heartbeat', '--wait'])]))
    expect(stdout + stderr).toContain(`${run.worker.pid}`);
  signalOwn(box, run.worker.pid, 'SIGCONT');
  box.write('go', '');
  await box.tick();
  expect((await box.aweek.tasks.show({ id })).runs).toMatchObject([{ outcome: 'completed' }]);
});

test.each([`find . -name '*.lock' -delete`, 'rm -r .aweek/.locks'])('after `%s` there is one run', async (command) => {
  const box = await sandbox({ script: waitsForGo });
  const { id, run } = await startRun(box);
  // Stopped, it cannot take its locks again before the tick looks.
  signalOwn(box, run.worker.pid, 'SIGSTOP');
  execFileSync('sh', ['-c', command], { cwd: box.dir });
  await box.cli(['heartbeat']);
  signalOwn(box, run.worker.pid, 'SIGCONT');
  expect(isAlive(Number(box.read('pid')))).toBe(true);

  await eventually(() => isLocked(lockFile(box, 'agent-worker')) && isLocked(lockFile(box, 'slot-0')));
  box.write('go', '');
  await box.tick();
  expect((await box.aweek.tasks.show({ id })).runs).toMatchObject([{ outcome: 'completed' }]);
});
