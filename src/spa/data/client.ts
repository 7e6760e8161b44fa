import { QueryClient } from '@tanstack/react-query';
import { type ClientResponse, hc } from 'hono/client';
import { AweekError } from '../../core/errors.ts';
import { printable } from '../../core/text/text.ts';
import type { Api, ApiError } from '../api-types.ts';

export const { api } = hc<Api>('/');

export type Reply<Result> = Promise<ClientResponse<Result, 200, 'json'>>;

/** Fields that are only ever read. A path must stay as it is to be fetched, and a command to be copied. */
const PROSE = /^(title|taskTitle|name|reason|refused|summary|question|detail|text|output|excerpt|prompt|context|note)$/;

/** A browser obeys bidirectional marks, with which an agent's text could reorder aweek's words around it. */
function readable(field: string, value: unknown): unknown {
  return typeof value === 'string' && PROSE.test(field) ? printable(value) : value;
}

/** A refusal by aweek becomes an `AweekError`. Any other failure means that the server was not reached. */
export async function resultOf<Result>(reply: Reply<Result>): Promise<Result> {
  const response = await reply;
  const body: unknown = JSON.parse(await response.text(), readable);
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
