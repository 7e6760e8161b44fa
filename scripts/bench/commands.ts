// The rows that time one short command.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { plural } from '../../src/core/text/text.ts';
import { refreshSearchIndex } from '../../src/memory/search-index.ts';
import { Project } from '../../src/store/project.ts';
import { agentFolder } from '../../src/store/records/agents.ts';
import { againstNode, type Figure, inMs, type Row } from './figure.ts';
import { aweek, bareNode, type Cost, compare, type Place, run } from './measure.ts';
import { A_YEAR, projectIn, type Shape, slugOf } from './project.ts';

async function idleTick(root: string, shape: Shape): Promise<[tick: Cost, node: Cost]> {
  const place = await projectIn(root, shape);
  const costs = await compare(aweek(place, 'heartbeat'), bareNode(place));
  assert.equal(readFileSync(place.launches, 'utf8'), '', 'The project was not idle.');
  return costs;
}

export const help: Row = async (root) => {
  const place = await projectIn(root, { agents: 1, weeks: 0 });
  return [againstNode('aweek --help', ...(await compare(aweek(place, '--help'), bareNode(place))), 2.5)];
};

export const idle: Row = async (root) => {
  const [cost, node] = await idleTick(root, A_YEAR);
  const met = cost.ms <= 7 * node.ms && cost.processes === 1 && cost.peakMib < 100;
  const measured = `${inMs(cost.ms)}, ${cost.processes === 1 ? 'alone' : plural(cost.processes - 1, 'helper')}`;
  return [{ work: 'Idle tick, 100 agents, 52 weeks', measured, cost, node, target: ['7x, alone, 100 MiB', met] }];
};

export const idle1000: Row = async (root) => [
  againstNode('Idle tick, 1,000 agents', ...(await idleTick(root, { agents: 1000, weeks: 2 })), 25),
];

async function projectWithPast(root: string, weeks: number, snapshots: number): Promise<Place> {
  const place = await projectIn(root, { ...A_YEAR, weeks, hasResults: true });
  for (let count = 1; count < snapshots; count++) {
    writeFileSync(join(place.dir, '.aweek', agentFolder(slugOf(0)), 'plan.md'), `Version ${count}\n`);
    await run(aweek(place, 'heartbeat', '--wait'));
  }
  assert.ok(JSON.parse(await run(aweek(place, 'exec', 'backup', 'list'))).snapshots.length >= snapshots);
  return place;
}

export const history: Row = async (root) => {
  const [young, old] = [await projectWithPast(root, 5, 1), await projectWithPast(root, 52, 10)];
  const figures: Figure[] = [];
  for (const command of ['heartbeat', 'summary']) {
    const [short, cost, node] = await compare(aweek(young, command), aweek(old, command), bareNode(old));
    const growth = (by: 'ms' | 'cpuMs'): string => `${(cost[by] / short[by]).toFixed(2)}x`;
    figures.push({
      work: `${command}, 52 weeks against 5`,
      measured: `${growth('ms')}, CPU ${growth('cpuMs')}`,
      cost,
      node,
      target: ['within 20%', cost.ms <= 1.2 * short.ms],
    });
  }
  return figures;
};

export const summary: Row = async (root) => {
  const figures: Figure[] = [];
  for (const day of ['Mon', 'Sun'] as const) {
    const place = await projectIn(root, { agents: 100, weeks: 5, day });
    assert.match(await run(aweek(place, 'summary')), new RegExp(slugOf(99)));
    const costs = await compare(aweek(place, 'summary'), bareNode(place));
    figures.push(againstNode(`summary, 100 agents, ${day} evening`, ...costs, 6));
  }
  return figures;
};

export const search: Row = async (root) => {
  const place = await projectIn(root, A_YEAR);
  // A worker does this after its agent's runs, which here are made up.
  refreshSearchIndex(new Project(place.dir), slugOf(0));
  const command = aweek(place, 'search', 'rounding fault', '--agent', slugOf(0));
  assert.match(await run(command), /One found a rounding fault/);
  return [againstNode("Search, a year of one agent's memory", ...(await compare(command, bareNode(place))), 10)];
};
