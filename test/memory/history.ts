// A sandbox whose clock this process sets, with a past that is written straight into the store.
import { onTestFinished, vi } from 'vitest';
import { type Run, runId } from '../../src/core/outcome/run.ts';
import { newTask, type Task } from '../../src/core/task/task.ts';
import { toIso } from '../../src/core/time/instant.ts';
import { currentWeekKey } from '../../src/core/time/time.ts';
import { newTaskId, randomSuffix } from '../../src/files/ids.ts';
import { doChores } from '../../src/heartbeat/chores/chores.ts';
import { prepareJob } from '../../src/heartbeat/job.ts';
import { writeScript } from '../../src/heartbeat/prompt/prompt.ts';
import { rememberRun } from '../../src/memory/journal.ts';
import { createAweek } from '../../src/skills/registry.ts';
import { readConfig } from '../../src/store/config.ts';
import type { Transaction } from '../../src/store/files.ts';
import { Project } from '../../src/store/project.ts';
import { readAgent } from '../../src/store/records/agents.ts';
import { saveRun } from '../../src/store/records/runs.ts';
import { saveTasks } from '../../src/store/records/tasks.ts';
import { type SandboxOptions, sandbox } from '../support/sandbox.ts';

export const ZONE = 'Europe/Berlin';

export interface Past {
  at: string;
  tokens?: number;
  model?: string;
  task?: Partial<Task>;
  run?: Partial<Run>;
}

/** A task with one run, completed unless it says otherwise. A million tokens cost ten dollars. */
export function record(tx: Transaction, agent: string, { at, tokens = 1000, model = 'sonnet', ...more }: Past) {
  const now = Date.parse(at);
  const when = toIso(now);
  const id = runId(now, randomSuffix().slice(0, 8));
  const task = newTask({
    ...{ id: newTaskId(), agent, week: currentWeekKey(ZONE, now), source: 'plan', title: 'Write', prompt: 'Write.' },
    ...{ author: 'owner', createdAt: when, approvedAt: when, runAt: when, endedAt: when, status: 'completed' },
    runs: [id],
    ...more.task,
  });
  const usage = { input: tokens, output: 0, reasoning: 0, cacheWrite: 0, cacheRead: 0, costUsd: tokens / 100_000 };
  const run: Run = {
    ...{ id, agent, taskId: task.id, title: task.title, source: task.source, routineId: task.routineId },
    ...{ runner: 'claude', access: 'edit', startedAt: when, endedAt: when, outcome: 'completed', summary: 'Done.' },
    spend: [{ at: when, model, ...usage }],
    ...more.run,
  };
  saveTasks(tx, [task]);
  saveRun(tx, run);
  if (run.outcome) rememberRun(tx, run, now);
  return { task, run };
}

/** Monday 2027-03-01 begins 2027-W09. `writer` is hired then. */
export async function history(options: SandboxOptions = {}) {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.parse('2027-03-01T08:00+01:00') });
  onTestFinished(() => void vi.useRealTimers());
  const box = await sandbox({ timeZone: ZONE, ...options });
  await box.hire('writer');
  const project = new Project(box.dir);
  const setTime = (at: string) => void vi.setSystemTime(Date.parse(at));
  const past = (each: Past, agent = 'writer') => project.transact((tx) => record(tx, agent, each));
  return {
    ...box,
    project,
    setTime,
    past,
    choresAt(at: string) {
      setTime(at);
      return doChores(project, box.env, Date.now());
    },
    /** Opens a run, and gives the operations as its agent calls them. */
    inRun(run: Partial<Run> = {}, agent = 'writer') {
      const open = { outcome: undefined, endedAt: undefined, spend: [], ...run };
      const task = { source: 'inbox' as const, plansWeek: run.plansWeek };
      const { id } = past({ at: toIso(Date.now()), task, run: open }, agent).run;
      return { id, tools: createAweek({ projectDir: box.dir, env: { ...box.env, AWEEK_RUN_ID: id } }) };
    },
  };
}

/** What a new task of `writer` would be told now. */
export async function promptFor(box: Awaited<ReturnType<typeof history>>, task: Partial<Task> = {}) {
  const { project, env: tickEnv } = box;
  const claim = { project, tickEnv, config: readConfig(project), agent: readAgent(project, 'writer') };
  const job = prepareJob({ ...claim, ...box.past({ at: toIso(Date.now()), task }) });
  const { script } = await writeScript(job, { access: 'edit', allow: [], deny: [] }, { builtOn: [] });
  return `${script.opening}\n\n${script.closing}`;
}
