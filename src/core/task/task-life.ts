// A task's life: (task, event, now) → task. Every change of status goes through `advance`.
import { AweekError } from '../errors.ts';
import type { Verdict } from '../outcome/verdict.ts';
import { MINUTE, toIso, toMs } from '../time/instant.ts';
import { type Decision, withoutUnspent } from './decisions.ts';
import { type Cause, MAX_ATTEMPTS, openQuestion, type Task, type TaskStatus } from './task.ts';

export type TaskEvent =
  | { type: 'queue' }
  | { type: 'unqueue'; at: number }
  | { type: 'claim'; runId: string }
  | { type: 'finish'; verdict: Verdict }
  | { type: 'skip'; cause: Cause; reason: string }
  | { type: 'gather' }
  | { type: 'answer'; answer: string }
  /** The owner has allowed or denied the calls that it stopped at. */
  | { type: 'decide'; decisions: Decision[] }
  /** With `fresh` it goes on in a new conversation. */
  | { type: 'reopen'; fresh?: boolean }
  /** Its result is sent back, by the owner or by its reviewer. */
  | { type: 'revise'; text: string; reviewer?: string }
  /** What ended it has turned out to be an outage. */
  | { type: 'await-outage' }
  /** It was skipped by a clock that has turned out to be wrong, or for an earlier stage that goes on after all. */
  | { type: 'withdraw-skip' }
  | { type: 'set-by-owner'; status: 'completed' | 'failed' | 'skipped' };

const ALLOWED_FROM: Record<TaskEvent['type'], readonly TaskStatus[]> = {
  queue: ['pending'],
  unqueue: ['pending'],
  claim: ['pending'],
  finish: ['in-progress'],
  skip: ['pending', 'waiting', 'blocked'],
  gather: ['waiting'],
  answer: ['blocked'],
  decide: ['blocked', 'failed', 'completed'],
  reopen: ['failed', 'blocked', 'skipped', 'completed'],
  revise: ['completed', 'failed'],
  'await-outage': ['failed', 'skipped'],
  'withdraw-skip': ['skipped'],
  'set-by-owner': ['pending', 'waiting', 'blocked', 'completed', 'failed', 'skipped'],
};

const REFUSED: Partial<Record<TaskEvent['type'], string>> = {
  answer: 'answered',
  reopen: 'retried',
  revise: 'revised',
  skip: 'cancelled',
};

/** The wait before the second attempt, and before the third. */
const BACKOFF = [MINUTE, 5 * MINUTE];

function refusal({ id, status }: Task, { type }: TaskEvent): AweekError {
  if (status === 'failed' && type === 'skip')
    return new AweekError(
      'ETASK_STATE',
      `Task ${id} has already failed.`,
      `To run it again, use \`aweek retry ${id}\`. To clear it, run \`aweek discard ${id}\`.`,
    );
  const hint =
    status === 'in-progress' ? `Wait for it, or stop it with \`aweek cancel ${id}\`.` : `See \`aweek why ${id}\`.`;
  return new AweekError('ETASK_STATE', `Task ${id} is ${status}, so it cannot be ${REFUSED[type] ?? 'changed'}.`, hint);
}

