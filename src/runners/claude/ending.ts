// Why a Claude Code run ended, read from structured fields. Text is only ever passed on as the message.
import { SECOND, toIso } from '../../core/instant.ts';
import type { OutageCause, QuotaWindow } from '../../core/outage.ts';
import { CUT_OFF, DECLINED, LONGEST_WAIT_MS } from '../cli.ts';
import type { Ending } from '../runner.ts';
import { type AssistantLine, type RateLimitLine, type ResultLine, type RetryLine, textOf } from './protocol.ts';

export interface Evidence {
  result: ResultLine;
  /** The main agent's last message, if the CLI made it up to report a failure. */
  failure?: AssistantLine;
  /** When the subscription's limit lifts, if it has been hit. */
  resetsAt?: string;
}

/** By `api_error`, which is the more exact, or else by `error`. */
const OUTAGES: Record<string, OutageCause> = {
  authentication_failed: 'logged-out',
  oauth_org_not_allowed: 'logged-out',
  billing_error: 'no-credit',
  rate_limit: 'usage-limit',
  connection_failed: 'offline',
};

export function endingOf({ result, failure, resetsAt }: Evidence): Ending {
  if (result.stop_reason === 'refusal') return DECLINED;
  if (failure?.error === 'max_output_tokens' || result.stop_reason === 'max_tokens') return CUT_OFF;
  if (!result.is_error && result.subtype === 'success') return { kind: 'finished', text: result.result ?? '' };

  const message = result.result || textOf(failure?.message.content) || result.errors?.join(' ') || result.subtype;
  const cause = OUTAGES[failure?.api_error ?? ''] ?? OUTAGES[failure?.error ?? ''];
  if (cause) return { kind: 'outage', cause, message, ...(cause === 'usage-limit' && resetsAt && { resetsAt }) };
  const status = result.api_error_status ?? 500;
  const lasting = failure?.error === 'model_not_found' || failure?.error === 'invalid_request' || status < 500;
  return { kind: 'fault', message, passing: !lasting };
}

/** The ending to give at once, if the retry is too far off to wait for. */
export function endingOfRetry({ retry_delay_ms: wait, error_status: status }: RetryLine): Ending | undefined {
  if (wait <= LONGEST_WAIT_MS) return undefined;
  const message = `The provider answered ${status} and asked for a wait of ${Math.round(wait / SECOND)} s.`;
  if (status !== 429) return { kind: 'fault', message, passing: true };
  return { kind: 'outage', cause: 'usage-limit', message, resetsAt: toIso(Date.now() + wait) };
}

export function quotaWindows({ unifiedWindows = {} }: RateLimitLine['rate_limit_info']): QuotaWindow[] {
  return Object.entries(unifiedWindows).flatMap(([name, { utilization, resetsAt }]) =>
    utilization !== undefined && resetsAt ? [{ name, utilization, resetsAt: toIso(resetsAt * SECOND) }] : [],
  );
}
