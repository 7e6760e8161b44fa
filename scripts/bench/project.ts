// Projects to measure. One agent's files are made by the store itself, and then copied under every other slug.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { runId } from '../../src/core/outcome/run.ts';
import { newTask } from '../../src/core/task/task.ts';
import { DAY, HOUR, MINUTE, toIso } from '../../src/core/time/instant.ts';
import { addWeeks, localHour, WEEKDAYS, weekAt, weekSpan } from '../../src/core/time/time.ts';
import { backUp } from '../../src/heartbeat/back-up.ts';
import { rememberRun } from '../../src/memory/journal.ts';
import { enrol } from '../../src/skills/hire/hiring.ts';
import { addRoutine } from '../../src/skills/routines/changes.ts';
import { writeConfig } from '../../src/store/config.ts';
import { Transaction } from '../../src/store/files.ts';
import { Project } from '../../src/store/project.ts';
import { agentFolder } from '../../src/store/records/agents.ts';
import { saveRun } from '../../src/store/records/runs.ts';
import { saveTasks } from '../../src/store/records/tasks.ts';
import { formatIdentity } from '../../src/subagents/identity.ts';
import { clockAt } from '../../test/support/clock.ts';
import { hostEnv, withInstantCli } from '../../test/support/hosts.ts';
import { CAST, type Job, type Member, onTopic } from '../demo/cast.ts';
import { pretendRun, roughly } from '../demo/made-up.ts';
import { aweek, type Place } from './measure.ts';

export interface Shape {
  agents: number;
  /** Of history, before the current one. */
  weeks: number;
  /** Tasks for each agent that are due now. Without any, the project is idle. */
  due?: number;
  /** Gives one task of each week a deliverable. */
  hasResults?: boolean;
  /** Moves the clock to the evening of that day of next week. */
  day?: (typeof WEEKDAYS)[number];
}

const TIME_ZONE = 'Europe/Berlin';
/** The instant CLI calls no model. */
const NO_MODEL = 'http://model.invalid';
const TASKS_A_DAY = 5;
/** No task is planned for this long after a project is made, so for that long it can be measured again. */
const IDLE_FOR = 3 * HOUR;
/** Stands for the agent's number, in its slug and in every id. */
const NUMBER = 'zzzz';
const JOBS = CAST.flatMap((member) => Object.values(member.week).map((job): [Job, Member] => [job, member]));

const numbered = (text: string, index: number): string => text.replaceAll(NUMBER, String(index).padStart(4, '0'));
export const slugOf = (index: number): string => numbered(`agent-${NUMBER}`, index);

function timesOf({ weeks, due = 0 }: Shape, now: number): { ran: number[]; pending: number[] } {
  const { key, end } = weekAt(now, TIME_ZONE);
  const { start } = weekSpan(addWeeks(key, -weeks), TIME_ZONE);
  const times = Array.from(
    { length: Math.round((end - start) / DAY) * TASKS_A_DAY },
    (_, index) => start + Math.floor(index / TASKS_A_DAY) * DAY + (8 + 2 * (index % TASKS_A_DAY)) * HOUR,
  );
  const dueTimes = Array.from({ length: due }, (_, index) => now - (index + 1) * MINUTE);
  return {
    ran: times.filter((at) => at < now - HOUR),
    pending: [...dueTimes, ...times.filter((at) => at > now + IDLE_FOR)],
  };
}

function filesOfOneAgent(dir: string, shape: Shape, now: number): Map<string, string | null> {
  const tx = new Transaction(dir);
  const agent = `agent-${NUMBER}`;
  const { ran, pending } = timesOf(shape, now);
  enrol(tx, agent, { weeklyTokenLimit: 20_000_000 }, ran[0] ?? now);
  const cron = `0 ${localHour(now + 12 * HOUR, TIME_ZONE)} * * *`;
  addRoutine(tx, { agent, title: 'Look for news', prompt: 'Look for news.', cron }, now);
  const tasks = [...ran, ...pending].map((at, index) => {
    const [template, member] = JOBS[index % JOBS.length] as [Job, Member];
    const { title, prompt, size, result } = onTopic(template, member, Math.floor(index / JOBS.length));
    const suffix = `${NUMBER}${String(index).padStart(8, '0')}`;
    const [runAt, planned] = [toIso(at), toIso(at - 7 * DAY)];
    const about = { id: `task-${suffix}`, agent, title, prompt, runAt, week: weekAt(at, TIME_ZONE).key };
    const task = newTask({ ...about, source: 'plan', author: 'owner', createdAt: planned, approvedAt: planned });
    if (index >= ran.length) return task;
    const spent = { tokens: roughly(size * 1000, suffix), model: member.model, summary: result };
    const done = pretendRun(task, { id: runId(at, suffix), runner: 'claude', access: 'edit', startedAt: at, ...spent });
    if (shape.hasResults && index % (7 * TASKS_A_DAY) === 0)
      tx.writeText(`${agentFolder(agent)}/artifacts/${task.id}/report.md`, `# ${task.id}\n\n${result}\n`);
    saveRun(tx, done.run);
    rememberRun(tx, done.run, Date.parse(done.run.endedAt));
    return done.task;
  });
  saveTasks(tx, tasks);
  return tx.changes();
}

