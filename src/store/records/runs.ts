// Run records are the only store of usage and activity. They are filed by the UTC day on which they began, so no
// change of zone moves them and a week costs the same to read whatever the history.
import { AweekError, FileError } from '../../core/errors.ts';
import { dayOfRun, type Run, RunsFile } from '../../core/outcome/run.ts';
import type { Task } from '../../core/task/task.ts';
import { DAY, toIso, toMs } from '../../core/time/instant.ts';
import type { Span } from '../../core/time/time.ts';
import type { Files, Transaction } from '../files.ts';
import { agentFolder, mapAgents } from './agents.ts';

/** A laptop can sleep in the middle of a run, which then spends on a much later day than it began. */
const LONGEST_SLEEP_DAYS = 14;

/** A day's further runs go into another file once the last one has this many characters, far fewer than aweek reads. */
const FULL_PART = 4_000_000;

const partPath = (slug: string, day: string, index: number): string =>
  `${agentFolder(slug)}/runs/${day}${index > 0 ? `.${index + 1}` : ''}.json`;
const dayNames = new Map<number, string>();

/** Every agent's week has the same days, so each is spelt out once. */
function utcDay(instant: number): string {
  const day = Math.floor(instant / DAY);
  const name = dayNames.get(day) ?? toIso(instant).slice(0, 10);
  dayNames.set(day, name);
  return name;
}

/** The UTC days on which the agent began runs, oldest first. */
export function runDays(files: Files, slug: string): string[] {
  return files.list(`${agentFolder(slug)}/runs`, '.json').filter((name) => /^\d{4}-\d\d-\d\d$/.test(name));
}

function partsOfDay(files: Files, slug: string, day: string): Run[][] {
  const first = files.read(partPath(slug, day, 0), RunsFile);
  const parts = [first?.runs ?? []];
  while (parts.length < (first?.parts ?? 1))
    parts.push(files.read(partPath(slug, day, parts.length), RunsFile)?.runs ?? []);
  return parts;
}

export function runsOfDay(files: Files, slug: string, day: string): Run[] {
  return ([] as Run[]).concat(...partsOfDay(files, slug, day));
}

/** For where a damaged day may be left out. No limit is ever checked with it. */
export function readableRunsOfDay(files: Files, slug: string, day: string): Run[] {
  try {
    return runsOfDay(files, slug, day);
  } catch (error) {
    if (error instanceof FileError) return [];
    throw error;
  }
}

/** The runs that were under way at some time in the span, oldest first. */
export function runsDuring(files: Files, slug: string, span: Span): readonly Run[] {
  return files.derive(`runs ${slug} ${span.start} ${span.end}`, (from) => readRunsDuring(from, slug, span));
}

function readRunsDuring(files: Files, slug: string, span: Span): Run[] {
  const firstDay = Math.floor(span.start / DAY) * DAY;
  const runs: Run[] = [];
  // An agent runs one task at a time, so only the last run before the span can reach into it.
  for (let back = 1; back <= LONGEST_SLEEP_DAYS && runs.length === 0; back++) {
    runs.push(...runsOfDay(files, slug, utcDay(firstDay - back * DAY)).slice(-1));
  }
  for (let day = firstDay; day < span.end; day += DAY) runs.push(...runsOfDay(files, slug, utcDay(day)));
  return runs.filter((run) => toMs(run.startedAt) < span.end && (!run.endedAt || toMs(run.endedAt) >= span.start));
}

export function findRun(files: Files, id: string, slug?: string): Run | undefined {
  const day = dayOfRun(id);
  if (!day) return undefined;
  const among = (each: string): Run | undefined => runsOfDay(files, each, day).find((run) => run.id === id);
  if (slug) return among(slug);
  return mapAgents(files, (agent) => among(agent.slug)).results.find(Boolean);
}

export function readRun(files: Files, id: string, slug?: string): Run {
  const run = findRun(files, id, slug);
  if (!run)
    throw new AweekError('EUNKNOWN_RUN', `There is no run "${id}".`, 'See the runs and their ids with `aweek logs`.');
  return run;
}

export function runsOfTask(files: Files, task: Task): Run[] {
  return task.runs.flatMap((id) => findRun(files, id, task.agent) ?? []);
}

/** The runs since the owner last reopened the task. */
export function runsSinceRetry(files: Files, task: Task): Run[] {
  return runsOfTask(files, { ...task, runs: task.runs.slice(task.runsBeforeRetry) });
}

export function lastRunOf(files: Files, task: Task): Run | undefined {
  return findRun(files, task.runs.at(-1) ?? '', task.agent);
}

function rewriteDay(tx: Transaction, run: Run, change: (runs: Run[]) => Run[]): void {
  const day = dayOfRun(run.id) ?? utcDay(toMs(run.startedAt));
  const parts = partsOfDay(tx, run.agent, day);
  const write = (index: number, runs: Run[] = []): void =>
    tx.write(partPath(run.agent, day, index), RunsFile, {
      runs,
      ...(index === 0 && parts.length > 1 && { parts: parts.length }),
    });
  const holder = parts.findIndex((runs) => runs.some(({ id }) => id === run.id));
  if (holder < 0 && JSON.stringify(parts.at(-1)).length > FULL_PART) {
    parts.push(tx.read(partPath(run.agent, day, parts.length), RunsFile)?.runs ?? []);
    write(0, parts[0]);
  }
  const index = holder < 0 ? parts.length - 1 : holder;
  write(index, change(parts[index] ?? []));
}

export function saveRun(tx: Transaction, run: Run): void {
  rewriteDay(tx, run, (runs) => [...new Map([...runs, run].map((each) => [each.id, each])).values()]);
}

/** Changes the record as it is now stored, so that what other processes wrote to it survives. */
export function updateRun(tx: Transaction, run: Pick<Run, 'id' | 'agent'>, change: (stored: Run) => Partial<Run>): Run {
  const stored = readRun(tx, run.id, run.agent);
  const next = { ...stored, ...change(stored) };
  saveRun(tx, next);
  return next;
}

export function removeRun(tx: Transaction, run: Run): void {
  rewriteDay(tx, run, (runs) => runs.filter(({ id }) => id !== run.id));
}
