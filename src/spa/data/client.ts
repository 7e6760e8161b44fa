import { QueryClient } from '@tanstack/react-query';
import { type ClientResponse, hc } from 'hono/client';
import { AweekError } from '../../core/errors.ts';
import type { Api, ApiError } from '../api-types.ts';

export const { api } = hc<Api>('/');

export type Reply<Result> = Promise<ClientResponse<Result, 200, 'json'>>;

/** A refusal by aweek becomes an `AweekError`. Any other failure means that the server was not reached. */
export async function resultOf<Result>(reply: Reply<Result>): Promise<Result> {
  const response = await reply;
  const body: unknown = await response.json();
  if (response.ok) return body as Result;
  const { code, message, hint } = (body as ApiError).error;
  throw new AweekError(code, message, hint);
}

/** Answers hold until the server announces a change. Loopback works while the machine is offline. */
export function createCache(): QueryClient {
  return new QueryClient({
    defaultOptions: { queries: { staleTime: Number.POSITIVE_INFINITY, retry: false, networkMode: 'always' } },
  });
}
