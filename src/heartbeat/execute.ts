// One run, from top to bottom: gate, worktree, conversation, verdict, check.
import { rmdirSync } from 'node:fs';
import { AweekError, describeError, FileError } from '../core/errors.ts';
import { MAX_SUMMARY, type Run } from '../core/outcome/run.ts';
import type { Verdict } from '../core/task/task-life.ts';
import { toolServerCommand } from '../process/installation.ts';
import { keepAwake } from '../process/keep-awake.ts';
import { loadRunner } from '../runners/index.ts';
import type { Bounds, Ending, RunRequest } from '../runners/runner.ts';
import { inspectCli } from '../runners/version.ts';
import { leftBehind } from '../service/left-behind.ts';
import { readRun, runsSinceRetry } from '../store/records/runs.ts';
import { readTask } from '../store/records/tasks.ts';
import { loadMask } from '../store/secrets.ts';
import { readIdentity } from '../subagents/discovery.ts';
import { planningVerdict } from './chores/planning.ts';
import { converse, type Script } from './conversation.ts';
import { collectFiles, maskDeliverables, maskNames, saveAnswer, stampDeliverables } from './deliverables.ts';
import { openGate } from './gate.ts';
import { type Claim, type Job, prepareJob, transcribe } from './job.ts';
import { Observed } from './observed.ts';
import type { FoundOutage, FoundRefusal } from './outages.ts';
import { buildPrompts } from './prompt.ts';
import { BANNER, REMINDER } from './standing-orders.ts';
import { identityFileOf } from './state.ts';
import { supervise } from './supervise.ts';
import { judge, owesReport, type Stop, stopVerdict, unjudged } from './verdict.ts';
import { check, noteOwnFiles, stampRequiredFiles } from './verify.ts';
import { closeWorktree, openWorktree } from './worktrees.ts';

export interface Result {
  verdict: Verdict;
  /** What to add to the run's record. */
  record?: Partial<Run>;
  outage?: FoundOutage;
  /** A lasting fault that may turn out to be an outage. */
  refusal?: FoundRefusal;
  /** Handed-on tasks whose results the prompt carried. */
  toldOf?: string[];
}

const STOP_REQUEST_POLL_MS = 250;
/** An answer that is this much longer than the summary is more than a sign-off. */
const SUBSTANTIAL = 500;

const isFinal = ({ next }: Verdict): boolean => ['completed', 'failed', 'skipped'].includes(next);

/** Never throws, and returns only once no process of the run is alive. Secrets in the result are masked. */
export async function execute(claim: Claim): Promise<Result> {
  const stopper = new AbortController();
  const poll = setInterval(() => heedStopRequest(claim, stopper), STOP_REQUEST_POLL_MS);
  const letSleep = keepAwake(claim.tickEnv);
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
    letSleep();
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
  const { observed, toldOf } = await talk(job, gateData);
  const ending = await trueEnding(job, observed);

  const task = readTask(project, job.task.id, run.agent);
  const { report, denials } = unjudged(runsSinceRetry(project, task));
  const summary = report?.summary ?? observed.lastText;
  const files = collectFiles(job, deliverablesBefore, observed.written);
  const answer = ending.kind === 'finished' && answerToSave(observed.answer, summary ?? '', files);
  const record = { summary, denials, files: [...files, (answer && saveAnswer(job, job.mask(answer))) || []].flat() };
  const stop = job.stopper.signal.reason;
  const verdict = judge({ ending, stop, runner: run.runner, silent: observed.silent, report, denials, task });
  const unplanned = verdict.next === 'completed' ? planningVerdict(project, task) : undefined;
  if (unplanned) return { verdict: unplanned, record, toldOf };
  const checked = verdict.next === 'completed' && task.verify ? await check(job, task.verify, filesBefore) : undefined;
  noteOwnFiles(job, filesBefore);
  const payer = { account: job.account, model: job.model };
  const isRefusal = !stop && ending.kind === 'fault' && !ending.passing && (ending.refused || !observed.answered);
  return {
    verdict: checked?.verdict.next === 'completed' ? { ...verdict, ...checked.verdict } : (checked?.verdict ?? verdict),
    record: { ...record, check: checked?.check },
    outage: ending.kind === 'outage' ? { ...ending, ...payer } : undefined,
    refusal: isRefusal ? { ...payer, message: ending.message, answered: observed.answered } : undefined,
    toldOf,
  };
}

/** The answer or summary that would otherwise be cut short, or be found only in the transcript. */
function answerToSave(answer: string, summary: string, files: readonly string[]): string | undefined {
  const isTheWork = files.length === 0 && answer.length > summary.length + SUBSTANTIAL;
  const whole = answer.length > MAX_SUMMARY || isTheWork ? [answer] : [];
  if (summary.length > MAX_SUMMARY && !whole[0]?.includes(summary)) whole.unshift(summary);
  return whole.join('\n\n') || undefined;
}

async function talk(job: Job, gateData: string | undefined): Promise<{ observed: Observed; toldOf: string[] }> {
  const { project, run } = job;
  const { conversation } = job.task;
  const moved = conversation && (conversation.runner !== run.runner || conversation.folder !== job.folder);
  if (moved) transcribe(job, 'note', 'Its runner or folder has changed, so the task goes on in a new conversation.');
  const request = requestFor(job);
  const { opening, continuation, brief, toldOf } = await buildPrompts(job, request.bounds, gateData);
  const observed = new Observed();
  const script: Script = {
    opening,
    resume:
      conversation && !moved && !conversation.abandoned ? { id: conversation.id, prompt: continuation } : undefined,
    reminder() {
      const task = readTask(project, job.task.id, run.agent);
      return !observed.silent && owesReport(task, unjudged(runsSinceRetry(project, task)).report)
        ? REMINDER
        : undefined;
    },
  };
  await supervise(job, converse(await loadRunner(run.runner), { ...request, brief }, script), observed);
  return { observed, toldOf };
}

/** Corrects an ending with what its runner could not know. */
async function trueEnding(job: Job, { ending, answered, cameUp }: Observed): Promise<Ending> {
  if (ending.kind === 'crashed' && !cameUp) {
    const unfit = (await inspectCli(job.run.runner, job.env, job.folder))?.unfit;
    return unfit ? { kind: 'outage', cause: 'unsupported', message: `${unfit} ${ending.message}` } : ending;
  }
  if (ending.kind !== 'outage') return ending;
  // Waiting is free, but answers that keep breaking off are not.
  if (ending.cause === 'offline' && answered) return { kind: 'fault', message: ending.message, passing: true };
  const { keys } = leftBehind(job.project.dir, 'heartbeat', job.run.runner, job.env);
  if (ending.cause !== 'logged-out' || keys.length === 0) return ending;
  const advice = `The scheduled job lacks ${keys.join(', ')}: put it in .aweek/agents/${job.agent.slug}/.env.`;
  return { ...ending, message: `${advice} ${ending.message}` };
}

function requestFor(job: Job): Omit<RunRequest, 'prompt'> & { bounds: Bounds } {
  const { project, config, agent, run } = job;
  const { systemPrompt } = readIdentity(identityFileOf(project, job.tickEnv, config, agent));
  // A run below its agent's own level does not get that agent's extra commands either.
  const allow = run.access === agent.access && !job.task.plansWeek ? (agent.allow ?? []) : [];
  return {
    mark: run.id,
    identity: { slug: agent.slug, systemPrompt },
    banner: BANNER,
    folder: job.folder,
    model: job.model,
    keyless: leftBehind(project.dir, 'heartbeat', run.runner, job.env).keyless,
    webSearch: config.webSearch,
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
