import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scheduledSandbox } from '../service/scheduled-sandbox.ts';
import { HOSTS } from '../support/hosts.ts';
import { deliverablesIn, eventually, sandbox } from '../support/sandbox.ts';
import { aweekTool, bash, report, reportsDone, silence, steps, writeFile } from '../support/scripted-model.ts';
import { blockInWorktree, move } from './rig.ts';

const idIn = (dir: string) => JSON.parse(readFileSync(join(dir, '.aweek/project.json'), 'utf8')).id;

test('a renamed project keeps its id and its worktrees, and an answered task goes on in its own', async () => {
  const box = await sandbox();
  const { id, worktree, gitIn } = await blockInWorktree(box);
  const before = idIn(box.dir);
  const moved = move(box);

  await moved.tick();
  expect(idIn(moved.dir)).toBe(before);
  expect(gitIn(worktree.path, 'status', '--porcelain')).toBe('?? draft.txt');
  expect((await moved.aweek.runs.worktrees()).worktrees).toEqual([worktree]);

  box.model.script = steps(bash('cat draft.txt > final.txt'), report('done', 'Done.'), 'Done.');
  await moved.aweek.tasks.answer({ id, answer: 'Yes' });
  await moved.tick();
  const { status, change } = (await moved.aweek.tasks.show({ id })).task;
  expect([status, gitIn(moved.dir, 'show', `${change.branch}:final.txt`)]).toEqual(['completed', 'draft']);
  expect(deliverablesIn(box.model.requests.at(-1).prompt)).toContain(moved.dir);
  expect(existsSync(box.dir)).toBe(false);
});

test('a link left at the old place is no second project, and a new project there is not the old one', async () => {
  const box = await sandbox();
  await box.hire('writer');
  const before = idIn(box.dir);
  const moved = move(box);
  symlinkSync(moved.dir, box.dir);
  await moved.tick();
  expect(idIn(moved.dir)).toBe(before);

  rmSync(box.dir);
  mkdirSync(box.dir);
  await box.aweek.setup.init({ timeZone: 'UTC', runner: 'claude' });
  await box.hire('other');
  await moved.tick();
  expect([idIn(moved.dir), idIn(box.dir) === before]).toEqual([before, false]);
});

test('a required file that the task wrote before the move still counts as its own', async () => {
  const script = steps(bash('echo text > out.md'), aweekTool('ask_owner', { question: 'Good?' }), 'Asked.');
  const box = await sandbox({ script });
  await box.hire('writer', { access: 'shell' });
  const id = await box.plan('writer', { verify: { files: ['out.md'] } });
  await box.tick();
  const moved = move(box);
  box.model.script = reportsDone;
  await moved.aweek.tasks.answer({ id, answer: 'Yes' });
  await moved.tick();
  expect((await moved.aweek.tasks.show({ id })).task).toMatchObject({ status: 'completed', verified: true });
});

describe.each(HOSTS)('in %s', (host) => {
  test('a rename in mid-run interrupts the run, records it in the new place and leaves nothing at the old', async () => {
    let moved: ReturnType<typeof move>;
    const renameAndWrite = ({ prompt }) => {
      moved = move(box);
      // As if the CLI had been quicker than the worker.
      mkdirSync(deliverablesIn(prompt), { recursive: true });
      writeFileSync(join(deliverablesIn(prompt), 'late.md'), 'Late');
      return silence(undefined);
    };
    const first = ({ prompt }) => ({ calls: [writeFile(`${deliverablesIn(prompt)}/early.md`, 'Early')] });
    const box = await sandbox({ host, script: steps(first, renameAndWrite) });
    await box.hire('writer');
    const id = await box.plan('writer');
    await box.cli(['heartbeat']);
    await eventually(async () => moved && (await moved.aweek.tasks.show({ id })).runs[0].outcome);
    expect(existsSync(box.dir)).toBe(false);

    box.model.script = reportsDone;
    await moved.tick();
    const { task, runs } = await moved.aweek.tasks.show({ id });
    expect(task).toMatchObject({ status: 'completed', attempts: 0 });
    expect(runs).toMatchObject([
      { outcome: 'interrupted', reason: expect.stringContaining('moved') },
      { outcome: 'completed' },
    ]);
    expect(runs[0].tokens).toBeGreaterThanOrEqual(110);
    const folder = join(moved.dir, '.aweek/agents/writer/artifacts', id);
    expect(['early.md', 'late.md'].map((name) => readFileSync(join(folder, name), 'utf8'))).toEqual(['Early', 'Late']);
    expect(existsSync(box.dir)).toBe(false);
  });
});

test('doctor moves the installed jobs along, with the environment and the port that they had', async () => {
  const box = await scheduledSandbox();
  await box.hire('writer');
  await box.aweek.setup.installHeartbeat({ confirmed: true, scheduler: 'cron' });
  await box.aweek.setup.installLoginService({ confirmed: true, scheduler: 'systemd', port: 4567 });
  await box.firstTick();
  const jobIn = (dir: string, name: string) => JSON.parse(readFileSync(join(dir, '.aweek/heartbeat', name), 'utf8'));
  const old = jobIn(box.dir, 'job.json');
  const moved = move(box);

  const found = await moved.aweek.doctor.check();
  expect(found.checks).toContainEqual(
    expect.objectContaining({ status: 'fail', mend: expect.stringMatching(/doctor/) }),
  );
  expect(box.tools.read('table')).not.toContain('renamed');

  const { stdout } = await box.cli(['doctor'], { cwd: moved.dir, env: { PATH: `${box.env.PATH}:/elsewhere` } });
  expect(stdout.replace(/\s+/g, ' ')).toMatch(/its heartbeat was installed again.*ok heartbeat Installed in cron/);
  expect(box.tools.read('table').match(/^# aweek.*/gm)).toEqual([expect.stringMatching(/\/renamed$/)]);
  expect(existsSync(old.launcher)).toBe(false);
  expect(jobIn(moved.dir, 'job.json')).toMatchObject({ projectDir: moved.dir, env: old.env, withheld: old.withheld });
  expect(readFileSync(jobIn(moved.dir, 'login-service.json').launcher, 'utf8')).toMatch(/--port'? '?4567/);
  expect((await moved.aweek.doctor.check()).needsRepair).toBe(false);
});

test('a project that was renamed before it had an id is known by the path of its installed job', async () => {
  const box = await scheduledSandbox();
  const { worktree } = await blockInWorktree(box);
  await box.aweek.setup.installHeartbeat({ confirmed: true, scheduler: 'systemd' });
  rmSync(box.path('.aweek/project.json'));
  rmSync(join(box.home, '.local/share/aweek/projects'), { recursive: true });
  const moved = move(box);
  await moved.tick();
  expect((await moved.aweek.runs.worktrees()).worktrees).toEqual([worktree]);
});
