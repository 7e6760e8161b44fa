import { type Agent, lowerAccess, runnerAndModel } from '../core/agent.ts';
import type { Config } from '../core/config.ts';
import { type Run, runId } from '../core/outcome/run.ts';
import { accessLimitOf } from '../core/task/delegation.ts';
import { kindOf } from '../core/task/kinds.ts';
import type { Task } from '../core/task/task.ts';
import { advance } from '../core/task/task-life.ts';
import { toIso } from '../core/time/instant.ts';
import type { Environment } from '../files/environment.ts';
import { randomSuffix } from '../files/ids.ts';
import { readConfig } from '../store/config.ts';
import type { Transaction } from '../store/files.ts';
import type { Project } from '../store/project.ts';
import { readAgent } from '../store/records/agents.ts';
import { saveRun } from '../store/records/runs.ts';
import { saveTasks } from '../store/records/tasks.ts';

/** A claimed task with its run, as they were at the claim. Whatever is written later is first read anew. */
export interface Claim {
  project: Project;
  tickEnv: Environment;
  config: Config;
  agent: Agent;
  task: Task;
  run: Run;
}

/** Call it in the transaction that decided to start the task. */
export function claim(
  tx: Transaction,
  project: Project,
  env: Environment,
  due: Task,
  worker: Run['worker'],
  now: number,
): Claim {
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
    reviews: due.reviews,
    runner: runnerAndModel(agent, config).runner,
    access: [accessLimit ?? 'shell', kindOf(due).maxAccess].reduce(lowerAccess, agent.access),
    accessLimit,
    startedAt: toIso(now),
    spend: [],
    worker,
  };
  const task = advance(due, { type: 'claim', runId: run.id }, now);
  saveRun(tx, run);
  saveTasks(tx, [task]);
  return { project, tickEnv: env, config, agent, task, run };
}
