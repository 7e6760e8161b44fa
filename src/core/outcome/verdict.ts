// The one rule from how a run ended to what becomes of its task. An exit code never decides it.
import { formatTokens } from '../budget/usage.ts';
import { describeDenial } from '../task/grants.ts';
import type { Cause } from '../task/task.ts';
import { prose, quoted, quotedAfterFirstLine } from '../text/quote.ts';
import { clip, tagged } from '../text/text.ts';
import { SECOND } from '../time/instant.ts';
import { formatDuration } from '../time/time.ts';
import type { CheckResult, Ending, Stop } from './ending.ts';
import type { Denial } from './run.ts';
import type { Standing } from './standing.ts';

/** What becomes of a task. */
export type Verdict =
  | { next: 'completed'; verified: boolean; unconfirmed?: true; refused?: string }
  | { next: 'failed' | 'blocked' | 'waiting' | 'skipped'; cause: Cause; reason: string }
  /** Spends an attempt, and fails the task when it was the last. `note` is for the agent. */
  | { next: 'retry'; cause: Cause; reason: string; note: string; backOff: boolean }
  /** Spends none. Without a `note` the run did nothing, and the task is as it was. */
  | { next: 'resume'; cause: Cause; reason: string; note?: string };

export const REPEATED =
  'It was stopped because it kept making the same calls with the same results, even after a warning.';

const MAX_CHECK_OUTPUT = 3000;
const GO_ON = 'Look at what is already done, do not repeat it, and finish the task.';

const retry = (cause: Cause, reason: string, note: string, backOff = true): Verdict => ({
  next: 'retry',
  cause,
  reason,
  note,
  backOff,
});
const resume = (cause: Cause, reason: string, why: string): Verdict => ({
  next: 'resume',
  cause,
  reason,
  note: `Your run was ${why}. ${GO_ON}`,
});
const crash = (reason: string): Verdict =>
  retry('crash', reason, `Your run was interrupted by a crash. ${GO_ON}`, false);

export function verdictOf(ending: Ending, standing: Standing): Verdict {
  const verdict = waitForOwner(ending, standing) ?? verdictOfEnding(ending, standing);
  // A cancel holds even when the run ended by itself just before, unless that end was final.
  const isCancelled = standing.cancelled && verdict.next !== 'completed' && verdict.next !== 'failed';
  return isCancelled ? verdictOfStop({ for: 'cancel' }) : verdict;
}

/** Whether the task will not run again by itself. */
export function isFinal({ next }: Verdict): boolean {
  return next === 'completed' || next === 'failed' || next === 'skipped';
}

/** Whether nothing yet says how the task went. */
export function owesReport({ report, hasCheck, question, awaited, denials }: Standing): boolean {
  const waits = question !== undefined || awaited.length > 0 || denials.some(({ parked }) => parked);
  return !report && !hasCheck && !waits;
}

/** The flaws, and then the end of what the command printed. Mask the output before this cuts it. */
export function describeCheck({ flaws, output }: CheckResult): { passed: boolean; output: string } {
  return { passed: flaws.length === 0, output: [...flaws, output.trim().slice(-MAX_CHECK_OUTPUT)].join('\n').trim() };
}

const listed = (denials: readonly Denial[]): string => [...new Set(denials.map(describeDenial))].slice(0, 3).join('; ');

/** However the run ended, and whatever it reported. Another run could do what the owner has yet to decide on. */
function waitForOwner(ending: Ending, { denials, question }: Standing): Verdict | undefined {
  if (ending.kind === 'stopped' && ending.by?.for === 'cancel') return undefined;
  const asks = question !== undefined && prose('It asks:', quoted(question));
  // The whole call is shown beside the reason.
  const parked = denials.flatMap((denial) => (denial.parked ? { ...denial, target: clip(denial.target, 100) } : []));
  if (parked.length > 0)
    return { next: 'blocked', cause: 'approval', reason: prose(`It needs your approval to ${listed(parked)}.`, asks) };
  return asks ? { next: 'blocked', cause: 'question', reason: asks } : undefined;
}

