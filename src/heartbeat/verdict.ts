// What a run means for its task. An exit code never decides it.

import { formatTokens } from '../core/budget/usage.ts';
import type { RunnerName } from '../core/fields.ts';
import type { Denial, Report, Run } from '../core/outcome/run.ts';
import type { OutageCause } from '../core/schedule/outage.ts';
import { describeDenial } from '../core/task/grants.ts';
import { awaitedIds, type Cause, hasCheck, openQuestion, type Task } from '../core/task/task.ts';
import type { Verdict } from '../core/task/task-life.ts';
import { SECOND } from '../core/time/instant.ts';
import { formatDuration } from '../core/time/time.ts';
import type { CommandResult } from '../process/command.ts';
import { describeOutage } from '../runners/outages.ts';
import type { Ending } from '../runners/runner.ts';

/** Why aweek stopped a run. */
export type Stop =
  | { for: 'cancel' | 'shutdown' }
  | { for: 'timeout' | 'silence'; seconds: number }
  | { for: 'budget'; reason: string }
  | { for: 'task-limit'; limit: number };

export interface Evidence {
  ending: Ending;
  stop?: Stop;
  runner: RunnerName;
  /** Whether the agent said nothing and did nothing. */
  silent: boolean;
  report?: Report;
  denials: readonly Denial[];
  /** As it is stored now, with what the agent's tools added. */
  task: Task;
}

const GO_ON = 'Look at what is already done, do not repeat it, and finish the task.';

export function crashVerdict(reason: string): Verdict {
  return {
    next: 'retry',
    cause: 'crash',
    reason,
    note: `Your run was interrupted by a crash. ${GO_ON}`,
    backOff: false,
  };
}

export function outageVerdict(
  runner: RunnerName,
  { cause, message }: { cause: OutageCause; message: string },
): Verdict {
  const reason = `${describeOutage(runner, cause).reason} ${message}`.trim();
  return { next: 'resume', cause: 'outage', reason, note: `Your run was interrupted by an outage. ${GO_ON}` };
}

export function stopVerdict(stop: Stop): Verdict {
  switch (stop.for) {
    case 'cancel':
      return { next: 'skipped', cause: 'cancelled', reason: 'The owner cancelled it while it ran.' };
    case 'shutdown':
      return {
        next: 'resume',
        cause: 'stopped',
        reason: 'The heartbeat was stopped while it ran.',
        note: `Your run was interrupted. ${GO_ON}`,
      };
    case 'budget':
      return {
        next: 'resume',
        cause: 'budget',
        reason: stop.reason,
        note: `Your run was stopped by a budget, which now has room again. ${GO_ON}`,
      };
    case 'task-limit':
      return {
        next: 'failed',
        cause: 'task-limit',
        reason: `It was stopped at its limit of ${formatTokens(stop.limit)} tokens.`,
      };
    case 'timeout':
    case 'silence': {
      const time = formatDuration(stop.seconds * SECOND);
      const reason =
        stop.for === 'timeout' ? `It timed out after ${time}.` : `It timed out after ${time} without a sign of life.`;
      return {
        next: 'retry',
        cause: 'timeout',
        reason,
        note: `Your run was stopped. ${reason} ${GO_ON}`,
        backOff: true,
      };
    }
  }
}

/** How a gate or a check failed: `timed out`, `ended with exit 2` */
export function describeExit({ timedOut, signal, exitCode }: CommandResult): string {
  return timedOut ? 'timed out' : `ended with ${signal ?? `exit ${exitCode}`}`;
}

const INTERRUPTIONS: readonly Cause[] = ['crash', 'timeout', 'api-error', 'budget', 'outage', 'stopped'];

/**
 * What the last run reported and was refused, with the interrupted runs that it continues. An agent that reported
 * failure just before it was cut off need not say so again.
 */
export function unjudged(runs: readonly Run[]): { report?: Report; denials: Denial[] } {
  const turn = runs.slice(runs.findLastIndex(({ cause }) => cause && !INTERRUPTIONS.includes(cause)) + 1);
  const byTarget = new Map(turn.flatMap(({ denials = [] }) => denials).map((denial) => [denial.target, denial]));
  return { report: turn.findLast(({ report }) => report)?.report, denials: [...byTarget.values()] };
}

export function judge(evidence: Evidence): Verdict {
  const { ending, stop } = evidence;
  if (ending.kind === 'finished') return judgeFinished(evidence);
  if (stop) return stopVerdict(stop);
  switch (ending.kind) {
    case 'outage':
      return outageVerdict(evidence.runner, ending);
    case 'halted':
      return { next: 'blocked', cause: 'hook', reason: ending.message };
    case 'fault':
      if (!ending.passing) return { next: 'failed', cause: 'api-error', reason: ending.message };
      return {
        next: 'retry',
        cause: 'api-error',
        reason: ending.message,
        note: `Your run ended on an error. ${GO_ON}`,
        backOff: true,
      };
    case 'crashed':
    case 'bypass-refused':
      return crashVerdict(ending.message);
    case 'stopped':
    case 'conversation-lost':
      return crashVerdict('The CLI ended without finishing.');
  }
}

/** Whether nothing yet says how the task went. */
export function owesReport(task: Task, report: Report | undefined): boolean {
  return !report && !hasCheck(task) && openQuestion(task) === undefined && awaitedIds(task).length === 0;
}

function judgeFinished({ report, denials, task, silent }: Evidence): Verdict {
  const question = openQuestion(task);
  if (question !== undefined) return { next: 'blocked', cause: 'question', reason: `It asks: ${question}` };
  if (report?.outcome === 'failed')
    return { next: 'failed', cause: 'reported', reason: `The agent reported failure: ${report.summary}` };
  const awaited = awaitedIds(task);
  if (awaited.length > 0)
    return {
      next: 'waiting',
      cause: 'delegated',
      reason: `It waits for the work that it handed on: ${awaited.join(', ')}.`,
    };
  const refused =
    denials.length > 0
      ? `It was refused permission to ${denials.slice(0, 3).map(describeDenial).join('; ')}.`
      : undefined;
  if (report?.outcome === 'blocked') {
    const reason = `The agent reported that it is blocked: ${report.summary} ${refused ?? ''}`.trim();
    return { next: 'blocked', cause: refused ? 'permission' : 'reported', reason };
  }
  if (silent && !report) {
    const reason = 'The model gave no answer and did no work.';
    return { next: 'retry', cause: 'api-error', reason, note: `Your last answer was empty. ${GO_ON}`, backOff: true };
  }
  if (!owesReport(task, report)) return { next: 'completed', verified: false, refused };
  return refused
    ? { next: 'blocked', cause: 'permission', reason: refused }
    : { next: 'completed', verified: false, unconfirmed: true };
}
