// Stores a run's outcome, and all that follows from it, in one transaction.

import { messageOf } from '../core/errors.ts';
import { MAX_SUMMARY, type Run } from '../core/outcome/run.ts';
import { grantFor } from '../core/task/grants.ts';
import { mendFor, type Task } from '../core/task/task.ts';
import { advance, type Verdict } from '../core/task/task-life.ts';
import { clip } from '../core/text/text.ts';
import { toIso } from '../core/time/instant.ts';
import type { Environment } from '../files/environment.ts';
import { announceEnd, announceResult } from '../notify/results.ts';
import type { Transaction } from '../store/files.ts';
import { log } from '../store/log.ts';
import type { Project } from '../store/project.ts';
import { readAgent } from '../store/records/agents.ts';
import { readHandedOn, writeHandedOn } from '../store/records/delegated.ts';
import { notify } from '../store/records/notifications.ts';
import { readRun, removeRun, saveRun } from '../store/records/runs.ts';
import { readTask, saveTasks } from '../store/records/tasks.ts';
import { removeTranscript } from '../store/records/transcripts.ts';
import type { Result } from './execute.ts';
import type { Claim } from './job.ts';
import { rememberRun } from './notes.ts';
import { beginOutage, outageBehind } from './outages.ts';
import { recordRoutineOutcome } from './routine-outcome.ts';
import { crashVerdict, outageVerdict, stopVerdict } from './verdict.ts';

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

export function finish(claim: Pick<Claim, 'project' | 'tickEnv' | 'task' | 'run'>, result: Result): Run {
  const { project, tickEnv } = claim;
  const { run, kept } = project.transact((tx) => {
    const now = Date.now();
    const stored = readRun(tx, claim.run.id, claim.run.agent);
    const behind = result.refusal && outageBehind(tx, stored, result.refusal, now);
    const outage = result.outage ?? behind;
    const verdict = finalVerdict(behind ? outageVerdict(stored.runner, behind) : result.verdict, stored);
    const why =
      verdict.next === 'completed'
        ? { unconfirmed: verdict.unconfirmed }
        : { cause: verdict.cause, reason: verdict.reason };
    const summary = result.record?.summary ? clip(result.record.summary, MAX_SUMMARY) : undefined;
    const run: Run = {
      ...stored,
      ...result.record,
      ...why,
      summary,
      outcome: OUTCOMES[verdict.next],
      endedAt: toIso(now),
      process: undefined,
      spend: stored.spendIfCut ?? stored.spend,
      spendIfCut: undefined,
    };
    let task = advance(readTask(tx, claim.task.id, run.agent), { type: 'finish', verdict }, now);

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
    saveTasks(tx, [task]);
    if (outage) beginOutage(tx, run, outage, now);

    // The outcome is stored even when a file that one of these needs is damaged.
    const consequences = [
      (): void => void (task.routineId && recordRoutineOutcome(tx, task, run, now)),
      (): void => tellOwner(tx, task, run, now),
      (): void => void (kept && rememberRun(tx, run, now)),
      (): void => void (task.status === 'completed' && announceResult(tx, tickEnv, task, run, now)),
      (): void => void (task.status === 'skipped' && announceEnd(tx, task, task.reason ?? '', now)),
      (): void => void (reachedModel && forgetReturned(tx, run.agent, result.toldOf ?? [])),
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

/** A cancel holds even when the run ended by itself just before, unless that end was final. */
function finalVerdict(verdict: Verdict, run: Run): Verdict {
  if (verdict.next === 'completed') return verdict;
  if (run.stopRequest === 'cancel' && verdict.next !== 'failed') return stopVerdict({ for: 'cancel' });
  return { ...verdict, reason: clip(verdict.reason, MAX_REASON) };
}

/** For a run whose worker died. What it had spent is in its record already. */
export function finishCrashed(project: Project, tickEnv: Environment, task: Task, run: Run | undefined): void {
  const verdict = crashVerdict('Its worker died while it ran: it was killed, or the machine went down.');
  if (run) finish({ project, tickEnv, task, run }, { verdict });
  else
    project.transact((tx) =>
      saveTasks(tx, [advance(readTask(tx, task.id, task.agent), { type: 'finish', verdict }, Date.now())]),
    );
}

function tellOwner(tx: Transaction, task: Task, run: Run, now: number): void {
  if (task.status !== 'failed' && task.status !== 'blocked') return;
  const kind = task.cause === 'question' ? 'question' : task.status;
  const title = `${task.agent} ${{ question: 'has a question about', blocked: 'is blocked on', failed: 'failed at' }[kind]} "${task.title}"`;
  const denial = task.cause === 'permission' ? run.denials?.[0] : undefined;
  const grant = denial && grantFor(denial, readAgent(tx, task.agent), task, run);
  const mend = grant ? `${grant} && ${mendFor(task)}` : mendFor(task);
  notify(
    tx,
    {
      key: `task:${run.id}`,
      kind,
      title,
      body: task.reason ?? '',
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
    writeHandedOn(
      tx,
      slug,
      readHandedOn(tx, slug).filter(({ id }) => !ids.includes(id)),
    );
}
