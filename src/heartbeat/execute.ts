// A claimed task's run: prepare it, have it recorded, and tidy its deliverables. finish.ts stores the outcome.
import type { Ending, Stop } from '../core/outcome/ending.ts';
import { isFinal, verdictOf } from '../core/outcome/verdict.ts';
import type { Environment } from '../files/environment.ts';
import { brokenBy } from '../run/run.ts';
import type { Toolbox } from '../run/spec.ts';
import { readRun } from '../store/records/runs.ts';
import { loadMask } from '../store/secrets.ts';
import type { Claim } from './claim.ts';
import { type Job, prepareJob } from './job.ts';
import { tidyDeliverables } from './record/deliverables.ts';
import type { Recorded } from './record/finish.ts';
import { recordRun } from './record/recorder.ts';
import { TaskLedger } from './record/task-ledger.ts';
import { specFor } from './spec.ts';

/** The operations are a layer above the heartbeat, so whoever starts a worker hands them in. */
export type OpenToolbox = (caller: { projectDir: string; env: Environment }) => Toolbox;

const STOP_REQUEST_POLL_MS = 250;

/** Never throws, and returns only once no process of the run is alive. Secrets in what it returns are masked. */
export async function execute(claim: Claim, openToolbox: OpenToolbox): Promise<Recorded> {
  const stopper = new AbortController();
  const poll = setInterval(() => heedStopRequest(claim, stopper), STOP_REQUEST_POLL_MS);
  let job: Job | undefined;
  let hasEnded = false;
  try {
    job = prepareJob(claim);
    const { spec, toldOf } = await specFor(job);
    const ledger = new TaskLedger(job);
    const tools = openToolbox({ projectDir: job.project.dir, env: { ...job.tickEnv, AWEEK_RUN_ID: job.run.id } });
    const ending = withMissingKeys(job, await recordRun(spec, ledger, tools, stopper));
    hasEnded = isFinal(verdictOf(ending, ledger.standing()));
    const payer = { account: job.account, model: job.model, answered: ledger.answered };
    return { ...job.mask({ ending, result: ledger.result }), payer, toldOf };
  } catch (error) {
    return { ending: loadMask(claim.project, claim.tickEnv)(brokenBy(error)) };
  } finally {
    clearInterval(poll);
    // The gate and the check can write there too.
    if (job) tidyDeliverables(job, { hasEnded });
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

function withMissingKeys({ leftBehind: { keys }, agent }: Job, ending: Ending): Ending {
  if (ending.kind !== 'outage' || ending.cause !== 'logged-out' || keys.length === 0) return ending;
  const advice = `The scheduled job lacks ${keys.join(', ')}: put it in .aweek/agents/${agent.slug}/.env.`;
  return { ...ending, message: `${advice} ${ending.message}` };
}
