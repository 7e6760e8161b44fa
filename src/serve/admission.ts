// Who gets an answer: only GET and HEAD, only under a known name, and only with the token where there is one.
import { createHash, createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import { isIP } from 'node:net';
import type { Context, MiddlewareHandler } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import { AweekError, invalidInput } from '../core/errors.ts';
import { FEED_PATH } from '../core/feed.ts';
import type { Environment } from '../files/environment.ts';
import { isEveryAddress } from './addresses.ts';
import { foreignHostPage, tokenPage } from './gate-pages.ts';

export interface Admission {
  /** The address that the server is bound to. */
  host: string;
  token: string | undefined;
  allowedHosts(): readonly string[];
}

export const TOKEN_VARIABLE = 'AWEEK_SERVE_TOKEN';
const MIN_TOKEN_LENGTH = 16;
const COOKIE_LIFE_SEC = 30 * 86_400;

/** The bare, lowercase name in `Name:3000`, `[::1]:3000` or `https://name/`. Empty when there is none. */
function nameIn(host: string): string {
  const text = host.trim();
  const address = text.includes('://') ? text : `http://${isIP(text) === 6 ? `[${text}]` : text}`;
  return URL.canParse(address) ? new URL(address).hostname.replace(/^\[|\]$|\.$/g, '') : '';
}

function isLoopback(name: string): boolean {
  return name === 'localhost' || name === '::1' || (isIP(name) === 4 && name.startsWith('127.'));
}

/** The owner's token if they set one; else a new one, unless only this machine can connect. */
export function tokenFor(host: string, env: Environment): string | undefined {
  const given = env[TOKEN_VARIABLE]?.trim();
  if (given && given.length < MIN_TOKEN_LENGTH) {
    const hint = 'Make one with `openssl rand -hex 24`, or unset it.';
    throw invalidInput(`${TOKEN_VARIABLE} is shorter than ${MIN_TOKEN_LENGTH} characters.`, hint);
  }
  return given || (isLoopback(nameIn(host)) ? undefined : randomBytes(24).toString('base64url'));
}

/** A name that the owner never chose may be a web page's own, pointed at this machine to read the answers. */
function isOurs(name: string, { host, allowedHosts }: Admission): boolean {
  if (name === '') return false;
  const bound = nameIn(host);
  if (isLoopback(name) || name === bound) return true;
  return (isEveryAddress(bound) && isIP(name) !== 0) || allowedHosts().some((allowed) => nameIn(allowed) === name);
}

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/** A calendar's address is handed to other programs and companies, so its token opens the feed and nothing else. */
export function feedTokenOf(token: string): string {
  return createHmac('sha256', token).update(FEED_PATH).digest('base64url').slice(0, 32);
}

/** A pasted token may bring spaces with it, and in an address a + that was not escaped reads as one. */
function matches(offered: string, token: string): boolean {
  return [offered.trim(), offered.replaceAll(' ', '+')].some((each) => timingSafeEqual(digest(each), digest(token)));
}

const wantsPage = (c: Context): boolean =>
  !c.req.path.startsWith('/api/') && (c.req.header('Accept') ?? '').includes('text/html');
const NO_STORE = { 'Cache-Control': 'no-store' };

function askForToken(c: Context, query: URLSearchParams): Response | Promise<Response> {
  c.header('WWW-Authenticate', 'Bearer');
  if (wantsPage(c)) return c.html(tokenPage(query, TOKEN_VARIABLE), 401, NO_STORE);
  const hint = `Add ?token=… to the address, or send "Authorization: Bearer …". It is in ${TOKEN_VARIABLE}, or else \`aweek serve\` printed it.`;
  throw new AweekError('ENO_TOKEN', 'This dashboard needs its token.', hint);
}

export function admit(admission: Admission): MiddlewareHandler {
  const { token } = admission;
  return async (c, next) => {
    const name = nameIn(c.req.header('Host') ?? '');
    if (!isOurs(name, admission)) {
      if (wantsPage(c)) return c.html(foreignHostPage(name), 403, NO_STORE);
      const hint = 'If the name is yours, add it with `aweek config allowedHosts --edit`.';
      throw new AweekError('EFOREIGN_HOST', `The dashboard does not answer to the name "${name}".`, hint);
    }
    if (c.req.method !== 'GET' && c.req.method !== 'HEAD') {
      c.header('Allow', 'GET, HEAD');
      throw new AweekError('EREAD_ONLY', 'The dashboard only reads.', 'Make changes with the `aweek` command.');
    }
    if (!token) return next();

    const url = new URL(c.req.url);
    // Cookies are shared between ports, and one machine may serve several projects.
    const cookie = `aweek-token-${url.port}`;
    const inAddress = url.searchParams.get('token');
    const offered = inAddress ?? c.req.header('Authorization')?.replace(/^Bearer +/i, '') ?? getCookie(c, cookie);
    const isFeed = c.req.path === FEED_PATH;
    const accepted = isFeed ? [token, feedTokenOf(token)] : [token];
    if (!accepted.some((each) => matches(offered ?? '', each))) return askForToken(c, url.searchParams);
    // A calendar app keeps no cookie, so its token stays in the address.
    if (inAddress === null || isFeed) return next();
    setCookie(c, cookie, token, { httpOnly: true, sameSite: 'Lax', maxAge: COOKIE_LIFE_SEC });
    url.searchParams.delete('token');
    return c.redirect(`${url.pathname.replace(/^\/+/, '/')}${url.search}`);
  };
}
