import { setTimeout as pause } from 'node:timers/promises';
import { AweekError } from '../core/errors.ts';
import type { Run } from '../core/outcome/run.ts';
import type { Task } from '../core/task/task.ts';
import type { Environment } from '../files/environment.ts';
import type { Project } from '../store/project.ts';
import { mapAgents } from '../store/records/agents.ts';
import { setAlarm } from '../store/records/alarm.ts';
import { lastRunOf, saveRun } from '../store/records/runs.ts';
import { tasksOfOpenWeeks } from '../store/records/tasks.ts';
import { rescue } from './rescue.ts';
import { liveWorkers } from './slots.ts';

const POLL_MS = 100;
const MAX_POLLS = 1200;

/** Ends the runs of the chosen tasks, and returns once their outcomes are stored and their processes are gone. True if there were any. */
export async function stopRuns(
  project: Project,
  env: Environment,
  how: NonNullable<Run['stopRequest']>,
  chosen: (task: Task) => boolean,
): Promise<boolean> {
  let found = false;
  for (let poll = 0; poll < MAX_POLLS; poll++) {
    const { running, workers } = project.transact((tx) => {
      const tasks = mapAgents(tx, ({ slug }) => tasksOfOpenWeeks(tx, slug)).results.flat();
      const running = tasks.filter((task) => task.status === 'in-progress' && chosen(task));
      for (const run of running.map((task) => lastRunOf(tx, task)))
        if (run && !run.stopRequest) saveRun(tx, { ...run, stopRequest: how });
      return { running, workers: how === 'shutdown' ? liveWorkers(project) : 0 };
    });
    if (running.length === 0 && workers === 0) return found;
    found ||= running.length > 0;
    if (!(await rescue(project, env, running))) await pause(POLL_MS);
  }
  throw new AweekError(
    'ESTILL_RUNNING',
    'A run has not ended after two minutes.',
    'Its worker may be frozen. See `aweek doctor`.',
  );
}

/** Ends every run, leaving its task resumable, and every worker and the sleeper. Remove the installed job first. */
export async function stopEverything(project: Project, env: Environment): Promise<boolean> {
  const found = await stopRuns(project, env, 'shutdown', () => true);
  project.transact(() => setAlarm(project.dir, undefined));
  return found;
}
