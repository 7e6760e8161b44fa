// Why an OpenCode run ended, read from what its server reports. The model's own text is never looked at.
import { SECOND, toIso } from '../../core/instant.ts';
import type { OutageCause } from '../../core/outage.ts';
import { CUT_OFF, DECLINED, LONGEST_WAIT_MS } from '../cli.ts';
import { parseObject } from '../output.ts';
import type { Ending } from '../runner.ts';
import type { Retry, ServerError } from './protocol.ts';

/** OpenCode's own words for a request that reached no server. A retry carries no status, so they are all there is. */
const UNREACHABLE = /^Cannot connect to API/;
/** Anthropic gives an empty balance the status and type of any bad request. Only the error's message tells. */
const LOW_BALANCE = /^Your credit balance is too low/;
const CONNECTION_ATTEMPTS = 2;

export function endingOfStep(reason: string | undefined, text: string): Ending {
  if (reason === 'stop') return { kind: 'finished', text };
  if (reason === 'content-filter') return DECLINED;
  if (reason === 'length') return CUT_OFF;
  return {
    kind: 'fault',
    message: `OpenCode stopped before the model had finished (${reason ?? 'no answer'}).`,
    passing: true,
  };
}

export function endingOfError({ name, data = {} }: ServerError): Ending {
  if (name === 'MessageOutputLengthError') return CUT_OFF;
  if (name === 'ContentFilterError') return DECLINED;
  const issues = data.issues?.map((issue) => [issue.path?.join('.'), issue.message].filter(Boolean).join(': '));
  const detail = data.message ?? issues?.join('; ') ?? name;
  const message = data.path ? `OpenCode cannot start because of ${data.path}: ${detail}` : detail;
  const cause = outageOf(name, data);
  const resetsAt = cause === 'usage-limit' && resetOf(data.responseHeaders);
  if (cause) return { kind: 'outage', cause, message, ...(resetsAt && { resetsAt }) };
  const { statusCode: status, isRetryable = false } = data;
  return { kind: 'fault', message, passing: status ? status >= 500 || isRetryable : name === 'APIError' };
}

function outageOf(name: string, data: NonNullable<ServerError['data']>): OutageCause | undefined {
  const { statusCode: status, message = '', responseBody = '' } = data;
  const type = parseObject<{ error?: { type?: string } }>(responseBody)?.error?.type;
  const unpaid = type === 'billing_error' || type === 'insufficient_quota' || type === 'CreditsError';
  if (status === 402 || unpaid || (status === 400 && LOW_BALANCE.test(message))) return 'no-credit';
  if (name === 'ProviderAuthError' || status === 401 || status === 403) return 'logged-out';
  if (status === 429) return 'usage-limit';
  return status === undefined && UNREACHABLE.test(message) ? 'offline' : undefined;
}

function resetOf(headers: Record<string, string> = {}): string | undefined {
  const seconds = Number(headers['retry-after']);
  return seconds > 0 ? toIso(Date.now() + seconds * SECOND) : undefined;
}

/** The ending to give at once, if the retry is not worth waiting for. */
export function endingOfRetry({ attempt, message, next, action }: Retry): Ending | undefined {
  if (UNREACHABLE.test(message)) {
    return attempt >= CONNECTION_ATTEMPTS ? { kind: 'outage', cause: 'offline', message } : undefined;
  }
  // OpenCode's own backoff is 2 s, doubling, plus up to a quarter. A longer wait is one that the provider asked for.
  const asked = next - Date.now() > Math.max(LONGEST_WAIT_MS, 1.25 * 2 ** attempt * SECOND);
  if (!asked && !action) return undefined;
  return { kind: 'outage', cause: 'usage-limit', message, ...(asked && { resetsAt: toIso(next) }) };
}
