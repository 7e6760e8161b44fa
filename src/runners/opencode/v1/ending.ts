// Why an OpenCode run ended, read from what its server reports. The model's own text is never looked at.

import type { Ending } from '../../../core/outcome/ending.ts';
import type { OutageCause } from '../../../core/schedule/outage.ts';
import { SECOND, toIso } from '../../../core/time/instant.ts';
import { parseObject } from '../../../process/output.ts';
import { CUT_OFF, DECLINED, LONGEST_WAIT_MS } from '../../cli.ts';
import { endingOfRefusal, UNREACHABLE } from '../../outages.ts';
import type { ServerRefusal } from '../server.ts';
import type { Retry, ServerError } from './protocol.ts';

const CONNECTION_ATTEMPTS = 2;

/** The error in the answer to a request that the server turned down. */
export function errorIn({ body, message }: ServerRefusal): ServerError {
  return parseObject<ServerError>(body) ?? { name: message };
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
  if (status && status < 500 && !isRetryable) return endingOfRefusal(status, message);
  if (name === 'ContextOverflowError') return endingOfRefusal(400, message);
  return { kind: 'fault', message, transient: status ? status >= 500 || isRetryable : name === 'APIError' };
}

function outageOf(name: string, data: NonNullable<ServerError['data']>): OutageCause | undefined {
  const { statusCode: status, message = '', responseBody = '' } = data;
  const type = parseObject<{ error?: { type?: string } }>(responseBody)?.error?.type;
  const unpaid = type === 'billing_error' || type === 'insufficient_quota' || type === 'CreditsError';
  if (unpaid) return 'no-credit';
  if (name === 'ProviderAuthError') return 'logged-out';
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
