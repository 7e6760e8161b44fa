// Why an OpenCode 2 run ended, read from the type of its error. The model's own text is never looked at.

import type { SessionStructuredError } from '@opencode/client';
import type { Ending } from '../../../core/outcome/ending.ts';
import { toIso } from '../../../core/time/instant.ts';
import { CUT_OFF, DECLINED, LONGEST_WAIT_MS } from '../../cli.ts';
import { endingOfRefusal } from '../../outages.ts';

const BROKE_OFF = 'Connection lost while reading the response';
const CONNECTION_ATTEMPTS = 2;
/** Left alone it tries ten times, over a minute and a half. */
const OTHER_ATTEMPTS = 3;

const isRefusal = (status: number | undefined): status is number =>
  status !== undefined && status >= 400 && status < 500 && ![408, 409, 429].includes(status);

export function endingOfError({ type, message, status, retryAfterMs }: SessionStructuredError): Ending {
  if (type.endsWith('output-limit')) return CUT_OFF;
  if (type === 'provider.content-filter') return DECLINED;
  // The provider was reached, and may have billed. OpenCode can see the break before it has passed on any of the answer.
  if (type === 'provider.transport' && message.startsWith(BROKE_OFF))
    return { kind: 'fault', message, transient: true };
  if (type === 'provider.transport') return { kind: 'outage', cause: 'offline', message };
  if (type === 'provider.quota') return { kind: 'outage', cause: 'no-credit', message };
  // OpenCode takes any error for a rate limit whose message mentions one.
  if (type === 'provider.rate-limit' && isRefusal(status)) return endingOfRefusal(status, message);
  if (/^provider\..*-limit$/.test(type)) {
    const reset = retryAfterMs ? { resetsAt: toIso(Date.now() + retryAfterMs) } : {};
    return { kind: 'outage', cause: 'usage-limit', message, ...reset };
  }
  if (type === 'provider.auth') return endingOfRefusal(status ?? 401, message);
  if (type === 'provider.invalid-request' || isRefusal(status)) return endingOfRefusal(status ?? 400, message);
  return { kind: 'fault', message, transient: !/no-route|unsupported/.test(type) };
}

/** The ending to give at once, if the retry is not worth waiting for. */
export function endingOfRetry(retry: {
  attempt: number;
  at: number;
  error: SessionStructuredError;
}): Ending | undefined {
  const { attempt, at, error } = retry;
  const most = error.type === 'provider.transport' ? CONNECTION_ATTEMPTS : OTHER_ATTEMPTS;
  return attempt > most || isRefusal(error.status) || at - Date.now() > LONGEST_WAIT_MS
    ? endingOfError(error)
    : undefined;
}