export function advance(task: Task, event: TaskEvent, now: number): Task {
  if (!ALLOWED_FROM[event.type].includes(task.status)) {
    throw refusal(task, event);
  }
  switch (event.type) {
    case 'queue':
      return { ...task, queuedAt: toIso(now) };
    case 'unqueue': {
      const waited = Math.max(0, event.at - toMs(task.queuedAt ?? toIso(event.at)));
      return { ...task, queuedAt: undefined, queuedMs: (task.queuedMs ?? 0) + waited };
    }
    case 'claim':
      return { ...become(task, 'in-progress'), runs: [...task.runs, event.runId] };
    case 'finish':
      return finish(task, event.verdict, now);
    case 'skip':
      return end(task, 'skipped', now, event);
    case 'gather': {
      const children = task.children?.map((child) =>
        child.state === 'await' ? { ...child, state: 'gathered' as const } : child,
      );
      return {
        ...become(task, 'pending'),
        children,
        resumeNote: 'The work that you delegated has ended. Its results are below.',
      };
    }
    case 'answer': {
      const question = openQuestion(task);
      const earlier = (question === undefined ? task.questions : task.questions?.slice(0, -1)) ?? [];
      const questions = [...earlier, { question: question ?? task.reason ?? '', answer: event.answer }];
      return { ...become(task, 'pending'), questions, resumeNote: 'The owner has answered you. The answer is below.' };
    }
    case 'decide':
      return {
        ...(task.status === 'blocked' ? become(task, 'pending') : advance(task, { type: 'reopen' }, now)),
        decisions: [...(task.decisions ?? []), ...event.decisions],
        questions: task.questions?.filter(({ answer }) => answer !== undefined),
        resumeNote: 'The owner has decided on what you could not do. The decision is below.',
      };
    case 'reopen':
      return {
        ...become(task, 'pending'),
        attempts: 0,
        runsBeforeRetry: task.runs.length,
        // A blocked task goes on with its work so far; an ended one must produce its files anew.
        filesBefore: task.status === 'blocked' ? task.filesBefore : undefined,
        questions: task.questions?.filter(({ answer }) => answer !== undefined),
        decisions: task.decisions?.filter(({ answer }) => answer !== 'denied'),
        resumeNote: retryNote(task, now),
        conversation: event.fresh && task.conversation ? { ...task.conversation, abandoned: true } : task.conversation,
      };
    case 'revise': {
      const { text, reviewer } = event;
      const revision = { text, reviewer, at: toIso(now), runs: task.runs.length, head: task.change?.head };
      return {
        ...advance(task, { type: 'reopen' }, now),
        revisions: [...(task.revisions ?? []), revision],
        resumeNote: 'Your result has been sent back. What to change is below.',
      };
    }
    case 'await-outage':
      return {
        ...become(task, 'pending'),
        resumeNote: task.runs.length > 0 ? 'An outage held this task up.' : undefined,
      };
    case 'withdraw-skip':
      return {
        ...become(task, 'pending'),
        resumeNote: task.runs.length > 0 ? 'A wrong clock held this task up.' : undefined,
      };
    case 'set-by-owner':
      return end(task, event.status, now, { cause: 'owner', reason: `The owner set it to ${event.status} by hand.` });
  }
}

/** A task that was cancelled before its time has nothing to resume: it is simply planned again. */
function retryNote({ runs, runAt, reason }: Task, now: number): string | undefined {
  if (runs.length === 0 && runAt && toMs(runAt) > now) return undefined;
  return `The owner asked for another try.${reason ? ` The last one ended so: ${reason}` : ''}`;
}

function become(task: Task, status: TaskStatus, why?: { cause: Cause; reason: string }): Task {
  const goesOn = status === 'pending' || status === 'in-progress' || status === 'waiting';
  return {
    ...task,
    status,
    decisions: goesOn ? task.decisions : withoutUnspent(task.decisions),
    cause: why?.cause,
    reason: why?.reason,
    verified: undefined,
    unconfirmed: undefined,
    refused: undefined,
    opinion: undefined,
    ruling: undefined,
    endedAt: undefined,
    notBefore: undefined,
  };
}

function end(task: Task, status: TaskStatus, now: number, why?: { cause: Cause; reason: string }): Task {
  const spent = { queuedAt: undefined, queuedMs: undefined, resumeNote: undefined, filesBefore: undefined };
  return { ...become(task, status, why), ...spent, endedAt: toIso(now) };
}

function finish(task: Task, verdict: Verdict, now: number): Task {
  switch (verdict.next) {
    case 'completed': {
      const { verified, unconfirmed, refused } = verdict;
      return { ...end(task, 'completed', now), verified, unconfirmed, refused, gateOutput: undefined };
    }
    case 'failed':
    case 'skipped':
      return end(task, verdict.next, now, verdict);
    case 'blocked':
    case 'waiting':
      return become(task, verdict.next, verdict);
    case 'resume':
      return { ...become(task, 'pending', verdict), resumeNote: verdict.note ?? task.resumeNote };
    case 'retry': {
      const attempts = task.attempts + 1;
      if (attempts >= MAX_ATTEMPTS) {
        const reason = `All ${MAX_ATTEMPTS} attempts are spent. ${verdict.reason}`;
        return { ...end(task, 'failed', now, { cause: verdict.cause, reason }), attempts };
      }
      const notBefore = verdict.backOff ? toIso(now + (BACKOFF[attempts - 1] ?? 0)) : undefined;
      return { ...become(task, 'pending', verdict), attempts, notBefore, resumeNote: verdict.note };
    }
  }
}
