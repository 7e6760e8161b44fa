import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { type Sandbox, sandbox } from './support/sandbox.ts';

/** A whole run for each write takes minutes on a busy machine. */
const LONG_HANG = 900_000;
const NODE_OPTIONS = `--require ${JSON.stringify(join(import.meta.dirname, 'support/write-faults.cjs'))}`;

/** Runs `attempt` with a fault at the first write, then the second, until the program gets through untouched. */
async function atEveryWrite(
  box: Sandbox,
  program: string,
  fault: string,
  attempt: (env: Record<string, string>) => Promise<void>,
) {
  const witness = join(box.root, 'fault-struck');
  for (let nth = 1; ; nth++) {
    await attempt({ NODE_OPTIONS, TEST_WRITE_FAULT: JSON.stringify({ program, nth, fault, witness }) });
    if (!existsSync(witness)) return expect(nth).toBeGreaterThan(3);
    rmSync(witness);
  }
}

describe.each(['kill', 'full-disk'])('a %s at every write', (fault) => {
  test('of a batch across two weeks leaves all of it or none, and all that was acknowledged', async () => {
    const box = await sandbox();
    await box.hire('writer');
    const titlesIn = async (week: string) => (await box.aweek.calendar.week({ week })).tasks.map(({ title }) => title);
    const acknowledged = [];
    let batch = 0;
    await atEveryWrite(box, 'aweek.js', fault, async (env) => {
      const title = `batch ${batch++}`;
      const changes = ['2099-W01', '2099-W02'].map((week) => ({ op: 'add', task: { title, prompt: 'Write.', week } }));
      const { code, stderr } = await box.cli(['exec', 'plan', 'adjust', JSON.stringify({ agent: 'writer', changes })], {
        env,
      });
      if (code === 0) acknowledged.push(title);
      else if (fault === 'full-disk')
        expect(JSON.parse(stderr).error).toMatchObject({
          code: 'ENOSPC',
          hint: expect.stringContaining('disk is full'),
        });
      const seen = await titlesIn('2099-W01');
      expect(await titlesIn('2099-W02')).toEqual(seen);
      expect(seen).toEqual(expect.arrayContaining(acknowledged));
      // The next writer finishes the commit, and what readers saw stays true.
      await box.aweek.manage.resume({ agent: 'writer' });
      expect([await titlesIn('2099-W01'), await titlesIn('2099-W02')]).toEqual([seen, seen]);
    });
    expect(acknowledged.length).toBeGreaterThan(0);
  });

  test.each(['aweek.js', 'worker.js'])(
    'of %s still finishes each task, once',
    async (program) => {
      const box = await sandbox();
      await box.hire('writer');
      await atEveryWrite(box, program, fault, async (env) => {
        const missed = await box.plan('writer', { runAt: box.inMinutes(-3000) });
        const id = await box.plan('writer');
        await box.cli(['heartbeat', '--wait'], { env });
        if ((await box.task(id)).status !== 'completed') await box.tick();
        const { task, runs } = await box.aweek.tasks.show({ id });
        expect(task.status).toBe('completed');
        expect(runs.map(({ outcome }) => outcome)).toEqual([...runs.slice(1).map(() => 'failed'), 'completed']);
        expect(await box.task(missed)).toMatchObject({ status: 'skipped', cause: 'missed' });
      });
      expect((await box.aweek.summary.team()).issues).toEqual([]);
    },
    LONG_HANG,
  );
});

test('`heartbeat --wait` gives up on workers that are killed every time, and the task keeps', async () => {
  const box = await sandbox();
  await box.hire('writer');
  const id = await box.plan('writer');
  const fault = { program: 'worker.js', nth: 1, fault: 'kill', always: true, witness: join(box.root, 'struck') };
  const { code, stderr } = await box.cli(['heartbeat', '--wait'], {
    env: { NODE_OPTIONS, TEST_WRITE_FAULT: JSON.stringify(fault) },
  });
  expect([code, stderr]).toEqual([1, expect.stringContaining('Workers keep being killed')]);
  expect(await box.task(id)).toMatchObject({ status: 'pending', attempts: 0 });
});

test('10 ticks at once launch each task once', async () => {
  const box = await sandbox();
  const prompts = [];
  for (const agent of ['ada', 'bo', 'cy', 'di']) {
    await box.hire(agent);
    for (const n of [1, 2]) await box.plan(agent, { prompt: prompts[prompts.push(`job-${agent}-${n}`) - 1] });
  }
  const ticks = await Promise.all(
    Array.from({ length: 10 }, (_, n) => box.cli(n === 0 ? ['heartbeat', '--wait'] : ['heartbeat'])),
  );
  expect(ticks.map(({ code }) => code)).toEqual(Array(10).fill(0));
  expect(box.model.requests.map(({ prompt }) => /job-\S+/.exec(prompt)[0]).sort()).toEqual(prompts);
  expect((await box.aweek.runs.list()).runs.map(({ outcome }) => outcome)).toEqual(Array(8).fill('completed'));
});

test('30 concurrent `plan adjust` processes store all 30 tasks', async () => {
  const box = await sandbox();
  await box.hire('writer');
  const titles = Array.from({ length: 30 }, (_, n) => `task ${n + 10}`);
  await Promise.all(
    titles.map((title) =>
      box.exec('plan', 'adjust', { agent: 'writer', changes: [{ op: 'add', task: { title, prompt: 'Write.' } }] }),
    ),
  );
  expect((await box.aweek.calendar.week()).tasks.map(({ title }) => title).sort()).toEqual(titles);
});
