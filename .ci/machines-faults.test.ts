// Machines that die, freeze and are cut off, and a database that restarts.

import { expect, test } from 'vitest';
import { GIVE_UP_AFTER_MS } from '../src/core/schedule/machines.ts';
import { Project } from '../src/store/project.ts';
import { findRun } from '../src/store/records/runs.ts';
import { deliverablesIn, eventually, sandbox } from '../test/support/sandbox.ts';
import { bash, type ModelRequest, report, steps, writeFile } from '../test/support/scripted-model.ts';
import { fleet, machineOf } from './fleet.ts';

test('a worker that is cut off, or whose home dies, takes no further step and records nothing late', async () => {
  const box = await sandbox();
  const { worker, place } = await fleet(box);
  const [mac, pc] = await Promise.all([worker('mac'), worker('pc')]);
  const ids: string[] = [];
  for (const name of ['mac', 'pc']) {
    await box.hire(name, { access: 'shell' });
    await place(name, name);
    ids.push(await box.plan(name));
  }
  const killRecorder = async () => {
    const runId = (await box.task(ids[1])).runs[0];
    process.kill(findRun(new Project(box.dir), runId).worker.pid, 'SIGKILL');
  };
  box.model.script = async (request) => {
    if (request.step === 1) await (machineOf(request) === 'mac' ? mac.unplug() : killRecorder());
    return { calls: [bash(`echo ${request.step} >> "$AWEEK_DELIVERABLES_DIR/count.txt"`)] };
  };
  await box.cli(['heartbeat']);
  for (const { worker } of [mac, pc]) await eventually(() => worker.output.includes('could not be reached'));
  mac.plugIn();
  box.model.script = steps(bash('head -1 "$AWEEK_DELIVERABLES_DIR/count.txt"'), report('done', 'Done.'), 'Done.');
  expect(box.model.requests.map((request) => `${machineOf(request)} ${request.step}`).sort()).toEqual([
    'mac 0',
    'mac 1',
    'pc 0',
    'pc 1',
  ]);

  await eventually(async () => (await box.aweek.tasks.show({ id: ids[0] })).runs[0].outcome);
  await eventually(async () => (await box.aweek.machines.list()).machines.every(({ online }) => online));
  await box.tick();
  box.moveClock(box.inMinutes(1));
  await box.tick();
  const [cutOff, orphaned] = await Promise.all(ids.map((id) => box.aweek.tasks.show({ id })));
  expect(cutOff.task).toMatchObject({ status: 'completed', attempts: 0 });
  expect(cutOff.runs).toMatchObject([
    { outcome: 'interrupted', estimated: true, reason: 'mac went offline while it ran.' },
    { outcome: 'completed' },
  ]);
  expect(cutOff.runs[0].tokens).toBeGreaterThanOrEqual(220);
  expect(orphaned.task).toMatchObject({ status: 'completed', attempts: 1 });
  const [crashed, resumed] = orphaned.runs;
  expect(Date.parse(resumed.startedAt) - Date.parse(crashed.endedAt)).toBeGreaterThanOrEqual(GIVE_UP_AFTER_MS);
  // What the first runs had made stayed on their machines, and came home with the second.
  for (const { task } of [cutOff, orphaned])
    expect(box.read(`.aweek/agents/${task.agent}/artifacts/${task.id}/count.txt`)).toMatch(/^0\n/);
});

