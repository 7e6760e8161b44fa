// The dashboard's rows: its API over HTTP, and the weight of its first load.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { get, type IncomingMessage } from 'node:http';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { addWeeks } from '../../src/core/time/time.ts';
import { refreshSearchIndex } from '../../src/memory/search-index.ts';
import { packageRoot } from '../../src/process/installation.ts';
import { createAweek } from '../../src/skills/registry.ts';
import { Project } from '../../src/store/project.ts';
import { runDays, runsOfDay, saveRun } from '../../src/store/records/runs.ts';
import { transcriptFile } from '../../src/store/records/transcripts.ts';
import { startDashboard } from '../dashboard-process.ts';
import { type Figure, inMs, type Row } from './figure.ts';
import { bareNode, compare, elapsed, median, percentile, totalOf, withProbe } from './measure.ts';
import { A_YEAR, projectIn, slugOf } from './project.ts';

const CHANGES = 20;
const REPEATS = 4;

async function open(url: string): Promise<IncomingMessage> {
  const [response] = (await once(get(url), 'response')) as [IncomingMessage];
  assert.equal(response.statusCode, 200, `${url} answered ${response.statusCode}.`);
  return response;
}

const timeOf = (url: string): Promise<number> => elapsed(async () => buffer(await open(url)));

/** What the pages ask for, about the team and about one of its agents, by the name of the route. */
async function addressesFor(aweek: ReturnType<typeof createAweek>, agent: string): Promise<Record<string, string>> {
  const { week } = await aweek.calendar.week({ agent });
  const [run] = (await aweek.runs.list({ agent, limit: 1 })).runs;
  return {
    team: 'agents',
    inbox: 'inbox',
    calendar: 'calendar',
    runs: 'runs',
    deliverables: 'deliverables',
    settings: 'settings',
    usage: `usage?by=week,agent,model&from=${addWeeks(week, -11)}`,
    forecasts: 'forecasts',
    memory: `memory?agent=${agent}`,
    routines: `agents/${agent}/routines`,
    review: `review?agent=${agent}`,
    search: `search?agent=${agent}&query=rounding`,
    agent: `agents/${agent}`,
    strategy: `agents/${agent}/strategy`,
    "agent's calendar": `calendar?agent=${agent}`,
    "agent's old week": `calendar?agent=${agent}&week=${addWeeks(week, -40)}`,
    "agent's runs": `runs?agent=${agent}`,
    task: `tasks/${run?.taskId}?agent=${agent}`,
    run: `runs/${run?.id}?agent=${agent}`,
  };
}

/** The commonest change: a run stores its record after every step. */
function touchLastRun(project: Project, agent: string): void {
  project.transact((tx) => {
    for (const run of runsOfDay(tx, agent, runDays(tx, agent).at(-1) ?? '').slice(-1)) saveRun(tx, run);
  });
}

export const api: Row = async (root) => {
  const place = withProbe(await projectIn(root, A_YEAR));
  const aweek = createAweek({ projectDir: place.dir, env: place.env });
  const project = new Project(place.dir);
  for (let index = 0; index <= CHANGES; index++) refreshSearchIndex(project, slugOf(index));
  const server = await startDashboard(place, ['--no-open']);
  const first = new Map<string, number[]>();
  const [cold, again, notices]: [number[], number[], number[]] = [[], [], []];
  try {
    const events = await open(`${server.url}api/events`);
    await once(events, 'data');
    for (let round = -1; round < CHANGES; round++) {
      const agent = slugOf(round + 1);
      const addresses = Object.entries(await addressesFor(aweek, agent));
      const heard = once(events.resume(), 'data');
      touchLastRun(project, agent);
      notices.push(await elapsed(() => heard));
      for (const [name, path] of addresses) {
        const ms = await timeOf(`${server.url}api/${path}`);
        if (round < 0) cold.push(ms);
        else first.set(name, [...(first.get(name) ?? []), ms]);
      }
      for (let repeat = 0; repeat < REPEATS; repeat++)
        for (const [, path] of addresses) again.push(await timeOf(`${server.url}api/${path}`));
    }
    events.destroy();
  } finally {
    await server.stop();
  }

  const { peakMib } = totalOf(place.usage());
  const [node] = await compare(bareNode(await projectIn(root, A_YEAR)));
  const p95 = (work: string, times: number[]): Figure => {
    const ms = percentile(times, 0.95);
    return { work, measured: inMs(ms), cost: { ms, peakMib }, node, target: ['25 ms', ms < 25] };
  };
  const slow = [...first].map(([name, times]) => ({ name, ms: median(times) })).filter(({ ms }) => ms >= 10);
  const notice = Math.max(...notices);
  return [
    p95('API p95, nothing changed', again),
    p95('API p95, first after a change', [...first.values()].flat()),
    ...slow.map(({ name, ms }) => ({ work: `  of which ${name}, median`, measured: inMs(ms), cost: { ms }, node })),
    { work: "A new server's slowest answer", measured: inMs(Math.max(...cold)) },
    { work: 'A change is announced, at worst', measured: inMs(notice), target: ['1 s', notice < 1000] },
  ];
};

export const transcript: Row = async (root) => {
  const place = await projectIn(root, { agents: 1, weeks: 2 });
  const [run] = (await createAweek({ projectDir: place.dir, env: place.env }).runs.list()).runs;
  assert.ok(run);
  const file = transcriptFile(new Project(place.dir), run);
  const entry = { at: run.startedAt, type: 'tool-result', id: 'read', output: 'A line.\n'.repeat(550), isError: false };
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, `${JSON.stringify(entry)}\n`.repeat(10_000));
  const server = await startDashboard(place, ['--no-open']);
  try {
    const ms = await timeOf(`${server.url}api/runs/${run.id}`);
    const [node] = await compare(bareNode(place));
    return [{ work: 'A 50 MB transcript, first request', measured: inMs(ms), cost: { ms }, node }];
  } finally {
    await server.stop();
    rmSync(file);
  }
};

export const bundle: Row = async () => {
  const build = join(packageRoot, 'dist/spa');
  const scripts = readFileSync(join(build, 'index.html'), 'utf8').match(/(?<=(src|href)=")[^"]+\.js(?=")/g) ?? [];
  assert.ok(scripts.length > 0, 'index.html names no script.');
  const kb = scripts.reduce((sum, path) => sum + gzipSync(readFileSync(join(build, path))).length, 0) / 1000;
  return [{ work: 'First load, gzipped JS', measured: `${kb.toFixed(1)} kB`, target: ['150 kB', kb < 150] }];
};
