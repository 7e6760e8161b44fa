// Runs a task's check outside a run, with its agent's environment and sandbox.
import type { CheckResult } from '../core/outcome/ending.ts';
import type { Task } from '../core/task/task.ts';
import type { Environment } from '../files/environment.ts';
import { randomSuffix } from '../files/ids.ts';
import { repositoryOf } from '../results/repository.ts';
import { type Recheck, recheck } from '../run/recheck.ts';
import { readConfig } from '../store/config.ts';
import type { Project } from '../store/project.ts';
import { readAgent } from '../store/records/agents.ts';
import { readRun } from '../store/records/runs.ts';
import { prepareJob } from './job.ts';
import { tidyDeliverables } from './record/deliverables.ts';
import { actorOf, limitsOf } from './spec.ts';

/** Undefined if the task has no command to check it with. Secrets in the result are masked. */
export async function checkAgain(
  project: Project,
  env: Environment,
  task: Task,
  merge: Pick<Recheck, 'commit' | 'baseTip'>,
): Promise<CheckResult | undefined> {
  const command = task.verify?.command;
  if (!command) return undefined;
  const [config, agent] = [readConfig(project), readAgent(project, task.agent)];
  const job = prepareJob({
    project,
    tickEnv: env,
    config,
    agent,
    task,
    // It runs here and by home's rules, wherever the task did.
    run: { ...readRun(project, task.runs.at(-1) ?? '', task.agent), machine: undefined, ceiling: undefined },
  });
  try {
    const actor = { ...actorOf(job, ''), id: `check-${randomSuffix()}` };
    const request = { ...merge, command, setup: config.worktreeSetup, limitsSec: limitsOf(job) };
    return job.mask(await recheck(actor, repositoryOf(project, env), request));
  } finally {
    tidyDeliverables(job, { hasEnded: true });
  }
}
