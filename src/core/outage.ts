import { type Static, Type } from '@sinclair/typebox';
import { Instant, OneOf, RunnerName } from './fields.ts';

export const OutageCause = OneOf(['logged-out', 'no-credit', 'usage-limit', 'offline', 'not-installed']);
export type OutageCause = Static<typeof OutageCause>;

export const Outage = Type.Object({
  cause: OutageCause,
  message: Type.String(),
  since: Instant,
  resetsAt: Type.Optional(Instant),
  /** Set by a tick: one run may try whether the outage has passed. */
  mayProbe: Type.Boolean(),
});
export type Outage = Static<typeof Outage>;

/** How much of a subscription's window is used, from 0 to 1. */
export const QuotaWindow = Type.Object({ name: Type.String(), utilization: Type.Number(), resetsAt: Instant });
export type QuotaWindow = Static<typeof QuotaWindow>;

/** What is known about one runner on one provider and credential. */
export const Account = Type.Object({
  key: Type.String(),
  runner: RunnerName,
  outage: Type.Optional(Outage),
  quota: Type.Optional(Type.Array(QuotaWindow)),
});
export type Account = Static<typeof Account>;

export const RUNNER_TITLES: Record<RunnerName, string> = { opencode: 'OpenCode', claude: 'Claude Code' };
const LOGIN: Record<RunnerName, string> = { opencode: 'opencode auth login', claude: 'claude auth login' };

export function describeOutage(runner: RunnerName, cause: OutageCause): { reason: string; mend: string } {
  const state: Record<OutageCause, string> = {
    'logged-out': 'is logged out',
    'no-credit': 'is out of credit',
    'usage-limit': 'is over its usage limit',
    offline: 'cannot reach its provider',
    'not-installed': "is not on the heartbeat's PATH",
  };
  return {
    reason: `${RUNNER_TITLES[runner]} ${state[cause]}.`,
    mend: cause === 'logged-out' ? LOGIN[runner] : 'aweek doctor',
  };
}
