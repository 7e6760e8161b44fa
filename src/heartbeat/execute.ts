// A claimed task's run: prepare it, have it recorded, and tidy its deliverables. finish.ts stores the outcome.
import type { Ending, Stop } from '../core/outcome/ending.ts';
import { isFinal, verdictOf } from '../core/outcome/verdict.ts';
import type { Environment } from '../files/environment.ts';
import { bringDeliverablesBack, keepVersion } from '../results/versions.ts';
import { brokenBy } from '../run/run.ts';
import type { Toolbox } from '../run/spec.ts';
import { readRun } from '../store/records/runs.ts';
import { loadMask } from '../store/secrets.ts';
import { bringDeliverablesAlong } from './after-move.ts';
import { type Claim, describeMove } from './claim.ts';
import { type Job, prepareJob } from './job.ts';
import { maskDeliverables, tidyDeliverables } from './record/deliverables.ts';
import type { Recorded } from './record/finish.ts';
import { recordRun } from './record/recorder.ts';
import { TaskLedger } from './record/task-ledger.ts';
import { specFor } from './spec.ts';

/** The operations are a layer above the heartbeat, so whoever starts a worker hands them in. */
export type OpenToolbox = (caller: { projectDir: string; env: Environment }) => Toolbox;

const STOP_REQUEST_POLL_MS = 250;
const MOVED: Stop = { for: 'moved' };

/** Never throws, and returns only once no process of the run is alive. Secrets in what it returns are masked. */
export async function execute(claim: Claim, openToolbox: OpenToolbox, moved: AbortSignal): Promise<Recorded> {
  const { project } = claim;
  const startDir = project.dir;
  const stopper = new AbortController();
  // The agent's CLI knows only the old paths.
  const stopForMove = (): void => stopper.abort(MOVED);
  moved.addEventListener('abort', stopForMove);
  const poll = setInterval(() => checkStopRequest(claim, stopper), STOP_REQUEST_POLL_MS);
  let job: Job | undefined;
  let hasEnded = false;
  try {
    bringDeliverablesBack(project, claim.task);
    job = prepareJob(claim);
    const version = keepVersion(project, claim.task);
    if (version) maskDeliverables(project, version, job.mask);
    const { spec, resultsInPrompt } = await specFor(job);
    const ledger = new TaskLedger(job);
    const tools = openToolbox({ projectDir: startDir, env: { ...job.tickEnv, AWEEK_RUN_ID: job.run.id } });
    const move = describeMove(job.task, job.run);
    if (move) await ledger.enter({ type: 'note', text: move });
    const { machine } = job.run;
    const carrier = machine ? (await import('./elsewhere.ts')).carrierTo(machine, job, resultsInPrompt) : undefined;
    const recorded = await recordRun(spec, ledger, tools, stopper, carrier);
    // If the project moved, the run and its check used stale paths, so its ending cannot be trusted.
    const ending: Ending = project.dir === startDir ? withMissingKeys(job, recorded) : { kind: 'stopped', by: MOVED };
    hasEnded = isFinal(verdictOf(ending, ledger.standing()));
    const payer = { account: job.account, model: job.model, answered: ledger.answered };
    return { ...job.mask({ ending, result: ledger.result }), payer, resultsInPrompt };
  } catch (error) {
    return { ending: loadMask(project, claim.tickEnv)(brokenBy(error)) };
  } finally {
    clearInterval(poll);
    moved.removeEventListener('abort', stopForMove);
    if (job && moved.aborted) job = { ...job, deliverablesDir: bringDeliverablesAlong(job, startDir) };
    // The gate and the check can write there too.
    if (job) tidyDeliverables(job, { hasEnded });
  }
}

function checkStopRequest({ project, run }: Claim, stopper: AbortController): void {
  try {
    const { stopRequest } = readRun(project, run.id, run.agent);
    if (stopRequest) stopper.abort({ for: stopRequest } satisfies Stop);
  } catch {
    // Without its record a run cannot be metered, so it must not go on.
    stopper.abort({ for: 'shutdown' } satisfies Stop);
  }
}

function withMissingKeys({ leftBehind: { keys }, agent, run }: Job, ending: Ending): Ending {
  if (run.machine || ending.kind !== 'outage' || ending.cause !== 'logged-out' || keys.length === 0) return ending;
  const advice = `The scheduled job lacks ${keys.join(', ')}: put it in .aweek/agents/${agent.slug}/.env.`;
  return { ...ending, message: `${advice} ${ending.message}` };
}
