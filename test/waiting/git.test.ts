import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isAlive } from '../support/processes.ts';
import { makeRepository } from '../support/repository.ts';
import { eventually, type SandboxOptions, sandbox } from '../support/sandbox.ts';
import { bash, report, reportsDone, steps } from '../support/scripted-model.ts';

/** A repository whose filter, once `hang` has named it, notes its pid and never ends. */
async function filtered(options: SandboxOptions = {}) {
  const box = await sandbox({
    script: steps(bash('echo more >> data.bin'), report('done', 'Done.'), 'Done.'),
    ...options,
  });
  const gitIn = makeRepository(box, { '.gitattributes': '*.bin filter=slow\n', 'data.bin': 'data\n' });
  await box.hire('coder', { access: 'shell' });
  const command = `echo $$ > ${box.dir}/pid.new; mv ${box.dir}/pid.new ${box.dir}/pid; exec sleep 600`;
  return {
    ...box,
    gitIn,
    hang: (filter: 'smudge' | 'clean') => gitIn(box.dir, 'config', `filter.slow.${filter}`, command),
    filterPid: () => eventually(() => existsSync(box.path('pid')) && Number(box.read('pid'))),
  };
}

test('a cancel ends a checkout that hangs', async () => {
  const box = await filtered();
  box.hang('smudge');
  const id = await box.plan('coder', { isolation: 'worktree' });
  await box.cli(['heartbeat']);
  const filter = await box.filterPid();
  expect(await box.cli(['cancel', id, '--yes'])).toMatchObject({ code: 0 });
  expect(await box.task(id)).toMatchObject({ status: 'skipped', cause: 'cancelled' });
  expect(isAlive(filter)).toBe(false);
});

test("the run's time limit ends it too, and the reason names git", async () => {
  const box = await filtered();
  box.hang('smudge');
  const id = await box.plan('coder', { isolation: 'worktree', timeoutSec: 5 });
  await box.tick();
  expect(await box.task(id)).toMatchObject({
    status: 'failed',
    reason: expect.stringMatching(/git worktree add.*filter/),
  });
  expect([isAlive(await box.filterPid()), box.model.requests]).toEqual([false, []]);
});

test('finished work is completed and kept although counting its changes hangs', async () => {
  const box = await filtered();
  // Preparing the worktree runs the filter too, so it hangs only once the agent has begun.
  const work = box.model.script;
  box.model.script = (request) => {
    box.hang('clean');
    return work(request);
  };
  const id = await box.plan('coder', { isolation: 'worktree', timeoutSec: 10 });
  await box.tick();
  const { task, runs } = await box.aweek.tasks.show({ id });
  expect([task.status, runs[0].worktree.diffStat]).toEqual([
    'completed',
    expect.stringContaining('did not end within'),
  ]);
  expect(existsSync(join(runs[0].worktree.keptAt, 'data.bin'))).toBe(true);
});

test('pruning that hangs holds up no task and no other tick', async () => {
  // The same size, so that git has to read the file to compare it.
  const box = await filtered({ script: steps(bash('echo more > data.bin'), report('blocked', 'Stuck.'), 'Stuck.') });
  const id = await box.plan('coder', { isolation: 'worktree' });
  await box.tick();
  await box.aweek.tasks.cancel({ id, confirmed: true });
  box.hang('clean');
  box.model.script = reportsDone;
  box.moveClock(box.inMinutes(24 * 60));
  const first = await box.plan('coder');
  box.start(['heartbeat']);
  const filter = await box.filterPid();

  await eventually(async () => (await box.task(first)).status === 'completed');
  const second = await box.plan('coder');
  await box.tick();
  expect([(await box.task(second)).status, isAlive(filter)]).toEqual(['completed', true]);
});
