// Stores a run's outcome, and all that follows from it, in one transaction.

import { FileError, messageOf } from '../../core/errors.ts';
import type { Ending } from '../../core/outcome/ending.ts';
import { MAX_SUMMARY, type Run } from '../../core/outcome/run.ts';
import { type Standing, standingOf } from '../../core/outcome/standing.ts';
import { type Verdict, verdictOf } from '../../core/outcome/verdict.ts';
import { isInReview, verdictOfReview } from '../../core/result/reviewer.ts';
import { GIVE_UP_AFTER_MS } from '../../core/schedule/machines.ts';
import { grantFor, reopenSandboxed, suggestSandbox, withGrant } from '../../core/task/grants.ts';
import { fixFor, type Task } from '../../core/task/task.ts';
import { advance } from '../../core/task/task-life.ts';
import { approvalRequest } from '../../core/task/waiting-calls.ts';
import { clip } from '../../core/text/text.ts';
import { toIso } from '../../core/time/instant.ts';
import type { Environment } from '../../files/environment.ts';
import { rememberRun } from '../../memory/journal.ts';
import { announceEnd, announceResult } from '../../notify/results.ts';
import { describeOutage } from '../../runners/outages.ts';
import { readConfig } from '../../store/config.ts';
import type { Transaction } from '../../store/files.ts';
import { log } from '../../store/log.ts';
import type { Project } from '../../store/project.ts';
import { readAgent } from '../../store/records/agents.ts';
import { readDelegated, writeDelegated } from '../../store/records/delegated.ts';
import { notify } from '../../store/records/notifications.ts';
import { readRun, removeRun, saveRun } from '../../store/records/runs.ts';
import { readTask, saveTasks } from '../../store/records/tasks.ts';
import { removeTranscript } from '../../store/records/transcripts.ts';
import type { Claim } from '../claim.ts';
import { beginOutage, type FoundOutage, outageBehind, type Payer } from './outages.ts';
import { beginReview, endReview, resultAwaiting } from './reviews.ts';
import { recordRoutineOutcome } from './routine-outcome.ts';
import { readStanding } from './standing.ts';

/** What the recorder has of a run that has ended. */
export interface Recorded {
  ending: Ending;
  /** What to add to the run's record. */
  result?: Partial<Run>;
  /** `answered` says that the model began an answer. */
  payer?: Payer & { answered: boolean };
  /** Delegated tasks whose results the prompt carried. */
  resultsInPrompt?: string[];
  /** For how long the task must not start again. */
  holdMs?: number;
}

const MAX_REASON = 4000;

const OUTCOMES = {
  completed: 'completed',
  failed: 'failed',
  blocked: 'blocked',
  waiting: 'waiting',
  skipped: 'skipped',
  retry: 'failed',
  resume: 'interrupted',
} as const satisfies Record<Verdict['next'], Run['outcome']>;

const VERBS = { question: 'has a question about', blocked: 'is blocked on', failed: 'failed at' };

export async function finish(
  claim: Pick<Claim, 'project' | 'tickEnv' | 'task' | 'run'>,
  recorded: Recorded,
): Promise<Run> {
  const { project, tickEnv } = claim;
  const { run, kept } = await project.transactWhenFree((tx) => {
    const now = Date.now();
    const stored = readRun(tx, claim.run.id, claim.run.agent);
    const current = readTask(tx, claim.task.id, stored.agent);
    const { ending, outage } = withOutage(tx, stored, recorded, now);
    const verdict = shortened(verdictAtEnd(tx, ending, current, stored));
    const why =
      verdict.next === 'completed'
        ? { unconfirmed: verdict.unconfirmed }
        : { cause: verdict.cause, reason: verdict.reason };
    const summary = recorded.result?.summary ? clip(recorded.result.summary, MAX_SUMMARY) : undefined;
    const run: Run = {
      ...stored,
      ...recorded.result,
      ...why,
      summary,
      outcome: OUTCOMES[verdict.next],
      endedAt: toIso(now),
      process: undefined,
      worker: undefined,
      spend: stored.spendIfCut ?? stored.spend,
      spendIfCut: undefined,
      inFlight: undefined,
    };
    let task = advance(current, { type: 'finish', verdict }, now);

    // A closed gate or a refused probe reached no model. Keeping those would bury the real runs.
    const reachedModel = run.spend.length > 0;
    const kept = reachedModel || (run.cause !== 'gate-closed' && run.cause !== 'outage');
    if (kept) saveRun(tx, run);
    else {
      removeRun(tx, run);
      const { conversation, resumeNote } = claim.task;
      task = {
        ...task,
        runs: task.runs.filter((id) => id !== run.id),
        conversation,
        resumeNote: task.status === 'pending' ? resumeNote : undefined,
      };
    }
    if (recorded.holdMs && task.status === 'pending') task = { ...task, notBefore: toIso(now + recorded.holdMs) };
    saveTasks(tx, [task]);
    if (outage) beginOutage(tx, run, outage, now);

    // The outcome is stored even when a file that one of these needs is damaged.
    const consequences = [
      (): void => void (task.routineId && recordRoutineOutcome(tx, task, run, now, grantOf(tx, task, run))),
      (): void => {
        const evidence = { check: run.check, gateOutput: current.gateOutput };
        if (task.status === 'completed') task = beginReview(tx, task, evidence, now);
      },
      (): void => endReview(tx, tickEnv, task, now, run.judgement),
      (): void => tellOwner(tx, task, run, now),
      (): void => void (kept && rememberRun(tx, run, now)),
      (): void =>
        void (task.status === 'completed' && !isInReview(task) && announceResult(tx, tickEnv, task, run, now)),
      (): void => void (task.status === 'skipped' && announceEnd(tx, task, task.reason ?? '', now)),
      (): void => void (reachedModel && forgetReturned(tx, run.agent, recorded.resultsInPrompt ?? [])),
    ];
    for (const consequence of consequences) {
      try {
        consequence();
      } catch (error) {
        log(project, tickEnv, `After ${run.id} of ${run.agent}: ${messageOf(error)}`);
      }
    }
    return { run, kept };
  });
  if (!kept) removeTranscript(project, run);
  return run;
}

