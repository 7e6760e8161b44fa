import { Hono } from 'hono';
import { secureHeaders } from 'hono/secure-headers';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { AweekError, describeError } from '../core/errors.ts';
import { type Admission, admit } from './admission.ts';
import { type ApiEnv, AS_JSON, api, type Sources } from './api.ts';
import { pages } from './pages.ts';

export interface AppOptions {
  admission: Admission;
  sources: Sources;
  buildDir: string;
}

const SELF = "'self'";
const NONE = "'none'";

/** Agents write what the pages show, so nothing in them may run or reach another host. */
const HEADERS = secureHeaders({
  // A deliverable brings a stricter policy of its own.
  overwrite: false,
  strictTransportSecurity: false,
  xFrameOptions: 'DENY',
  contentSecurityPolicy: {
    defaultSrc: [NONE],
    scriptSrc: [SELF],
    // Radix locks scrolling with a <style> element.
    styleSrc: [SELF, "'unsafe-inline'"],
    imgSrc: [SELF, 'data:'],
    fontSrc: [SELF],
    connectSrc: [SELF],
    baseUri: [NONE],
    formAction: [SELF],
    frameAncestors: [NONE],
  },
});

const STATUSES: Record<string, ContentfulStatusCode> = {
  EINVALID_INPUT: 400,
  ENO_TOKEN: 401,
  EFOREIGN_HOST: 403,
  ENOT_FOUND: 404,
  EREAD_ONLY: 405,
  ENO_BUILD: 503,
};

/** Any other refusal is caused by the project's state, such as a damaged file. */
function statusOf(error: Error): ContentfulStatusCode {
  if (!(error instanceof AweekError)) return 500;
  return STATUSES[error.code] ?? (error.code.startsWith('EUNKNOWN_') ? 404 : 409);
}

const nothingAt = (place: string): AweekError =>
  new AweekError('ENOT_FOUND', `There is nothing at ${place}.`, 'The dashboard begins at /agents.');

/** For a request whose host and path make no URL, and which so never reaches the app. */
export function malformed(): Response {
  return Response.json({ error: describeError(nothingAt('that malformed address')) }, { status: 404 });
}

export function createApp({ admission, sources, buildDir }: AppOptions): Hono<ApiEnv> {
  return new Hono<ApiEnv>({ strict: false })
    .use(HEADERS, admit(admission), (c, next) => {
      c.set('sources', sources);
      c.header('Cache-Control', 'no-store');
      return next();
    })
    .route('/', api)
    .route('/', pages(buildDir))
    .notFound((c) => {
      throw nothingAt(c.req.path);
    })
    .onError((error, c) => {
      const status = statusOf(error);
      const body = { error: describeError(error) };
      // Not masked: an unauthorised caller could learn from the mask that a word they sent is a secret.
      if (status === 401 || status === 403) return c.json(body, status);
      return c.body(sources.stringify(body), status, AS_JSON);
    });
}
