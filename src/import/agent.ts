// One agent of aweek 0.2, converted inside the import's transaction.
import { type Agent, DEFAULT_TOKEN_LIMIT } from '../core/agent.ts';
import { budgetOf, shareUsed, spendOf } from '../core/budget/budget.ts';
import { DEFAULT_SETTINGS } from '../core/config.ts';
import { FileError, messageOf } from '../core/errors.ts';
import { RUNNER_NAMES } from '../core/fields.ts';
import { starterStrategy } from '../core/memory/strategy.ts';
import type { Notification } from '../core/notification.ts';
import type { Run } from '../core/outcome/run.ts';
import { parseOccurrenceId, type Routine } from '../core/recurrence/routine.ts';
import type { Task } from '../core/task/task.ts';
import { DAY, toIso, toMs } from '../core/time/instant.ts';
import { digest } from '../files/ids.ts';
import type { Transaction } from '../store/files.ts';
import { readStrategy, writeAgent, writeStrategy } from '../store/records/agents.ts';
import { saveNotification } from '../store/records/notifications.ts';
import { storeRoutine } from '../store/records/routines.ts';
import { saveRun } from '../store/records/runs.ts';
import { saveTasks, writeWeek } from '../store/records/tasks.ts';
import { writeTranscript } from '../store/records/transcripts.ts';
import type { Mask } from '../store/secrets.ts';
import { clearOldData, oldRoutinesFile, readOldTranscript } from './old-files.ts';
import { type OldRun, oldRuns } from './runs.ts';
import type { OldData } from './schemas.ts';
import {
  isReview,
  routineFrom,
  type Setting,
  taskFromException,
  taskFromMessage,
  taskFromPlan,
  withOldGoals,
} from './tasks.ts';

export interface Import extends Setting {
  tx: Transaction;
  mask: Mask;
  /** What agents without a runner of their own ran on. */
  oldRunner: string;
  /** Ids must be unique across the team, which 0.2 did not ask. */
  takenIds: Set<string>;
}

export interface AgentReport {
  slug: string;
  weeks: number;
  tasks: number;
  runs: number;
  tokens: number;
  routines: number;
  /** Goals and monthly objectives that were added to plan.md. */
  goals: number;
  /** The ids of tasks that were marked completed and had failed. */
  reallyFailed: string[];
  /** The ids of inbox tasks that wait for the owner. */
  waiting: string[];
  /** Pending review tasks, which were skipped. */
  reviews: number;
  /** Why it does not work yet. */
  paused?: string;
}

const NOTIFICATION_KINDS: Record<string, Notification['kind']> = {
  'budget-exhausted': 'budget',
  'repeated-task-failure': 'failed',
  'task-warnings': 'problem',
};

export function agentFrom({ slug, agent: old }: OldData, now: number): Agent {
  return {
    slug,
    hiredAt: old.createdAt ?? toIso(now),
    weeklyTokenLimit: old.weeklyTokenBudget ?? old.budget?.weeklyTokenLimit ?? DEFAULT_TOKEN_LIMIT,
    access: 'edit',
    runner: RUNNER_NAMES.find((name) => name === old.runner),
  };
}

function freeId({ takenIds }: Import, wanted: string): string {
  let id = wanted;
  for (let number = 2; takenIds.has(id); number++) id = `${wanted}-${number}`;
  takenIds.add(id);
  return id;
}

/** A transcript older than the retention would only be pruned by the first heartbeat. */
function readRuns({ tx, mask, now }: Import, data: OldData): Omit<OldRun, 'transcript'>[] {
  const runs = oldRuns(data, (path) => readOldTranscript(tx, data.slug, path));
  return Array.from(runs, ({ run, week, transcript }) => {
    if (transcript.length > 0 && toMs(run.startedAt) > now - DEFAULT_SETTINGS.retentionDays * DAY)
      writeTranscript(tx, run, mask(transcript));
    return { run: { ...run, summary: mask(run.summary), reason: mask(run.reason) }, week };
  });
}

