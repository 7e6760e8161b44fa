// One run, from top to bottom: gate, worktree, conversation, verdict, check.
import { rmdirSync } from 'node:fs';
import { runnerAndModel } from '../core/agent.ts';
import { AweekError, describeError, FileError } from '../core/errors.ts';
import type { Run } from '../core/run.ts';
import type { Verdict } from '../core/task-life.ts';
import type { Ending, RunRequest } from '../runners/runner.ts';
import { toolServerCommand } from '../store/installation.ts';
import { readRun, runsSinceRetry } from '../store/runs.ts';
import { loadMask } from '../store/secrets.ts';
import { readTask } from '../store/tasks.ts';
import { readIdentity } from '../subagents/discovery.ts';
import { collectFiles, maskDeliverables, maskNames, stampDeliverables } from './deliverables.ts';
import { openGate } from './gate.ts';
import { type Claim, type Job, prepareJob, transcribe, updateTask } from './job.ts';
import { planningVerdict } from './planning.ts';
import { BANNER, buildPrompt } from './prompt.ts';
import { identityFileOf } from './state.ts';
import { type Observed, supervise } from './supervise.ts';
import { judge, type Stop, stopVerdict, unjudged } from './verdict.ts';
import { check, noteOwnFiles, stampRequiredFiles } from './verify.ts';
import { closeWorktree, openWorktree } from './worktrees.ts';

export interface Result {
  verdict: Verdict;
  /** What to add to the run's record. */
  record?: Partial<Run>;
  outage?: Extract<Ending, { kind: 'outage' }> & { account: string };
  /** Handed-on tasks whose results the prompt carried. */
  toldOf?: string[];
}

const STOP_REQUEST_POLL_MS = 250;

const isFinal = ({ next }: Verdict): boolean => ['completed', 'failed', 'skipped'].includes(next);

/** Never throws, and returns only once no process of the run is alive. Secrets in the result are masked. */
export async function execute(claim: Claim): Promise<Result> {
  const stopper = new AbortController();
  const poll = setInterval(() => heedStopRequest(claim, stopper), STOP_REQUEST_POLL_MS);
  let job: Job | undefined;
  try {
    job = prepareJob(claim, stopper);
    const { deliverablesDir, mask } = job;
    // The gate and the check can write there too.
    const result = await inItsFolder(job).finally(() => maskDeliverables(claim.project, deliverablesDir, mask));
    if (isFinal(result.verdict)) maskNames(claim.project, deliverablesDir, mask);
    return mask(result);
  } catch (error) {
    const { message, hint } = describeError(error);
    const reason = loadMask(claim.project, claim.tickEnv)(`aweek could not carry the run out: ${message} ${hint}`);
    // A damaged file can be mended, and the owner may only be halfway through an edit.
    if (error instanceof AweekError && !(error instanceof FileError))
      return { verdict: { next: 'failed', cause: 'crash', reason } };
    return { verdict: { next: 'retry', cause: 'crash', reason, note: 'Your run was interrupted.', backOff: true } };
  } finally {
    clearInterval(poll);
    if (job) removeIfEmpty(job.deliverablesDir);
  }
}

function heedStopRequest({ project, run }: Claim, stopper: AbortController): void {
  try {
    const { stopRequest } = readRun(project, run.id, run.agent);
    if (stopRequest) stopper.abort({ for: stopRequest } satisfies Stop);
  } catch {
    // Without its record a run cannot be metered, so it must not go on.
    stopper.abort({ for: 'shutdown' } satisfies Stop);
  }
}

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // It holds deliverables.
  }
}

async function inItsFolder(job: Job): Promise<Result> {
  const { task, agent } = job;
  const gate = await openGate(job);
  if (job.stopper.signal.aborted) return { verdict: stopVerdict(job.stopper.signal.reason) };
  if ('verdict' in gate) return gate;
  if (task.plansWeek || (task.isolation ?? agent.isolation) !== 'worktree') return attempt(job, gate.data);

  const folder = await openWorktree(job.project, job.tickEnv, task);
  const result = await attempt({ ...job, folder }, gate.data);
  const worktree = await closeWorktree(job.project, job.tickEnv, task, {
    keep: !isFinal(result.verdict),
    written: result.record?.files,
  });
  return { ...result, record: { ...result.record, worktree } };
}

async function attempt(job: Job, gateData: string | undefined): Promise<Result> {
  const { project, run } = job;
  const filesBefore = stampRequiredFiles(job);
  const deliverablesBefore = stampDeliverables(job);
  const { ending, written, lastText, toldOf } = await converse(job, gateData);

  const task = readTask(project, job.task.id, run.agent);
  const { report, denials } = unjudged(runsSinceRetry(project, task));
  const summary = report?.summary ?? (ending.kind === 'finished' ? ending.text : lastText);
  const record = { summary, denials, files: collectFiles(job, deliverablesBefore, written) };
  const outage = ending.kind === 'outage' ? { ...ending, account: job.account } : undefined;
  const verdict = judge({ ending, stop: job.stopper.signal.reason, runner: run.runner, report, denials, task });
  const unplanned = verdict.next === 'completed' ? planningVerdict(project, task) : undefined;
  if (unplanned) return { verdict: unplanned, record, toldOf };
  const checked = verdict.next === 'completed' && task.verify ? await check(job, task.verify, filesBefore) : undefined;
  noteOwnFiles(job, filesBefore);
  return { verdict: checked?.verdict ?? verdict, record: { ...record, check: checked?.check }, outage, toldOf };
}

async function converse(job: Job, gateData: string | undefined): Promise<Observed & { toldOf: string[] }> {
  const { conversation } = job.task;
  const resumes = conversation?.runner === job.run.runner && conversation.folder === job.folder;
  const { prompt, toldOf } = await buildPrompt(job, { gateData, resumes });
  if (conversation && !resumes)
    transcribe(job, 'note', 'Its runner or folder has changed, so the task goes on in a new conversation.');
  transcribe(job, 'prompt', prompt);
  const observed = await supervise(job, {
    ...requestFor(job),
    prompt,
    conversationId: resumes ? conversation.id : undefined,
  });
  if (!resumes || observed.ending.kind !== 'conversation-lost') return { ...observed, toldOf };

  transcribe(job, 'note', 'The CLI no longer has the earlier conversation, so the task goes on in a new one.');
  updateTask(job, { conversation: undefined });
  return converse({ ...job, task: { ...job.task, conversation: undefined } }, gateData);
}

function requestFor(job: Job): Omit<RunRequest, 'prompt'> {
  const { project, config, agent, run } = job;
  const { systemPrompt } = readIdentity(identityFileOf(project, job.tickEnv, config, agent));
  // A run below its agent's own level does not get that agent's extra commands either.
  const allow = run.access === agent.access && !job.task.plansWeek ? (agent.allow ?? []) : [];
  return {
    mark: run.id,
    identity: { slug: agent.slug, systemPrompt },
    banner: BANNER,
    folder: job.folder,
    model: runnerAndModel(agent, config).model,
    bounds: {
      access: run.access,
      allow,
      deny: agent.deny ?? [],
      projectDir: project.dir,
      deliverablesDir: job.deliverablesDir,
    },
    env: job.env,
    tools: { command: toolServerCommand(project.dir), env: { AWEEK_RUN_ID: run.id } },
    signal: job.stopper.signal,
  };
}