export function createProject(dir: string, timeZone: string): Project {
  mkdirSync(dir, { recursive: true });
  const project = new Project(dir);
  project.create();
  const settings = { planningTime: 'off', desktopNotifications: false };
  project.transact((tx) => writeConfig(tx, { timeZone, runner: 'claude', ...settings }));
  return project;
}

export function writeIdentity(dir: string, name: string): void {
  mkdirSync(join(dir, '.claude/agents'), { recursive: true });
  const identity = formatIdentity({ name, description: 'Works on Larder' }, 'Be exact. '.repeat(200));
  writeFileSync(join(dir, `.claude/agents/${name}.md`), identity);
}

function build(dir: string, shape: Shape, now: number): void {
  const project = createProject(dir, TIME_ZONE);
  const files = [...filesOfOneAgent(dir, shape, now)].map(([path, text]) => [project.path(path), text ?? '']);
  for (let index = 0; index < shape.agents; index++) {
    writeIdentity(dir, slugOf(index));
    for (const folder of new Set(files.map(([path = '']) => dirname(path))))
      mkdirSync(numbered(folder, index), { recursive: true });
    for (const [path = '', text = ''] of files) writeFileSync(numbered(path, index), numbered(text, index));
  }
}

type Measured = Place & { launches: string };

/**
 * A project under `root`, with a home folder of its own for its backups. Its `claude` finishes at once, and notes each
 * launch in the file `launches`. One that `isBusy` is made anew each time, and has had no tick.
 */
export async function keptProject(
  root: string,
  name: string,
  make: (dir: string) => void,
  { isBusy = false, clock = {} } = {},
): Promise<Measured> {
  const [dir, home] = [join(root, name), join(root, `${name}-home`)];
  const launches = join(dir, 'launches');
  const builtAt = statSync(launches, { throwIfNoEntry: false })?.birthtimeMs ?? 0;
  const isStale = isBusy || Date.now() - builtAt > IDLE_FOR - HOUR;
  for (const folder of isStale ? [dir, home] : []) rmSync(folder, { recursive: true, force: true });
  const env = { ...withInstantCli(hostEnv('stand-in', { home, modelUrl: NO_MODEL }), launches), ...clock };
  const place = { dir, launches, env };
  if (!isStale) return place;
  make(dir);
  writeFileSync(launches, '');
  const command = (...args: string[]): string =>
    execFileSync(process.execPath, aweek(place, ...args)[1], { cwd: dir, env, encoding: 'utf8' });
  // A project in use has had its daily housekeeping, which fills the caches, and its first snapshot.
  if (isBusy) await backUp(new Project(dir), env);
  else for (let tick = 0; tick < 2; tick++) command('heartbeat', '--wait');
  assert.ok(JSON.parse(command('exec', 'backup', 'list')).snapshots.length > 0, 'Backups are not on.');
  return place;
}

export function projectIn(root: string, shape: Shape): Promise<Measured> {
  const { agents, weeks, due, hasResults, day } = shape;
  const name = `${agents}-agents-${weeks}-weeks${hasResults ? '-results' : ''}${day ? `-${day}` : ''}`;
  const evening = day && weekAt(Date.now(), TIME_ZONE).end + WEEKDAYS.indexOf(day) * DAY + 20 * HOUR;
  const options = { isBusy: due !== undefined, clock: evening ? clockAt(evening) : {} };
  return keptProject(root, name, (dir) => build(dir, shape, evening ?? Date.now()), options);
}

export const A_YEAR: Shape = { agents: 100, weeks: 52 };