function verdictOfEnding(ending: Ending, standing: Standing): Verdict {
  switch (ending.kind) {
    case 'finished':
      return verdictOfFinish(ending, standing);
    case 'stopped':
      return ending.by ? verdictOfStop(ending.by) : crash('The CLI ended without finishing.');
    case 'halted':
      return { next: 'blocked', cause: 'hook', reason: quotedAfterFirstLine(ending.message) };
    case 'fault':
      return ending.transient
        ? retry('api-error', quotedAfterFirstLine(ending.message), `Your run ended on an error. ${GO_ON}`)
        : { next: 'failed', cause: 'api-error', reason: quotedAfterFirstLine(ending.message) };
    case 'outage':
      return resume('outage', `${ending.headline ?? ''} ${ending.message}`.trim(), 'interrupted by an outage');
    case 'broken': {
      const reason = `aweek could not carry the run out: ${ending.message}`;
      return ending.transient
        ? retry('crash', reason, 'Your run was interrupted.')
        : { next: 'failed', cause: 'crash', reason };
    }
    case 'gate-closed':
      return { next: 'skipped', cause: 'gate-closed', reason: ending.message };
    case 'gate-fault':
      return { next: 'failed', cause: 'gate-fault', reason: `Its gate failed: ${ending.message}` };
    case 'crashed':
    case 'bypass-refused':
      return crash(ending.message);
    case 'conversation-lost':
      return crash('The CLI ended without finishing.');
  }
}

function verdictOfStop(stop: Stop): Verdict {
  switch (stop.for) {
    case 'cancel':
      return { next: 'skipped', cause: 'cancelled', reason: 'The owner cancelled it while it ran.' };
    case 'shutdown':
      return resume('stopped', 'The heartbeat was stopped while it ran.', 'interrupted');
    case 'moved':
      return resume(
        'stopped',
        "The project's folder was moved while it ran.",
        "interrupted because the project's folder was moved",
      );
    case 'copied':
      return resume('stopped', 'It was running in the original when this copy was made.', 'interrupted');
    case 'budget':
      return resume('budget', stop.reason, 'stopped by a budget, which now has room again');
    case 'machine':
      return resume('outage', stop.reason, 'interrupted because its machine went offline');
    case 'task-limit': {
      const reason = `It was stopped at its limit of ${formatTokens(stop.limit)} tokens.`;
      return { next: 'failed', cause: 'task-limit', reason };
    }
    case 'repeating':
      return { next: 'failed', cause: 'repeating', reason: REPEATED };
    case 'timeout':
    case 'silence': {
      const how = stop.for === 'silence' ? ' without a sign of life' : '';
      const reason = `It timed out after ${formatDuration(stop.seconds * SECOND)}${how}.`;
      return retry('timeout', reason, `Your run was stopped. ${reason} ${GO_ON}`);
    }
  }
}

function verdictOfFinish({ silent, check }: Extract<Ending, { kind: 'finished' }>, standing: Standing): Verdict {
  const { report, denials, awaited, missing } = standing;
  const refused = denials.length > 0 ? `It was refused permission to ${listed(denials)}.` : undefined;

  if (report?.outcome === 'failed')
    return { next: 'failed', cause: 'reported', reason: prose('The agent reported failure:', quoted(report.summary)) };
  if (awaited.length > 0)
    return {
      next: 'waiting',
      cause: 'delegated',
      reason: `It waits for the work that it delegated: ${awaited.join(', ')}.`,
    };
  if (report?.outcome === 'blocked') {
    const reason = prose('The agent reported that it is blocked:', quoted(report.summary), refused);
    return { next: 'blocked', cause: refused ? 'permission' : 'reported', reason };
  }
  if (silent && !report)
    return retry('api-error', 'The model gave no answer and did no work.', `Your last answer was empty. ${GO_ON}`);
  if (missing) return { next: 'failed', cause: 'check-failed', reason: missing };
  if (check && check.flaws.length > 0) {
    const { output } = describeCheck(check);
    const note = `Your work failed its check. Fix it, then report again.\n${tagged('check-output', output)}`;
    return retry('check-failed', prose('Its check failed.', quoted(output)), note, false);
  }
  if (!owesReport(standing)) return { next: 'completed', verified: check !== undefined, refused };
  return refused
    ? { next: 'blocked', cause: 'permission', reason: refused }
    : { next: 'completed', verified: false, unconfirmed: true };
}
