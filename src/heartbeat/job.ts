import { unlinkSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { runnerAndModel } from '../core/agent.ts';
import type { Task } from '../core/task/task.ts';
import type { Environment } from '../files/environment.ts';
import { makeFolderIn } from '../files/folders.ts';
import { statsOf } from '../files/walk.ts';
import { inheritedEnv, runVariables } from '../run/inherited-env.ts';
import { type LeftBehind, leftBehind } from '../service/left-behind.ts';
import type { Transaction } from '../store/files.ts';
import { deliverablesDir } from '../store/records/agents.ts';
import { readTask, saveTasks } from '../store/records/tasks.ts';
import { loadMask, type Mask, readAgentEnv } from '../store/secrets.ts';
import type { Claim } from './claim.ts';
import { accountKey } from './routes.ts';

/** A claim, plus what is needed both to prepare its run and to record it. */
export interface Job extends Claim {
  deliverablesDir: string;
  /** The environment of the CLI, the gate and the check. */
  env: Environment;
  account: string;
  model?: string;
  mask: Mask;
  leftBehind: LeftBehind;
}

export function prepareJob(claim: Claim): Job {
  const { project, tickEnv, config, agent, task, run } = claim;
  const deliverables = deliverablesDir(project, agent.slug, task.id);
  // An earlier run may have left a link in the folder's place, which would widen where this one may write.
  for (const folder of [dirname(deliverables), deliverables]) if (statsOf(folder)?.isSymbolicLink()) unlinkSync(folder);
  makeFolderIn(project.dataDir, relative(project.dataDir, deliverables));
  const own = runVariables(run, project.dir, deliverables);
  const env = { ...inheritedEnv(tickEnv), ...readAgentEnv(project, agent.slug), ...own };
  return {
    ...claim,
    deliverablesDir: deliverables,
    env,
    account: accountKey(project, config, agent, run.machine),
    model: runnerAndModel(agent, config).model,
    mask: loadMask(project, tickEnv),
    leftBehind: leftBehind(project.dir, 'heartbeat', run.runner, env),
  };
}

/** Changes the task as it is now stored, so that an edit made during the run survives. */
export function changeTask(tx: Transaction, task: Task, change: Partial<Task>): void {
  saveTasks(tx, [{ ...readTask(tx, task.id, task.agent), ...change }]);
}