test('three workers run 300 tasks once each, while they are killed, frozen and cut off and the database restarts', async () => {
  const box = await sandbox();
  const { worker, place, database } = await fleet(box);
  const names = ['ant', 'bee', 'cat'];
  const [ant, bee, cat] = await Promise.all(
    names.map((name) => worker(name, { flags: ['--max-access', 'shell', '--slots', '2'] })),
  );
  const ids: string[] = [];
  for (let number = 0; number < 10; number++) {
    const agent = `agent-${number}`;
    await box.hire(agent);
    await place(agent, ...names.map((_, at) => names[(number + at) % 3]));
    const task = { title: 'Write', prompt: 'Write it.', runAt: box.inMinutes(-1), verify: { files: ['done.txt'] } };
    const { tasks } = await box.aweek.plan.adjust({ agent, changes: Array(30).fill({ op: 'add', task }) });
    await box.aweek.plan.approve({ agent });
    ids.push(...tasks.map(({ id }) => id));
  }

  const idOf = ({ prompt }: ModelRequest) => deliverablesIn(prompt).split('/').at(-1);
  const runsOf = async (id: string) => (await box.aweek.tasks.show({ id })).runs;
  const untilGivenUp = (id: string) =>
    eventually(async () => (await runsOf(id)).some(({ outcome }) => outcome === 'interrupted'));
  /** Each strikes in the middle of a step on its machine, once so many tasks have begun. */
  const faults = [
    {
      after: 20,
      on: 'ant',
      strike: (id: string) =>
        ant
          .stop('SIGKILL')
          .then(() => untilGivenUp(id))
          .then(ant.work),
    },
    {
      after: 40,
      on: 'bee',
      strike: (id: string) =>
        bee.worker.child.kill('SIGSTOP') && untilGivenUp(id).then(() => bee.worker.child.kill('SIGCONT')),
    },
    { after: 110, on: 'cat', strike: (id: string) => Promise.all([cat.unplug(), untilGivenUp(id)]).then(cat.plugIn) },
    { after: 150, strike: () => database.stop().then(database.start) },
    { after: 180, on: 'bee', strike: () => bee.stop('SIGKILL').then(bee.work) },
    { after: 240, strike: () => database.stop('crash').then(database.start) },
  ];
  const struck: Promise<unknown>[] = [];
  const seen = new Map<string, { machine: string; at: number }[]>();
  box.model.script = (request) => {
    const [id, machine] = [idOf(request), machineOf(request)];
    seen.set(id, [...(seen.get(id) ?? []), { machine, at: Date.now() }]);
    const fault = faults[struck.length];
    if (fault && (fault.on ?? machine) === machine && seen.size >= fault.after && request.step === 1)
      struck.push(fault.strike(id));
    return request.step > 0
      ? 'Done.'
      : { calls: [writeFile(`${deliverablesIn(request.prompt)}/done.txt`, `${id} ${machine}`)] };
  };

  const isDone = async () =>
    (await box.aweek.summary.team()).agents.every(({ tasks }) => tasks.pending + tasks['in-progress'] === 0);
  while (!(await box.tick().then(isDone))) {
    for (const { worker } of [ant, bee, cat]) expect(worker.output).not.toMatch(/It ended with (?!SIGKILL)/);
    // What is left waits for a machine.
    await eventually(async () => (await box.aweek.machines.list()).machines.every(({ online }) => online));
  }
  await Promise.all(struck);
  expect(struck).toHaveLength(faults.length);

  const all = await Promise.all(ids.map((id) => box.aweek.tasks.show({ id })));
  expect(all).toHaveLength(300);
  for (const { task, runs } of all) {
    const reasons = runs.map(({ reason }) => reason).join(' / ');
    expect(task, reasons).toMatchObject({ status: 'completed', verified: true, attempts: 0 });
    expect(runs.map(({ outcome }) => outcome)).toEqual([...Array(runs.length - 1).fill('interrupted'), 'completed']);
    expect(box.read(`.aweek/agents/${task.agent}/artifacts/${task.id}/done.txt`)).toBe(
      `${task.id} ${runs.at(-1).machine}`,
    );
    // Every request to the model lies inside one run that is on record, on that run's machine.
    for (const { machine, at } of seen.get(task.id)) {
      const during = runs.filter(({ startedAt, endedAt }) => Date.parse(startedAt) <= at && at <= Date.parse(endedAt));
      expect(during.map((run) => run.machine)).toEqual([machine]);
    }
  }
  expect(new Set(all.map(({ runs }) => runs.at(-1).machine))).toEqual(new Set(names));
  expect(all.filter(({ runs }) => runs.length > 1).length).toBeGreaterThanOrEqual(4);
}, 1_200_000);
