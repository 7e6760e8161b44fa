import fs, { chmodSync, copyFileSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { asOrdinaryUser, IS_ROOT } from './support/ordinary-user.ts';
import { type Sandbox, sandbox } from './support/sandbox.ts';

/** A whole run for each write takes minutes on a busy machine. */
const LONG_HANG = 900_000;

/** The environment in which a program meets the fault. An ordinary user may be unable to read the checkout. */
function withFault(box: Sandbox, fault: object): Record<string, string> {
  const preload = join(box.root, 'write-faults.cjs');
  copyFileSync(join(import.meta.dirname, 'support/write-faults.cjs'), preload);
  return { NODE_OPTIONS: `--require ${JSON.stringify(preload)}`, TEST_WRITE_FAULT: JSON.stringify(fault) };
}

/** Runs `attempt` with a fault at the first write, then the second, until the program gets through untouched. */
async function atEveryWrite(
  box: Sandbox,
  program: string,
  fault: string,
  attempt: (env: Record<string, string>) => Promise<void>,
) {
  const witness = join(box.root, 'fault-struck');
  for (let nth = 1; ; nth++) {
    await attempt(withFault(box, { program, nth, fault, witness }));
    if (!existsSync(witness)) return expect(nth).toBeGreaterThan(3);
    rmSync(witness);
  }
}

describe.each([
  ['kill', 'write'],
  ['full-disk', 'write'],
  ['read-error', 'file'],
])('a %s at every %s', (fault) => {
  const cliOf = async (box: Sandbox) => (fault === 'kill' ? box.cli : asOrdinaryUser(box));

  test('of a batch across two weeks leaves all of it or none, and all that was acknowledged', async () => {
    const box = await sandbox();
    await box.hire('writer');
    const cli = await cliOf(box);
    const titlesIn = async (week: string) => (await box.aweek.calendar.week({ week })).tasks.map(({ title }) => title);
    const acknowledged = [];
    let batch = 0;
    await atEveryWrite(box, 'aweek.js', fault, async (env) => {
      const title = `batch ${batch++}`;
      const changes = ['2099-W01', '2099-W02'].map((week) => ({ op: 'add', task: { title, prompt: 'Write.', week } }));
      const { code, stderr } = await cli(['exec', 'plan', 'adjust', JSON.stringify({ agent: 'writer', changes })], {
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
      const cli = await cliOf(box);
      await atEveryWrite(box, program, fault, async (env) => {
        const missed = await box.plan('writer', { runAt: box.inMinutes(-3000) });
        const id = await box.plan('writer');
        await cli(['heartbeat', '--wait'], { env });
        if ((await box.task(id)).status !== 'completed') expect((await cli(['heartbeat', '--wait'])).code).toBe(0);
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

test('an I/O error at any read loses neither a commit that a crash cut short nor an acknowledged write', async () => {
  const box = await sandbox();
  await box.hire('writer');
  const weeks = ['2099-W01', '2099-W02'];
  const titlesIn = async (week: string) => (await box.aweek.calendar.week({ week })).tasks.map(({ title }) => title);
  const add = (title: string) =>
    box.aweek.plan.adjust({
      agent: 'writer',
      changes: weeks.map((week) => ({ op: 'add', task: { title, prompt: 'Write.', week } })),
    });

  /** In this process, since there are too many reads to start one for each. True if `work` succeeded. */
  async function failing(names: string[], strikes: (path: string) => boolean, work: () => Promise<unknown>) {
    for (const name of names as 'statSync'[]) {
      const real = fs[name];
      vi.spyOn(fs, name).mockImplementation((path, ...rest) => {
        if (!String(path).includes('/.aweek') || !strikes(String(path))) return real(path, ...rest);
        if (real.name === 'existsSync') return false as never;
        throw Object.assign(new Error('EIO: i/o error'), { code: 'EIO' });
      });
    }
    syncBuiltinESMExports();
    const [{ status }] = await Promise.allSettled([work()]);
    vi.restoreAllMocks();
    syncBuiltinESMExports();
    return status === 'fulfilled';
  }

  for (let nth = 1, reads = nth; reads >= nth - 1; nth++) {
    let renames = 0;
    // The commit log and the first file are put in place, and no more.
    await failing(
      ['renameSync'],
      () => ++renames > 2,
      () => add(`cut short ${nth}`),
    );
    expect(existsSync(box.path('.aweek/.staging/journal.json'))).toBe(true);
    reads = 0;
    const readers = ['readFileSync', 'readdirSync', 'statSync', 'lstatSync', 'existsSync'];
    const acknowledged = await failing(
      readers,
      () => ++reads === nth,
      () => add(`next ${nth}`),
    );
    await box.aweek.manage.resume({ agent: 'writer' });
    const seen = await titlesIn('2099-W01');
    expect(await titlesIn('2099-W02')).toEqual(seen);
    expect(seen).toEqual(expect.arrayContaining([`cut short ${nth}`, ...(acknowledged ? [`next ${nth}`] : [])]));
    if (reads < nth) expect([acknowledged, nth > 20]).toEqual([true, true]);
  }
});

describe('as an ordinary user, an agent that left what cannot be deleted', () => {
  async function withLeftovers() {
    const box = await sandbox();
    for (const agent of ['writer', 'other']) await box.hire(agent);
    const left = '.aweek/agents/writer/artifacts/task-1';
    for (const [folder, mode] of [
      ['read-only', 0o555],
      ['closed', 0],
    ] as const) {
      box.write(`${left}/${folder}/inner/file`, 'Left.');
      chmodSync(box.path(`${left}/${folder}/inner`), mode);
      chmodSync(box.path(`${left}/${folder}`), mode);
    }
    const cli = await asOrdinaryUser(box);
    const leftovers = async () =>
      JSON.parse((await cli(['exec', 'doctor', 'check'])).stdout).checks.filter(
        ({ name, status }) => /leftovers|permissions/.test(name) && status !== 'ok',
      );
    async function goesOn() {
      const id = await box.plan('other');
      expect(await cli(['heartbeat', '--wait'])).toMatchObject({ code: 0 });
      expect((await box.task(id)).status).toBe('completed');
      expect(readdirSync(box.path('.aweek/agents')).sort()).toEqual(['other', 'other.json']);
    }
    return { box, left, cli, leftovers, goesOn };
  }

  test('is deleted whole, also by a commit that release 1.0.0 left stuck', async () => {
    const { box, cli, leftovers, goesOn } = await withLeftovers();
    rmSync(box.path('.aweek/agents/writer.json'));
    const stuck = { 'agents/writer.json': null, 'agents/writer': null, 'cache/weeks/writer.json': null };
    box.write('.aweek/.staging/journal.json', JSON.stringify(stuck));
    expect(await cli(['resume', 'other'])).toMatchObject({ code: 0 });
    expect(await leftovers()).toEqual([]);
    await goesOn();
  });

  test("is deleted but for another user's files, which doctor names", async () => {
    const { box, left, cli, leftovers, goesOn } = await withLeftovers();
    // Only root can make a folder that is another user's, as a container does.
    if (IS_ROOT) box.write(`${left}/roots/file`, 'Left.');
    box.write('.aweek/agents/writer/.env', 'API_KEY=a-key-of-the-writer');
    expect(await cli(['delete', 'writer', '--yes'])).toMatchObject({ code: 0 });
    const named = { message: expect.stringMatching(/\.trash\/writer-\w+, but could not remove/), status: 'warn' };
    expect(await leftovers()).toMatchObject(IS_ROOT ? [named] : []);
    expect(Object.keys(box.snapshot('.aweek/.trash'))).toEqual(IS_ROOT ? [expect.stringMatching(/roots\/file$/)] : []);
    await goesOn();
  });
});

test('`heartbeat --wait` gives up on workers that are killed every time, and the task keeps', async () => {
  const box = await sandbox();
  await box.hire('writer');
  const id = await box.plan('writer');
  const fault = { program: 'worker.js', nth: 1, fault: 'kill', always: true, witness: join(box.root, 'struck') };
  const { code, stderr } = await box.cli(['heartbeat', '--wait'], {
    env: withFault(box, fault),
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
