// Waits for a planning run, for a caller whose own commands have a time limit.
import type { ChildProcess } from 'node:child_process';
import { setTimeout as pause } from 'node:timers/promises';
import { invalidInput } from '../../core/errors.ts';
import type { Explanation } from '../../core/schedule/explain.ts';
import type { Task } from '../../core/task/task.ts';
import { SECOND } from '../../core/time/instant.ts';
import { launch } from '../../heartbeat/launch.ts';
import { agentLockFile, isWorkerAlive } from '../../heartbeat/slots.ts';
import { isLocked } from '../../store/locks.ts';
import type { Project } from '../../store/project.ts';
import { lastRunOf } from '../../store/records/runs.ts';
import { readTask } from '../../store/records/tasks.ts';
import type { Context } from '../operation.ts';
import { foresee, type TaskView, viewTask } from '../tasks/view.ts';
import { explainTask } from '../tasks/why.ts';

const POLL_MS = 500;
const RELAUNCH_MS = 3000;
/** Waits that end as soon as another run does. */
const BEHIND_A_RUN: readonly (string | undefined)[] = [undefined, 'its-run', 'turn', 'slot', 'probe'];

export interface Waited {
  /** `working` means that the time ran out first. `stopped` means that waiting will not bring a draft. */
  state: 'drafted' | 'working' | 'stopped';
  week: string;
  task: TaskView;
  /** Why it has stopped, and what gets it going. */
  why?: Explanation;
}

/** A run stores its outcome before it frees its lock, so the task is read again once the lock is seen to be free. */
function hasCrashed(project: Project, { id, agent }: Task): boolean {
  if (isLocked(agentLockFile(project, agent))) return false;
  const task = readTask(project, id, agent);
  return task.status === 'in-progress' && !isWorkerAlive(lastRunOf(project, task));
}

function look(id: string, context: Context): Waited {
  const task = readTask(context.project, id);
  const week = task.plansWeek;
  if (!week) throw invalidInput(`Task ${id} is no planning run.`, 'Give the id that `planning draft` returned.');
  const seen = { week, task: viewTask(task) };
  if (task.status === 'completed') return { state: 'drafted', ...seen };
  if (task.status === 'in-progress') {
    if (!hasCrashed(context.project, task)) return { state: 'working', ...seen };
    return { state: 'stopped', ...seen, why: { reason: 'Its worker has died.', mend: 'aweek heartbeat --wait' } };
  }
  const foreseen = foresee(context);
  if (task.status === 'pending' && BEHIND_A_RUN.includes(foreseen.waitById.get(id)?.for))
    return { state: 'working', ...seen };
  return { state: 'stopped', ...seen, why: explainTask(task, foreseen, context) };
}

export async function waitForDraft(id: string, seconds: number, context: Context): Promise<Waited> {
  const { project, env } = context;
  const deadline = performance.now() + seconds * SECOND;
  let launchedAt = performance.now();
  let worker: ChildProcess | undefined;
  for (;;) {
    const found = look(id, Object.create(context, { now: { value: Date.now() } }));
    if (found.state !== 'working' || performance.now() >= deadline) return found;
    // A run that had to queue has lost its worker, and there may be no heartbeat to give it another.
    const hasWorker = worker?.exitCode === null && !worker.signalCode;
    if (found.task.status === 'pending' && !hasWorker && performance.now() - launchedAt > RELAUNCH_MS)
      [worker, launchedAt] = [launch('worker', [project.dir, id], env), performance.now()];
    await pause(POLL_MS);
  }
}
