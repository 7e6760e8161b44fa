// An agent's spend over all its history. The days that can no longer change are added up once, in a cache.
import { type Static, Type } from '@sinclair/typebox';
import { addUp, Cell, cellsOf, DIMENSIONS } from '../../core/budget/breakdown.ts';
import { Count } from '../../core/fields.ts';
import type { Run } from '../../core/outcome/run.ts';
import { DAY, toIso, toMs } from '../../core/time/instant.ts';
import { weekAt } from '../../core/time/time.ts';
import type { Files, Transaction } from '../files.ts';
import type { Project } from '../project.ts';
import { agentFolder, findAgent } from './agents.ts';
import { findFormerAgent, writeFormerAgent } from './former-agents.ts';
import { readableRunsOfDay, runDays, runsOfDay } from './runs.ts';

/** More than any budget week has. */
const RECENT_DAYS = 12;

/** Covers the agent's first `days` files of runs, of which `through` is the last. */
const Closed = Type.Object({ timeZone: Type.String(), through: Type.String(), days: Count, cells: Type.Array(Cell) });
type Closed = Static<typeof Closed>;

const cachePath = (slug: string): string => `${agentFolder(slug)}/cache/usage.json`;

/** Finding a week is slow, and every agent asks for the same ones. */
const weeks = new Map<string, ReturnType<typeof weekAt>>();

function cellsIn(runs: readonly Run[], timeZone: string): Cell[] {
  const cells = cellsOf(runs, (instant) => {
    const day = `${timeZone}:${Math.floor(instant / DAY)}`;
    const known = weeks.get(day);
    if (known && instant >= known.start && instant < known.end) return known.key;
    const week = weekAt(instant, timeZone);
    weeks.set(day, week);
    return week.key;
  });
  return addUp(cells, DIMENSIONS);
}

function readClosed(files: Files, slug: string, days: readonly string[], timeZone: string): Closed {
  const cached = files.readCached(cachePath(slug), Closed);
  const holds = cached?.timeZone === timeZone && days[cached.days - 1] === cached.through;
  return holds ? cached : { timeZone, through: '', days: 0, cells: [] };
}

/** All that was ever spent under the slug, by a deleted agent too. */
export function readUsage(files: Files, slug: string, timeZone: string, runsOf = runsOfDay): Cell[] {
  const days = runDays(files, slug);
  const closed = readClosed(files, slug, days, timeZone);
  const since = days.slice(closed.days).flatMap((day) => cellsIn(runsOf(files, slug, day), timeZone));
  return [...(findFormerAgent(files, slug)?.cells ?? []), ...closed.cells, ...addUp(since, DIMENSIONS)];
}

/** Call it in the transaction that deletes the agent. What its damaged files held is lost with them. */
export function keepSpend(tx: Transaction, slug: string, timeZone: string, now: number, toppedUpAt?: string): void {
  const former = findFormerAgent(tx, slug);
  const runs = runDays(tx, slug)
    .slice(-RECENT_DAYS)
    .flatMap((day) => readableRunsOfDay(tx, slug, day));
  const charges = [...(former?.spend ?? []), ...runs.flatMap(({ spend }) => spend)];
  // Counted back from the last charge, so that a clock that is ahead drops nothing.
  const oldest = Math.min(now, toMs(charges.at(-1)?.at ?? toIso(now))) - RECENT_DAYS * DAY;
  writeFormerAgent(tx, slug, {
    deletedAt: toIso(now),
    cells: addUp(readUsage(tx, slug, timeZone, readableRunsOfDay), DIMENSIONS),
    spend: charges.filter(({ at }) => toMs(at) >= oldest),
    toppedUpAt: toppedUpAt ?? former?.toppedUpAt,
  });
}

/** Adds to the cache the days before yesterday whose runs have all ended. */
export function closeUsage(project: Project, slug: string, timeZone: string, now: number): void {
  const yesterday = toIso(now - DAY).slice(0, 10);
  const days = runDays(project, slug).filter((day) => day < yesterday);
  const closed = readClosed(project, slug, days, timeZone);
  const cells = [...closed.cells];
  let { through, days: count } = closed;
  for (const day of days.slice(closed.days)) {
    const runs = runsOfDay(project, slug, day);
    if (runs.some(({ outcome }) => !outcome)) break;
    cells.push(...cellsIn(runs, timeZone));
    through = day;
    count++;
  }
  if (count === closed.days) return;
  const next: Closed = { timeZone, through, days: count, cells: addUp(cells, DIMENSIONS) };
  project.transact((tx) => findAgent(tx, slug) && tx.writeText(cachePath(slug), JSON.stringify(next)));
}

/** For when the records of a closed day change. */
export function forgetUsage(tx: Transaction, slug: string): void {
  tx.remove(cachePath(slug));
}
