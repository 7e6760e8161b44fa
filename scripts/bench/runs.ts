// The rows in which tasks really run, against a stand-in for the agent's CLI.
import assert from 'node:assert/strict';
import { readFileSync, statSync } from 'node:fs';
import { createAweek } from '../../src/skills/registry.ts';
import { hostEnv } from '../../test/support/hosts.ts';
import { startModel } from '../../test/support/scripted-model.ts';
import { inMs, type Row } from './figure.ts';
import { aweek, bareNode, compare, median, type Place, probe, run, totalOf } from './measure.ts';
import { projectIn, slugOf } from './project.ts';

const LAUNCHES = 11;

const operationsOf = ({ dir, env }: Place): ReturnType<typeof createAweek> => createAweek({ projectDir: dir, env });

/** The runs that completed from the instant on. */
async function completedSince(place: Place, since: number): Promise<number> {
  const { runs } = await operationsOf(place).runs.list({ limit: 10_000 });
  return runs.filter(({ startedAt, outcome }) => Date.parse(startedAt) >= since && outcome === 'completed').length;
}

export const launch: Row = async (root) => {
  const place = await projectIn(root, { agents: 10, weeks: 4, due: 1 });
  const tick = aweek(place, 'heartbeat', '--wait');
  await run(tick);
  const delays: number[] = [];
  for (let round = 0; round < LAUNCHES; round++) {
    const { task } = await operationsOf(place)['delegate-task'].send({ to: slugOf(0), prompt: 'Say hello.' });
    const start = Date.now();
    await run(tick);
    assert.ok(readFileSync(place.launches, 'utf8').endsWith(`${task.id}\n`), 'The task was not launched.');
    delays.push(statSync(place.launches).mtimeMs - start);
  }
  const ms = median(delays);
  const [node] = await compare(bareNode(place));
  return [
    { work: "Due task to its CLI's launch", measured: inMs(ms), cost: { ms }, node, target: ['300 ms', ms < 300] },
  ];
};

export const drain: Row = async (root) => {
  const shape = { agents: 50, weeks: 4, due: 20 };
  const count = shape.agents * shape.due;
  const place = await projectIn(root, shape);
  const start = Date.now();
  const all = await probe(aweek(place, 'heartbeat', '--wait'));
  const launched = readFileSync(place.launches, 'utf8').trim().split('\n');
  const counts = [launched.length, new Set(launched).size, await completedSince(place, start)];
  assert.deepEqual(counts, [count, count, count], `Launches, tasks launched and completed runs: ${counts.join(', ')}.`);
  const { cpuMs, peakMib } = totalOf(all.usage);
  const cost = { ms: all.ms / count, cpuMs: cpuMs / count, peakMib };
  const [node] = await compare(bareNode(place));
  const measured = `${inMs(cost.ms)}, each once`;
  return [{ work: '1,000 due over 50 agents, a task', measured, cost, node, target: ['50 ms', cost.ms < 50] }];
};

export const flood: Row = async (root) => {
  const model = await startModel();
  try {
    const { dir, env: kept } = await projectIn(root, { agents: 1, weeks: 1, due: 1 });
    const env = hostEnv('stand-in', { home: kept.HOME ?? '', modelUrl: model.url });
    const place = { dir, env: { ...env, STAND_IN_FLOOD_MB: '500' } };
    const start = Date.now();
    const { ms, usage } = await probe(aweek(place, 'heartbeat', '--wait'));
    assert.equal(await completedSince(place, start), 1, 'The run did not complete.');
    const cost = { ms, ...totalOf(usage.filter(({ program }) => program === 'worker')) };
    assert.ok(cost.processes > 0, 'No worker reported.');
    const [node] = await compare(bareNode(place));
    const target: [string, boolean] = ['150 MiB', cost.peakMib < 150];
    return [{ work: 'Worker, while its CLI prints 500 MB', measured: inMs(ms), cost, node, target }];
  } finally {
    await model.close();
  }
};
