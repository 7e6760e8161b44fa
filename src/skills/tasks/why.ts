// Why a task ran, did not, or when it will.

import { wasLeftBehind } from '../../core/recurrence/pipeline.ts';
import { awayUntil } from '../../core/schedule/away.ts';
import { type Explanation, explainWait, type Wait } from '../../core/schedule/explain.ts';
import { pauseOf } from '../../core/schedule/time-off.ts';
import { describeProof, fixFor, hasEnded, type Task } from '../../core/task/task.ts';
import { prose } from '../../core/text/quote.ts';
import { plural } from '../../core/text/text.ts';
import { formatLocal } from '../../core/time/time.ts';
import { heartbeatHealth } from '../heartbeat/health.ts';
import type { Context } from '../operation.ts';
import type { Foreseen } from './view.ts';
import { explainOpinion, explainSentBack, retryOfReview } from './why-reviewed.ts';

export function explainTask(task: Task, decision: Foreseen, context: Context): Explanation {
  const { timeZone } = context.config;
  const next = decision.changed.tasks.find(({ id }) => id === task.id);
  if (next?.status === 'skipped') return { reason: `The next heartbeat will skip it. ${next.reason}` };

  const when = task.endedAt && formatLocal(task.endedAt, timeZone);
  switch (task.status) {
    case 'completed': {
      if (task.reviews && !task.reason)
        return {
          reason: `It reviewed ${task.reviews.id} of ${task.reviews.agent}, and handed in its verdict ${when}.`,
          mend: `aweek why ${task.reviews.id}`,
        };
      const ran = {
        plan: 'as planned',
        routine: 'as its routine says',
        inbox: `for ${task.origin?.from ?? 'the owner'}`,
      }[task.source];
      const proof = describeProof(task, 'finished but not verified');
      const ended =
        task.reason ?? `It ran ${ran} and completed ${when}, in ${plural(task.runs.length, 'run')}. ${proof}`;
      const { reason, mend } = explainOpinion(task, decision, context.now, (review) =>
        explainOpen(review, decision, context),
      );
      return { reason: prose(ended, reason), mend };
    }
    case 'failed':
    case 'skipped':
      if (wasLeftBehind(task)) return explainLeftBehind(task, decision, context);
      return {
        reason: `It ${task.status === 'failed' ? 'failed' : 'was skipped'} ${when}. ${task.reason}`,
        mend: task.reviews
          ? retryOfReview(task, decision, context.now)
          : [...retriesBefore(task, decision), fixFor(task)].join(' && '),
      };
    case 'blocked':
      return { reason: `It waits for you. ${task.reason}`, mend: fixFor(task) };
    default: {
      const { reason, mend } = explainOpen(task, decision, context);
      return { reason: prose(explainSentBack(task), reason), mend };
    }
  }
}

/** The stages at which the task's round stopped. */
function stoppedAt(task: Task, decision: Foreseen): Task[] {
  const stuck = (task.after ?? []).flatMap((id) => {
    const earlier = decision.state.findTask(id);
    if (typeof earlier === 'string' || !hasEnded(earlier) || earlier.status === 'completed') return [];
    return wasLeftBehind(earlier) ? stoppedAt(earlier, decision) : earlier;
  });
  return [...new Map(stuck.map((each) => [each.id, each])).values()];
}

function explainLeftBehind(task: Task, decision: Foreseen, { config }: Context): Explanation {
  const skipped = `It was skipped ${formatLocal(task.endedAt ?? task.createdAt, config.timeZone)}. ${task.reason}`;
  const stuck = stoppedAt(task, decision);
  if (stuck.length === 0) {
    const canRun = task.after?.every((id) => decision.state.findTask(id) !== 'gone');
    return { reason: skipped, mend: canRun ? `aweek retry ${task.id}` : `aweek routines show ${task.routineId}` };
  }
  const causes = stuck.map(({ title, agent, reason }) => prose(`Its round stopped at "${title}" of ${agent}.`, reason));
  return {
    reason: prose(skipped, ...causes, 'Retrying that lets the rest of the round run.'),
    mend: stuck.map(({ id }) => `aweek retry ${id}`).join(' && '),
  };
}

/** A retry is skipped again while what the task comes after stays failed or skipped. */
function retriesBefore(task: Task, decision: Foreseen): string[] {
  const retries = (task.cause === 'dependency' ? (task.after ?? []) : []).flatMap((id) => {
    const earlier = decision.state.findTask(id);
    if (typeof earlier === 'string' || !hasEnded(earlier)) return [];
    if (wasLeftBehind(earlier)) return stoppedAt(earlier, decision).map(({ id }) => `aweek retry ${id}`);
    return [...retriesBefore(earlier, decision), fixFor(earlier) ?? []].flat();
  });
  return [...new Set(retries)];
}

/** A stage's time is only that at which its round begins. */
function explainOwnWait(wait: Wait, task: Task, timeZone: string): Explanation {
  if (!task.round || wait.for !== 'time') return explainWait(wait, task, timeZone);
  const begins = `Its round begins ${formatLocal(wait.at, timeZone)} (${timeZone}).`;
  return { reason: `${begins} It runs after ${task.after?.join(', ')}.` };
}

function explainOpen(task: Task, decision: Foreseen, context: Context): Explanation {
  const health = heartbeatHealth(context);
  const issue = decision.issues.find(({ agent }) => agent === task.agent);
  if (issue) return { reason: `Its agent cannot work. ${issue.message}`, mend: 'aweek doctor' };
  const unstored =
    task.runAt && Date.parse(task.runAt) > context.now
      ? { for: 'time' as const, at: Date.parse(task.runAt) }
      : undefined;
  const wait = decision.waitById.get(task.id) ?? unstored;
  const backAt = wait?.for === 'time' && awayUntil(decision.state.away, wait.at);
  if (backAt) {
    const { timeZone } = context.config;
    const away = explainWait({ for: 'away', at: backAt }, task, timeZone);
    return { ...away, reason: `It is due ${formatLocal(wait.at, timeZone)}. ${away.reason}` };
  }
  const { reason, mend } = wait
    ? explainOwnWait(wait, task, context.config.timeZone)
    : { reason: 'It is due, and starts on the next heartbeat.', mend: undefined };
  const agent = decision.state.agents.find((each) => each.agent.slug === task.agent)?.agent;
  const isAhead = wait?.for === 'time' || wait?.for === 'week';
  if (agent && isAhead && pauseOf(agent, wait.for === 'time' ? wait.at : context.now))
    return { reason: `${reason} But ${task.agent} is paused.`, mend: `aweek resume ${task.agent}` };
  const earlier = task.status === 'pending' && task.cause !== 'budget' && task.cause !== 'outage' && task.reason;
  const stalled = health.state !== 'healthy' && task.status === 'pending' && !mend;
  return stalled
    ? { reason: prose(earlier, reason, health.reason), mend: health.mend }
    : { reason: prose(earlier, reason), mend };
}
