import { type Budget, describeBudget } from '../budget/budget.ts';
import { formatTokens } from '../budget/usage.ts';
import type { AweekError } from '../errors.ts';
import { MAX_ATTEMPTS, type Task } from '../task/task.ts';
import { formatLocal } from '../time/time.ts';
import type { Outage } from './outage.ts';

export interface Explanation {
  reason: string;
  /** The command that deals with it, when the owner can do anything. */
  mend?: string;
}

/** What an open task waits for. `at` is when the wait ends by itself. */
export type Wait =
  | { for: 'its-run' | 'approval' | 'week' | 'tick' | 'turn' | 'slot' | 'probe' }
  | { for: 'time' | 'backoff' | 'quota' | 'away' | 'owner'; at: number }
  | { for: 'hours'; hours: string; at: number }
  | { for: 'children' | 'dependencies'; ids: string[]; inReview?: true }
  | { for: 'resume'; reason: string; at?: number }
  | ({ for: 'mend' } & Explanation)
  /** With `at`, it waits for the one machine that has its conversation. */
  | ({ for: 'machine'; at?: number } & Explanation)
  | { for: 'budget'; budget: Budget; at: number }
  | { for: 'team-budget'; limit: number; used: number; at: number }
  | { for: 'outage'; outage: Outage; at?: number };

/** `whose` begins the sentence. */
export function explainUnknownSpend(whose: string, { message, hint }: AweekError): Explanation {
  const reason = `${whose} spend cannot be counted, so work waits. ${message}`;
  return hint.startsWith('aweek ') ? { reason, mend: hint } : { reason: `${reason} ${hint}`, mend: 'aweek doctor' };
}

export function explainWait(
  wait: Wait,
  task: Pick<Task, 'agent' | 'week' | 'attempts'>,
  timeZone: string,
): Explanation {
  const when = 'at' in wait && wait.at !== undefined ? formatLocal(wait.at, timeZone) : undefined;
  const { agent, week } = task;
  switch (wait.for) {
    case 'its-run':
      return { reason: 'It is running now.' };
    case 'approval':
      return {
        reason: `It is a draft for ${week}, and runs only once approved.`,
        mend: `aweek plan approve ${agent} --week ${week}`,
      };
    case 'time':
      return { reason: `It will run ${when} (${timeZone}).` };
    case 'week':
      return { reason: `It has no set time, and waits for its week, ${week}.` };
    case 'tick':
      return { reason: 'It has no set time. Each heartbeat starts one such task per agent, after all other work.' };
    case 'turn':
      return { reason: `It is due, and queued behind other work of ${agent}.` };
    case 'slot':
      return { reason: 'It is due, and waits because as many runs as you allow at once are under way.' };
    case 'probe':
      return { reason: 'Another run is trying whether the outage has passed.' };
    case 'backoff':
      if (task.attempts === 0)
        return { reason: `The clock has jumped, so it waits until ${when} in case the clock is wrong.` };
      return { reason: `Attempt ${task.attempts + 1} of ${MAX_ATTEMPTS} starts ${when}.` };
    case 'quota':
      return {
        reason: `The rest of the subscription is reserved for you until ${when}.`,
        mend: 'aweek config reserveQuota 0',
      };
    case 'children':
      return { reason: `It waits for the work that it delegated: ${wait.ids.join(', ')}.` };
    case 'dependencies':
      return {
        reason: `It comes after ${wait.ids.join(', ')}, which must ${wait.inReview ? 'be reviewed' : 'complete'} first.`,
        mend: `aweek why ${wait.ids[0]}`,
      };
    case 'resume':
      return {
        reason: `${agent} is paused${when ? ` until ${when}` : ''}. ${wait.reason}`,
        mend: `aweek resume ${agent}`,
      };
    case 'away':
      return { reason: `You are away until ${when}, and scheduled work waits.`, mend: 'aweek away --end' };
    case 'hours':
      return {
        reason: `${agent} works ${wait.hours}, and starts again ${when}.`,
        mend: `aweek agent ${agent} --hours always`,
      };
    case 'owner':
      return {
        reason: `You have just changed files in the checkout, so ${agent} holds off until ${when}.`,
        mend: `aweek agent ${agent} --hold-off none`,
      };
    case 'mend':
      return { reason: wait.reason, mend: wait.mend };
    case 'machine': {
      const until = when
        ? `It waits for the machine that has its conversation until ${when}, and then starts afresh on another.`
        : `Work of ${agent} waits for a machine, and spends no attempt.`;
      return { reason: `${wait.reason} ${until}`, mend: wait.mend };
    }
    case 'budget':
      return {
        reason: `${agent} has used ${describeBudget(wait.budget)}, and is paused until ${when}.`,
        mend: `aweek top-up ${agent}`,
      };
    case 'team-budget':
      return {
        reason: `The team has used its ${formatTokens(wait.limit)} tokens, and waits until ${when}.`,
        mend: `aweek config teamTokenLimit ${(Math.floor(wait.used / wait.limit) + 1) * wait.limit}`,
      };
    case 'outage': {
      const { reason = 'Its CLI is out of service.', mend = 'aweek doctor', message } = wait.outage;
      return { reason: `${reason} aweek tries again ${when ?? 'on the next heartbeat'}. ${message}`.trim(), mend };
    }
  }
}
