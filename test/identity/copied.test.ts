import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scheduledSandbox } from '../service/scheduled-sandbox.ts';
import { isAlive } from '../support/processes.ts';
import { eventually, sandbox } from '../support/sandbox.ts';
import { bash, report, reportsDone, steps } from '../support/scripted-model.ts';
import { blockInWorktree, copy, move } from './rig.ts';

const waitsForGo = steps(
  bash(`echo $$ > pid.new; mv pid.new pid; until [ -e go ]; do sleep 0.1; done`),
  report('done', 'Done.'),
  'Done.',
);

test.each([
  ['a tick', () => ['heartbeat', '--wait']],
  ['a cancel', (id: string) => ['cancel', id, '--yes']],
  ['a teardown', () => ['teardown', 'all', '--yes']],
])("%s in a copy made during a run leaves the original's run alone", async (_, command) => {
  const box = await sandbox({ script: waitsForGo });
  await box.hire('worker', { access: 'shell' });
  const id = await box.plan('worker');
  await box.cli(['heartbeat']);
  await eventually(() => existsSync(box.path('pid')));
  const copied = copy(box);

  box.model.script = reportsDone;
  expect(await copied.cli(...command(id))).toMatchObject({ code: 0 });
  expect(isAlive(Number(box.read('pid')))).toBe(true);
  box.model.script = waitsForGo;
  box.write('go', '');
  await box.tick();
  expect((await box.aweek.tasks.show({ id })).runs).toMatchObject([{ outcome: 'completed' }]);
});

test("a copy says what it is, and goes on in a worktree of its own without touching the original's", async () => {
  const box = await sandbox();
  const { id, worktree, gitIn } = await blockInWorktree(box);
  const state = () => [readdirSync(worktree.path), readFileSync(join(worktree.path, '.git'), 'utf8')];
  const before = state();
  let copied = copy(box);

  expect((await copied.aweek.runs.worktrees()).worktrees).toEqual([]);
  expect((await copied.cli('doctor')).stdout.replace(/\s+/g, ' ')).toContain(`is a copy of ${box.dir}`);
  await expect(copied.aweek.tasks.open({ id })).rejects.toMatchObject({ code: 'ENO_CONVERSATION' });
  expect((await copied.aweek.notifications.list()).notifications).toContainEqual(
    expect.objectContaining({ title: 'This project is a copy' }),
  );

  box.model.script = steps(bash('echo mine > copy.txt'), report('done', 'Done.'), 'Done.');
  await copied.aweek.tasks.answer({ id, answer: 'Yes' });
  await copied.tick();
  copied = move(box, 'moved-copy', copied.dir);
  await copied.tick();
  const { branch } = (await copied.aweek.tasks.show({ id })).task.change;
  expect([branch === worktree.branch, gitIn(copied.dir, 'show', `${branch}:copy.txt`)]).toEqual([false, 'mine']);
  await copied.cli('teardown', 'all', '--yes');

  expect(state()).toEqual(before);
  expect((await box.aweek.runs.worktrees()).worktrees).toEqual([worktree]);
  expect((await box.task(id)).status).toBe('blocked');
});

test('a copy is still a copy when the original has moved on, and never gets its job', async () => {
  const box = await scheduledSandbox();
  await box.hire('writer');
  await box.aweek.setup.installHeartbeat({ confirmed: true, scheduler: 'cron' });
  await box.firstTick();
  const copied = copy(box);
  const original = move(box);
  await original.tick();

  expect((await copied.cli('doctor')).stdout.replace(/\s+/g, ' ')).toContain(`is a copy of ${original.dir}`);
  expect(box.tools.read('table')).not.toContain(copied.dir);
  await original.cli('doctor');
  expect(box.tools.read('table').match(/^# aweek.*/gm)).toEqual([expect.stringMatching(/\/renamed$/)]);
});
