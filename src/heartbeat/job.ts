import { mkdirSync, unlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { type Agent, runnerAndModel } from '../core/agent.ts';
import type { Config } from '../core/config.ts';
import type { Run } from '../core/outcome/run.ts';
import type { Task } from '../core/task/task.ts';
import { clip } from '../core/text/text.ts';
import { toIso } from '../core/time/instant.ts';
import type { Environment } from '../files/environment.ts';
import { statsOf } from '../files/walk.ts';
import { isRunnerVariable } from '../runners/descriptions.ts';
import type { Project } from '../store/project.ts';
import { deliverablesDir } from '../store/records/agents.ts';
import { readTask, saveTasks } from '../store/records/tasks.ts';
import { appendToTranscript, MAX_ENTRY_TEXT } from '../store/records/transcripts.ts';
import { loadMask, type Mask, readAgentEnv } from '../store/secrets.ts';
import { accountKey } from './state.ts';
import type { Stop } from './verdict.ts';

/** A claimed task with its run, as they were at the claim. Whatever is written later is first read anew. */
export interface Claim {
  project: Project;
  tickEnv: Environment;
  config: Config;
  agent: Agent;
  task: Task;
  run: Run;
}

/** All that the steps of one run share. */
export interface Job extends Claim {
  /** Where the agent works: the project, or the task's worktree. */
  folder: string;
  deliverablesDir: string;
  /** The environment of the CLI, the gate and the check. */
  env: Environment;
  account: string;
  model?: string;
  mask: Mask;
  /** Aborted with a `Stop` as its reason. The first reason stands. */
  stopper: AbortController;
}

/** Slack's tokens, and what a host or another run left in the environment of a tick that was started by hand. */
const NOT_INHERITED = /^(SLACK_|AWEEK_(RUN_ID|PROCESS_MARK|PROJECT_DIR|DELIVERABLES_DIR|TASK_ID|READ_ONLY)$)/;

export function inheritedEnv(tickEnv: Environment): Environment {
  const isInherited = (name: string): boolean => !NOT_INHERITED.test(name) && !isRunnerVariable('session', name);
  return Object.fromEntries(Object.entries(tickEnv).filter(([name]) => isInherited(name)));
}

export function prepareJob(claim: Claim, stopper: AbortController): Job {
  const { project, tickEnv, config, agent, task, run } = claim;
  const deliverables = deliverablesDir(project, agent.slug, task.id);
  // An earlier run may have left a link in the folder's place, which would widen where this one may write.
  for (const folder of [dirname(deliverables), deliverables]) if (statsOf(folder)?.isSymbolicLink()) unlinkSync(folder);
  mkdirSync(deliverables, { recursive: true, mode: 0o700 });
  const own = {
    AWEEK_RUN_ID: run.id,
    AWEEK_TASK_ID: task.id,
    AWEEK_PROJECT_DIR: project.dir,
    AWEEK_DELIVERABLES_DIR: deliverables,
  };
  return {
    ...claim,
    folder: project.dir,
    deliverablesDir: deliverables,
    env: { ...inheritedEnv(tickEnv), ...readAgentEnv(project, agent.slug), ...own },
    account: accountKey(project, config, agent),
    model: runnerAndModel(agent, config).model,
    mask: loadMask(project, tickEnv, agent.slug),
    stopper,
  };
}

export function stopJob(job: Job, stop: Stop): void {
  job.stopper.abort(stop);
}

/** Changes the task as it is now stored, so that an edit made during the run survives. */
export function updateTask({ project, task }: Claim, change: Partial<Task>): void {
  project.transact((tx) => saveTasks(tx, [{ ...readTask(tx, task.id, task.agent), ...change }]));
}

/** Adds aweek's own words to the transcript. */
export function transcribe(job: Job, type: 'prompt' | 'note', text: string): void {
  appendToTranscript(job.project, job.run, { at: toIso(Date.now()), type, text: clip(job.mask(text), MAX_ENTRY_TEXT) });
}
