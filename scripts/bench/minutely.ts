// A year in which one routine ran every minute, with a prompt of 7 kB.
import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { journalEntry } from '../../src/core/memory/journal.ts';
import { RunsFile, runId } from '../../src/core/outcome/run.ts';
import { occurrence, type Routine } from '../../src/core/recurrence/routine.ts';
import { DAY, MINUTE, toIso } from '../../src/core/time/instant.ts';
import { weekAt } from '../../src/core/time/time.ts';
import { MEBIBYTE } from '../../src/files/text-file.ts';
import { journalDays, journalPath, readJournalOf } from '../../src/memory/journal.ts';
import { enrol } from '../../src/skills/hire/hiring.ts';
import { createAweek } from '../../src/skills/registry.ts';
import { addRoutine } from '../../src/skills/routines/changes.ts';
import type { Transaction } from '../../src/store/files.ts';
import { Project } from '../../src/store/project.ts';
import { storeRoutine } from '../../src/store/records/routines.ts';
import { runDays, runsOfDay } from '../../src/store/records/runs.ts';
import { readWeek, saveTasks, storedWeeks, weekPath } from '../../src/store/records/tasks.ts';
import { pretendRun } from '../demo/made-up.ts';
import { inMs, type Row } from './figure.ts';
import { aweek, bareNode, compare, run } from './measure.ts';
import { createProject, keptProject, writeIdentity } from './project.ts';

const AGENT = 'watcher';
const WEEKS = 52;
const MINUTES_A_DAY = DAY / MINUTE;
const RUNS = WEEKS * 7 * MINUTES_A_DAY;
const PROMPT = 'Look at the queue, and say what has changed. '.repeat(156);

/** A day's runs are written at once: the recorder's way, a run at a time, would take hours. */
function liveWeek(tx: Transaction, routine: Routine, start: number): void {
  const days = Array.from({ length: 7 }, (_, day) =>
    Array.from({ length: MINUTES_A_DAY }, (_, minute) => {
      const startedAt = start + day * DAY + minute * MINUTE;
      return pretendRun(occurrence(routine, startedAt, 'UTC'), {
        ...{ id: runId(startedAt, '0a1b2c3d'), runner: 'claude', access: 'edit', startedAt },
        ...{ tokens: 2000, model: ['haiku', 1], summary: 'Nothing has changed in the queue.' },
      });
    }),
  );
  for (const [index, done] of days.entries()) {
    const [day, runs] = [toIso(start + index * DAY).slice(0, 10), done.map(({ run }) => run)];
    tx.write(`agents/${AGENT}/runs/${day}.json`, RunsFile, { runs });
    tx.writeText(journalPath(AGENT, day), `# ${day}\n\n${runs.map((run) => journalEntry(run, 'UTC')).join('\n\n')}\n`);
  }
  saveTasks(
    tx,
    days.flat().map(({ task }) => task),
  );
}

function build(dir: string): void {
  const project = createProject(dir, 'UTC');
  const start = weekAt(Date.now(), 'UTC').start - WEEKS * 7 * DAY;
  writeIdentity(dir, AGENT);
  const routine = project.transact((tx) => {
    enrol(tx, AGENT, { weeklyTokenLimit: 0 }, start);
    const added = addRoutine(tx, { agent: AGENT, title: 'Watch the queue', prompt: PROMPT, every: '1m' }, start);
    return storeRoutine(tx, { ...added, pause: { reason: 'Its year is over.' } });
  });
  for (let week = 0; week < WEEKS; week++) project.transact((tx) => liveWeek(tx, routine, start + week * 7 * DAY));
}

export const minutely: Row = async (root) => {
  const place = await keptProject(root, 'minutely', build);
  const project = new Project(place.dir);
  const count = (names: string[], read: (name: string) => number): number =>
    names.reduce((sum, name) => sum + read(name), 0);
  const weeks = storedWeeks(project, AGENT);
  const counts = [
    count(weeks, (week) => readWeek(project, AGENT, week).tasks.filter(({ prompt }) => prompt === PROMPT).length),
    count(runDays(project, AGENT), (day) => runsOfDay(project, AGENT, day).length),
    count(journalDays(project, AGENT), (day) => readJournalOf(project, AGENT, day).split('\n## ').length - 1),
    (await createAweek({ projectDir: place.dir, env: place.env }).usage.breakdown({})).total.runs,
  ];
  assert.deepEqual(
    counts,
    Array(4).fill(RUNS),
    `Tasks, runs, journal entries and runs in usage: ${counts.join(', ')}.`,
  );
  assert.match(await run(aweek(place, 'usage')), new RegExp(AGENT));
  const largest = Math.max(...weeks.map((week) => statSync(join(project.dataDir, weekPath(AGENT, week))).size));
  const [cost, node] = await compare(aweek(place, 'usage'), bareNode(place));
  return [
    { work: 'Minutely for a year, largest week', measured: `${(largest / MEBIBYTE).toFixed(1)} MiB, all read` },
    { work: 'usage, minutely for a year', measured: inMs(cost.ms), cost, node, target: ['2 s', cost.ms < 2000] },
  ];
};
