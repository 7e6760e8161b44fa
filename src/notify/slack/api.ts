// Slack's Web API without the SDK's own retries, which go on for half an hour and repeat calls that are not idempotent.
import { setTimeout as pause } from 'node:timers/promises';
import type { WebClientOptions } from '@slack/web-api';
import { type Logger, LogLevel, WebAPIPlatformError, WebAPIRateLimitedError, WebClient } from '@slack/web-api';
import { messageOf } from '../../core/errors.ts';
import { SECOND } from '../../core/time/instant.ts';

const TIMEOUT_MS = 15 * SECOND;
const ignore = (): void => {};

/** Every failure also reaches the caller, who knows what it means. */
export const SILENT: Logger = {
  debug: ignore,
  info: ignore,
  warn: ignore,
  error: ignore,
  setLevel: ignore,
  setName: ignore,
  getLevel: () => LogLevel.ERROR,
};

/** A link preview would make Slack fetch an address that a model chose. */
export const NO_PREVIEWS = { unfurl_links: false, unfurl_media: false };

export function clientOptions(apiUrl: string | undefined): WebClientOptions {
  return {
    slackApiUrl: apiUrl?.replace(/\/?$/, '/'),
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    timeout: TIMEOUT_MS,
    logger: SILENT,
  };
}

export function slackClient(token: string | undefined, apiUrl: string | undefined, timeout = TIMEOUT_MS): WebClient {
  return new WebClient(token, { ...clientOptions(apiUrl), timeout });
}

const TRANSIENT = /^(internal_error|fatal_error|service_unavailable|request_timeout|ratelimited|rate_limited)$/;

/** Slack's word for why it said no, such as `invalid_auth`. Undefined for a failure that may pass by itself. */
export function refusalOf(error: unknown): string | undefined {
  return error instanceof WebAPIPlatformError && !TRANSIENT.test(error.data.error) ? error.data.error : undefined;
}

export function isDeadToken(error: unknown): boolean {
  return /^(invalid_auth|not_authed|token_revoked|token_expired|account_inactive)$/.test(refusalOf(error) ?? '');
}

export function retryAfterMs(error: unknown): number | undefined {
  return error instanceof WebAPIRateLimitedError ? error.retryAfter * SECOND : undefined;
}

export function describeFailure(error: unknown): string {
  return error instanceof WebAPIPlatformError ? error.data.error : messageOf(error);
}

/** Waits out rate limits, for up to `maxWaitMs` in all. A rate-limited call did nothing, so it is safe to repeat. */
export async function withRateLimitRetries<Result>(
  call: () => Promise<Result>,
  maxWaitMs: number,
  signal?: AbortSignal,
): Promise<Result> {
  try {
    return await call();
  } catch (error) {
    const wait = Math.max(retryAfterMs(error) ?? Number.POSITIVE_INFINITY, SECOND);
    if (wait > maxWaitMs) throw error;
    await pause(wait, undefined, { signal });
    return withRateLimitRetries(call, maxWaitMs - wait, signal);
  }
}