/** A refusal that other tasks have met too is an outage. */
function withOutage(
  tx: Transaction,
  run: Run,
  { ending, payer }: Recorded,
  now: number,
): { ending: Ending; outage?: FoundOutage } {
  if (!payer) return { ending };
  if (ending.kind === 'outage') return { ending, outage: { ...ending, ...payer } };
  const isRefusal = ending.kind === 'fault' && !ending.transient && (ending.refused || !payer.answered);
  const outage = isRefusal && outageBehind(tx, run, { ...payer, message: ending.message }, now);
  if (!outage) return { ending };
  const { cause, message } = outage;
  return {
    ending: { kind: 'outage', cause, message, headline: describeOutage(run.runner, cause, run.machine).reason },
    outage,
  };
}

function verdictAtEnd(tx: Transaction, ending: Ending, task: Task, run: Run): Verdict {
  const standing = standingAtEnd(tx, task, run);
  const verdict = verdictOf(ending, standing);
  if (!task.reviews) return verdict;
  const isAwaited = resultAwaiting(tx, task) !== undefined;
  return verdictOfReview(verdict, standing, { hasJudgement: run.judgement !== undefined, isAwaited });
}

/** The outcome is stored even when the record of an earlier run is damaged. */
function standingAtEnd(tx: Transaction, task: Task, run: Run): Standing {
  try {
    return readStanding(tx, task);
  } catch (error) {
    if (error instanceof FileError) return standingOf(task, [run]);
    throw error;
  }
}

function shortened(verdict: Verdict): Verdict {
  return verdict.next === 'completed' ? verdict : { ...verdict, reason: clip(verdict.reason, MAX_REASON) };
}

/** For a run whose worker died. What it had spent is in its record already. */
export async function finishCrashed(
  project: Project,
  tickEnv: Environment,
  task: Task,
  run: Run | undefined,
): Promise<void> {
  const ending: Ending = {
    kind: 'crashed',
    message: 'Its worker died while it ran: it was killed, or the machine went down.',
  };
  // Another machine goes on until its lease has run out.
  const holdMs = run?.machine ? GIVE_UP_AFTER_MS : undefined;
  if (run) return void (await finish({ project, tickEnv, task, run }, { ending, holdMs }));
  await project.transactWhenFree((tx) => {
    const current = readTask(tx, task.id, task.agent);
    const verdict = verdictOf(ending, standingOf(current, []));
    saveTasks(tx, [advance(current, { type: 'finish', verdict }, Date.now())]);
  });
}

function grantOf(tx: Transaction, task: Task, run: Run): string | undefined {
  const denial = task.cause === 'permission' ? run.denials?.[0] : undefined;
  return denial && grantFor(denial, readAgent(tx, task.agent), task, run);
}

function tellOwner(tx: Transaction, task: Task, run: Run, now: number): void {
  if (task.status !== 'failed' && task.status !== 'blocked') return;
  const kind = task.cause === 'question' ? 'question' : task.status;
  const verb = task.cause === 'approval' ? 'needs your approval for' : VERBS[kind];
  const agent = kind !== 'question' && run.denials?.length ? readAgent(tx, task.agent) : undefined;
  const request = agent && approvalRequest(task, run, agent);
  const suggestion = agent && suggestSandbox(task, run, agent, readConfig(tx));
  const mend = (agent && reopenSandboxed(task, run, agent)) ?? withGrant(grantOf(tx, task, run), fixFor(task));
  notify(
    tx,
    {
      key: `task:${run.id}`,
      kind,
      title: `${task.agent} ${verb} "${task.title}"`,
      body: [task.reason, request?.text, suggestion?.reason].filter(Boolean).join('\n\n'),
      approval: request && { parked: request.parked, always: request.saves !== undefined },
      mend,
      agent: task.agent,
      taskId: task.id,
      runId: run.id,
    },
    now,
  );
}

function forgetReturned(tx: Transaction, slug: string, ids: readonly string[]): void {
  if (ids.length > 0)
    writeDelegated(
      tx,
      slug,
      readDelegated(tx, slug).filter(({ id }) => !ids.includes(id)),
    );
}
