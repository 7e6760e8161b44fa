// Why a Claude Code run ended, read from structured fields. Text is only ever passed on as the message.

import type { Ending } from '../../core/outcome/ending.ts';
import type { OutageCause, QuotaWindow } from '../../core/schedule/outage.ts';
import { SECOND, toIso } from '../../core/time/instant.ts';
import { CUT_OFF, DECLINED, LONGEST_WAIT_MS } from '../cli.ts';
import { endingOfRefusal, UNREACHABLE } from '../outages.ts';
import { type AssistantLine, type RateLimitLine, type ResultLine, type RetryLine, textOf } from './protocol.ts';

export interface Evidence {
  result: ResultLine;
  /** The main agent's last message, if the CLI made it up to report a failure. */
  failure?: AssistantLine;
  /** The latest report of the subscription's limits. */
  limit?: RateLimitLine['rate_limit_info'];
  /** What one of the owner's hooks gave as its reason to stop. */
  stopReason?: string;
}

/** Keyed by `api_error`, which is more exact, or else by `error`. */
const OUTAGES: Record<string, OutageCause> = {
  authentication_failed: 'logged-out',
  oauth_org_not_allowed: 'logged-out',
  cloud_credential_error: 'logged-out',
  account_on_hold: 'logged-out',
  verification_required: 'logged-out',
  billing_error: 'no-credit',
  rate_limit: 'usage-limit',
  connection_failed: 'offline',
};

/** A Stop hook runs only after the model has ended its turn. */
const CHOSEN_BY_MODEL = [undefined, 'completed', 'stop_hook_prevented'];
/** The conversation itself cannot be sent. */
const UNSENDABLE = /^(prompt_too_long|blocking_limit|image_error)$/;
const LIMIT_ON_ONE_MODEL = /^seven_day_(?!overage|oauth)./;

export function endingOf(evidence: Evidence): Ending {
  const { result, failure } = evidence;
  if (result.stop_reason === 'refusal') return DECLINED;
  if (failure?.error === 'max_output_tokens' || result.stop_reason === 'max_tokens') return CUT_OFF;
  return !result.is_error && result.subtype === 'success' ? endingOfSuccess(evidence) : endingOfFailure(evidence);
}

/** The CLI also says `success` when a hook or a limit of its own ended the turn. */
function endingOfSuccess({ result, stopReason }: Evidence): Ending {
  const { result: text = '', terminal_reason: reason, num_turns: turns } = result;
  if (turns === 0 || reason === 'hook_stopped') {
    const why = stopReason ?? (turns === 0 ? text.split('\nOriginal prompt:')[0]?.trim() : undefined);
    return {
      kind: 'halted',
      message: `Claude Code stopped it, as a hook in your settings can${why ? `: ${why}` : '.'}`,
    };
  }
  if (CHOSEN_BY_MODEL.includes(reason)) return { kind: 'finished', text };
  return { kind: 'fault', message: `Claude Code stopped before the model had finished (${reason}).`, transient: true };
}

function endingOfFailure({ result, failure, limit }: Evidence): Ending {
  const message = result.result || textOf(failure?.message.content) || result.errors?.join(' ') || result.subtype;
  const status = result.api_error_status ?? undefined;
  // Claude Code calls any 403 a failed login, though it may be about this one request.
  const { error, api_error: detail = 'request_forbidden' } = failure ?? {};
  if (status === 403 && error === 'authentication_failed' && detail === 'request_forbidden')
    return endingOfRefusal(403, message);
  if (!status && UNREACHABLE.test(message)) return { kind: 'outage', cause: 'offline', message };
  const cause = OUTAGES[failure?.api_error ?? ''] ?? OUTAGES[failure?.error ?? ''];
  if (cause) return { kind: 'outage', cause, message, ...(cause === 'usage-limit' && extentOf(limit)) };
  const invalid = /^(model_not_found|invalid_request)$/.test(failure?.error ?? '');
  if (status ? status < 500 : invalid || UNSENDABLE.test(result.terminal_reason ?? ''))
    return endingOfRefusal(status ?? 400, message);
  return { kind: 'fault', message, transient: !invalid };
}

function extentOf(limit: Evidence['limit']): { resetsAt?: string; ofModel?: true } {
  if (limit?.status !== 'rejected') return {};
  return {
    ...(limit.resetsAt && { resetsAt: toIso(limit.resetsAt * SECOND) }),
    ...(LIMIT_ON_ONE_MODEL.test(limit.rateLimitType ?? '') && { ofModel: true }),
  };
}

/** The ending to give at once, if the retry is too far off to wait for. */
export function endingOfRetry({ retry_delay_ms: wait, error_status: status }: RetryLine): Ending | undefined {
  if (wait <= LONGEST_WAIT_MS) return undefined;
  const message = `The provider answered ${status} and asked for a wait of ${Math.round(wait / SECOND)} s.`;
  if (status !== 429) return { kind: 'fault', message, transient: true };
  return { kind: 'outage', cause: 'usage-limit', message, resetsAt: toIso(Date.now() + wait) };
}

export function quotaWindows({ unifiedWindows = {} }: RateLimitLine['rate_limit_info']): QuotaWindow[] {
  return Object.entries(unifiedWindows).flatMap(([name, { utilization, resetsAt }]) =>
    utilization !== undefined && resetsAt ? [{ name, utilization, resetsAt: toIso(resetsAt * SECOND) }] : [],
  );
}
