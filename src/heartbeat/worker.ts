// A worker claims a task, runs it, stores the outcome, and goes on until nothing is ready. It drains one agent's
// queue, but after each task gives way to an agent that has waited longer.
import { lowerAccess, runnerAndModel } from '../core/agent.ts';
import { messageOf } from '../core/errors.ts';
import { type Run, runId } from '../core/outcome/run.ts';
import { accessLimitOf } from '../core/task/delegation.ts';
import { advance } from '../core/task/task-life.ts';
import { toIso } from '../core/time/instant.ts';
import type { Environment } from '../files/environment.ts';
import { randomSuffix } from '../files/ids.ts';
import { deliverOutbox } from '../notify/deliver.ts';
import { readConfig } from '../store/config.ts';
import type { Transaction } from '../store/files.ts';
import { type Lock, lockSync } from '../store/locks.ts';
import { log } from '../store/log.ts';
import type { Project } from '../store/project.ts';
import { readAgent } from '../store/records/agents.ts';
import { saveRun } from '../store/records/runs.ts';
import { saveTasks } from '../store/records/tasks.ts';
import { execute } from './execute.ts';
import { finish } from './finish.ts';
import type { Claim } from './job.ts';
import { launch } from './launch.ts';
import { advanceSchedule, tickAgainAt } from './schedule.ts';
import { agentLockFile, liveWorkers, takeSlot } from './slots.ts';
import { wake } from './wake.ts';

/** With `only`, it runs that one task, through as many attempts as can follow at once. */
export async function work(project: Project, env: Environment, only?: string): Promise<void> {
  let slot: Lock | undefined;
  let leavesWork = false;
  for (let first = true; ; first = false) {
    const next = project.transact((tx) => {
      const now = Date.now();
      const { maxConcurrentRuns } = readConfig(tx);
      slot ??= takeSlot(project, maxConcurrentRuns);
      if (!slot) return undefined;
      const { starts, waits, nextAt } = advanceSchedule(tx, env, now, { only });
      tickAgainAt(project, env, nextAt, now);
      leavesWork = only !== undefined && !first && waits.some(({ wait }) => wait.for === 'turn');
      const [task, ...others] = starts;
      if (!task) return void slot.release();
      // The tick has started a worker for each of the first tasks. Later ones came of this worker's own runs.
      const helpers = first ? 0 : Math.min(others.length, maxConcurrentRuns - liveWorkers(project));
      return {
        helpers,
        agentLock: lockSync(agentLockFile(project, task.agent)),
        claim: claim(tx, project, env, task, now),
      };
    });
    if (!next) {
      // What queued behind a job that was started by hand belongs in the heartbeat's environment.
      if (leavesWork) await wake(project, env);
      return deliverOutbox(project, env);
    }
    for (let helper = 0; helper < next.helpers; helper++) launch('worker', [project.dir], env);

    const run = finish(next.claim, await execute(next.claim));
    next.agentLock.release();
    if (run.stopRequest === 'shutdown') return;
    await deliverOutbox(project, env);
    await indexMemory(project, run.agent).catch((error: unknown) => log(project, env, messageOf(error)));
  }
}

async function indexMemory(project: Project, slug: string): Promise<void> {
  (await import('../memory/search-index.ts')).refreshSearchIndex(project, slug);
}

function claim(tx: Transaction, project: Project, env: Environment, due: Claim['task'], now: number): Claim {
  const config = readConfig(tx);
  const agent = readAgent(tx, due.agent);
  const accessLimit = accessLimitOf(due, agent);
  const run: Run = {
    id: runId(now, randomSuffix().slice(0, 8)),
    agent: agent.slug,
    taskId: due.id,
    title: due.title,
    source: due.source,
    routineId: due.routineId,
    plansWeek: due.plansWeek,
    runner: runnerAndModel(agent, config).runner,
    access: due.plansWeek ? 'read' : lowerAccess(agent.access, accessLimit ?? 'shell'),
    accessLimit,
    startedAt: toIso(now),
    spend: [],
  };
  const task = advance(due, { type: 'claim', runId: run.id }, now);
  saveRun(tx, run);
  saveTasks(tx, [task]);
  return { project, tickEnv: env, config, agent, task, run };
}