/** Stores the routines. Returns the tasks, with those that came of a routine marked so, and its exceptions added. */
function importRoutines(job: Import, data: OldData, planned: Task[]): Task[] {
  let tasks = planned;
  for (const old of data.routines) {
    let routine: Routine;
    try {
      routine = routineFrom(data.slug, freeId(job, `routine-${old.id.replace(/^rec-/, '')}`), old, job);
    } catch (error) {
      throw new FileError(oldRoutinesFile(job.tx, data.slug), `${old.id}: ${messageOf(error)}`);
    }
    const stored = new Set<number>();
    tasks = tasks.map((task) => {
      const { routineId, at = 0 } = parseOccurrenceId(task.id.replace(/(T\d{4})-\d+$/, '$1')) ?? {};
      if (routineId !== `task-rec-${old.id}`) return task;
      stored.add(at);
      return { ...task, source: 'routine', routineId: routine.id, approvedAt: task.createdAt };
    });
    for (const exception of old.exceptions ?? []) {
      const at = toMs(exception.originalRunAt);
      const task = !stored.has(at) && taskFromException(routine, exception, old.template, job);
      if (task) tasks.push(task);
      stored.add(at);
    }
    const detached = [...stored]
      .filter((at) => at > job.now)
      .map((at) => ({ at: toIso(at), timeZone: routine.timeZone }));
    storeRoutine(job.tx, { ...routine, detached });
  }
  return tasks;
}

/** A budget pause needs no record while this week's usage shows it. 0.2 did not tell it from a pause by hand. */
function pauseFor(job: Import, { agent: old }: OldData, outOfBudget: boolean): string | undefined {
  const runner = old.runner ?? job.oldRunner;
  if (!RUNNER_NAMES.some((name) => name === runner))
    return `It ran on ${runner}, which this aweek cannot drive. Once resumed, it runs on the project's runner.`;
  if (!old.budget?.paused || (outOfBudget && old.budget.pausedReason !== 'manual')) return undefined;
  return 'It was paused in aweek 0.2.';
}

export function importAgent(job: Import, data: OldData): AgentReport {
  const { tx, now, timeZone } = job;
  const { slug } = data;
  const history = readRuns(job, data);
  clearOldData(tx, data);

  const reallyFailed: string[] = [];
  const planned = data.weeks.flatMap((plan) => {
    writeWeek(tx, slug, plan.week, {
      approvedAt: plan.approved === false ? undefined : (plan.createdAt ?? toIso(now)),
      tasks: [],
    });
    return plan.tasks.map((old) => {
      const id = freeId(job, old.id);
      const own = history.filter(({ run, week = plan.week }) => run.taskId === old.id && week === plan.week);
      const task = taskFromPlan(
        data,
        plan,
        old,
        own.map(({ run }) => run),
        job,
      );
      if (old.status === 'completed' && task.status === 'failed') reallyFailed.push(id);
      return { ...task, id };
    });
  });
  const inbox = data.inbox
    .map((message) => taskFromMessage(slug, message, job))
    .map((task) => ({ ...task, id: freeId(job, task.id) }));
  const tasks = [...importRoutines(job, data, planned), ...inbox];
  saveTasks(tx, tasks);

  const taskOfRun = new Map(tasks.flatMap((task) => task.runs.map((id) => [id, task] as const)));
  const runs = history.map(({ run }): Run => {
    const task = taskOfRun.get(run.id);
    return task ? { ...run, taskId: task.id, title: task.title, source: task.source, routineId: task.routineId } : run;
  });
  for (const run of runs) saveRun(tx, run);

  for (const { id, title, body, createdAt, read, systemEvent } of data.notifications) {
    const kind = NOTIFICATION_KINDS[systemEvent ?? ''] ?? 'result';
    const readAt = read ? createdAt : undefined;
    saveNotification(tx, {
      id: `note-${digest(slug + id)}`,
      kind,
      title,
      body: body ?? '',
      agent: slug,
      createdAt,
      readAt,
    });
  }

  const strategy = readStrategy(tx, slug);
  const goals = withOldGoals(strategy || starterStrategy(slug), data);
  if (goals.text !== strategy) writeStrategy(tx, slug, goals.text);

  const agent = agentFrom(data, now);
  const outOfBudget = shareUsed(budgetOf(agent, runs, timeZone, now)) >= 1;
  const reason = pauseFor(job, data, outOfBudget);
  if (reason) writeAgent(tx, { ...agent, pause: { at: toIso(now), reason } });
  return {
    slug,
    weeks: data.weeks.length,
    tasks: tasks.length,
    runs: runs.length,
    tokens: spendOf(runs).tokens,
    routines: data.routines.length,
    goals: goals.added,
    reallyFailed,
    waiting: inbox.filter(({ status }) => status === 'blocked').map(({ id }) => id),
    reviews: data.weeks.flatMap((plan) => plan.tasks).filter((old) => old.status === 'pending' && isReview(old)).length,
    paused: reason ?? (outOfBudget ? 'It is out of budget until Monday.' : undefined),
  };
}
