// All that a task's run needs to know, read out of the project's files.

import { inOwnForm } from '../core/access/patterns.ts';
import { sandboxOf } from '../core/access/reach.ts';
import type { Agent } from '../core/agent.ts';
import { openRevision } from '../core/result/state.ts';
import { kindOf } from '../core/task/kinds.ts';
import type { Actor } from '../run/agent-command.ts';
import type { RunSpec } from '../run/spec.ts';
import { withinCeiling } from '../runners/policy/ceiling.ts';
import type { Bounds } from '../runners/runner.ts';
import { readAgentEnv } from '../store/secrets.ts';
import { readIdentity } from '../subagents/discovery.ts';
import { relocatedStamps } from './after-move.ts';
import { accessAtHome } from './claim.ts';
import { approvalBounds } from './decisions.ts';
import type { Job } from './job.ts';
import { writeScript } from './prompt/prompt.ts';
import { BANNER } from './prompt/standing-orders.ts';
import { identityFileOf } from './state.ts';
import { planWorkspace } from './worktree-spec.ts';

/** `resultsInPrompt` lists the delegated tasks, not waited for, whose results the prompt carries. */
export async function specFor(job: Job): Promise<{ spec: RunSpec; resultsInPrompt: string[] }> {
  const { project, config, agent, task, deliverablesDir } = job;
  const { systemPrompt } = readIdentity(identityFileOf(project, job.tickEnv, config, agent));
  const actor = actorOf(job, systemPrompt);
  const workspace = await planWorkspace(job);
  const { script, resultsInPrompt } = await writeScript(job, actor.agent.bounds, workspace);
  const spec: RunSpec = {
    ...actor,
    projectDir: project.dir,
    script,
    limitsSec: limitsOf(job),
    gate: gateOf(job),
    worktree: workspace.worktree,
    check: {
      files: task.verify?.files ?? [],
      deliverablesDir,
      filesBefore: relocatedStamps(job),
      isRevision: openRevision(task) && true,
    },
  };
  return { spec, resultsInPrompt };
}

export function actorOf(job: Job, systemPrompt: string): Actor & { agent: { bounds: Bounds } } {
  const { project, config, agent, run } = job;
  return {
    id: run.id,
    runner: run.runner,
    env: job.env,
    agent: {
      identity: { slug: agent.slug, systemPrompt },
      banner: BANNER,
      model: job.model,
      keyless: job.leftBehind.keyless,
      webSearch: config.webSearch,
      bounds: boundsOf(job),
      ownVariables: Object.keys(readAgentEnv(project, agent.slug)),
    },
  };
}

export function limitsOf({ config, task }: Job): RunSpec['limitsSec'] {
  return { run: task.timeoutSec ?? config.maxRunSec, silence: config.maxSilenceSec, command: config.commandTimeoutSec };
}

function boundsOf(job: Job): Bounds {
  const { project, config, agent, task, run, deliverablesDir } = job;
  const access = run.ceiling ? accessAtHome(task, agent) : run.access;
  // A run below its agent's own level does not get that agent's extra commands, hosts and folders either.
  const { allow = [], hosts, readPaths }: Partial<Agent> = access === agent.access ? agent : {};
  const bounds: Bounds = {
    access,
    allow: kindOf(task).acts ? allow.map(inOwnForm) : [],
    deny: (agent.deny ?? []).map(inOwnForm),
    toolLimits: agent.toolLimits,
    readPaths,
    sandbox: sandboxOf({ ...agent, access, hosts }, config),
    projectDir: project.dir,
    deliverablesDir,
    ...approvalBounds(job),
  };
  return withinCeiling(bounds, run.ceiling ?? 'shell', [...config.sandboxHosts, ...(hosts ?? [])]);
}

/** A task that has had a conversation has passed its gate already. */
function gateOf({ task: { gate, conversation, gateOutput = '' } }: Job): RunSpec['gate'] {
  if (!gate) return undefined;
  return conversation ? { data: gateOutput } : { command: gate };
}
