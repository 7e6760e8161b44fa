import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { namesOf } from '../../src/serve/addresses.ts';
import { tokenFor } from '../../src/serve/admission.ts';
import { createApp } from '../../src/serve/app.ts';
import { eventually, sandbox } from '../support/sandbox.ts';
import { serve, tinyBuild } from './served.ts';

test('pages are served at the listed routes, and anything else is a JSON 404', async () => {
  const box = await sandbox();
  box.write('outside.txt', 'not for the web');
  const { ask } = await serve(box, tinyBuild(box));
  const routes =
    '/ /agents /agents/ /agents/writer/activity /calendar?week=2026-W52 /activity /strategy /profile /usage';
  for (const path of `${routes} /settings /search`.split(' '))
    expect(await ask(path), path).toMatchObject({ status: 200, body: expect.stringContaining('The page') });
  const others = '/admin /calendar/x /api /api/nope /assets/nope.js /assets/ /outside.txt /.aweek/config.json';
  const escapes =
    '/../outside.txt /assets/../../outside.txt /assets/%2e%2e/%2e%2e/outside.txt /assets/..%2f..%2foutside.txt';
  for (const path of `${others} ${escapes} /%zz /assets/%00`.split(' '))
    expect(await ask(path), path).toMatchObject({ status: 404, json: { error: { code: 'ENOT_FOUND' } } });

  const { headers } = await ask('/assets/app-1a2b.js', { headers: { 'Accept-Encoding': 'gzip' } });
  expect(headers).toMatchObject({ 'content-encoding': 'gzip', 'cache-control': expect.stringContaining('immutable') });
  for (const path of ['/', '/api/agents', '/nope']) {
    const { headers } = await ask(path);
    expect(headers['content-security-policy']).toMatch(
      /^default-src 'none'; script-src 'self';.* img-src 'self' data:;/,
    );
    expect(headers).toMatchObject({ 'x-content-type-options': 'nosniff', 'cache-control': 'no-store' });
    expect(headers).not.toHaveProperty('access-control-allow-origin');
  }
});

test('only GET and HEAD are answered, and only under a known name', async () => {
  const box = await sandbox();
  const { ask, port } = await serve(box, tinyBuild(box));
  for (const method of ['POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'])
    expect(await ask('/api/agents', { method })).toMatchObject({ status: 405, headers: { allow: 'GET, HEAD' } });
  for (const path of ['/', '/api/agents', '/api/events'])
    expect(await ask(path, { method: 'HEAD' })).toMatchObject({ status: 200, body: '' });

  const as = (host: string, path = '/api/agents') => ask(path, { headers: { Host: host } });
  for (const host of [`localhost:${port}`, 'LOCALHOST', `[::1]:${port}`])
    expect((await as(host)).status, host).toBe(200);
  for (const host of ['box.example', 'localhost.example', '127.0.0.1.example', '192.0.2.1'])
    for (const path of ['/', '/api/agents', '/api/events'])
      expect(await as(host, path), host).toMatchObject({ status: 403, json: { error: { code: 'EFOREIGN_HOST' } } });

  await box.aweek.config.edit({ key: 'allowedHosts', value: ' https://Box.example/ ', confirmed: true });
  expect((await as(`box.example:${port}`)).status).toBe(200);
  expect((await as('other.box.example')).status).toBe(403);
});

describe('the token', () => {
  test('is made for every address but loopback', () => {
    for (const host of ['127.0.0.1', '127.0.0.2', 'localhost', '::1']) expect(tokenFor(host, {})).toBeUndefined();
    for (const host of ['0.0.0.0', '::', '0', '192.0.2.1', 'box.example', '127.example', 'fe80::1%eth0'])
      expect(tokenFor(host, {}), host).toMatch(/^[\w-]{32}$/);
    expect(tokenFor('::', {})).not.toBe(tokenFor('::', {}));
    expect(() => tokenFor('::', { AWEEK_SERVE_TOKEN: 'short' })).toThrow('shorter than 16');
  });

  test('is asked of every request, is never printed, and moves from the address into a cookie', async () => {
    const box = await sandbox();
    const token = 'a-token-of-some-length';
    const { ask, output } = await serve(box, tinyBuild(box), { AWEEK_SERVE_TOKEN: token });
    expect(output.stdout + output.stderr).not.toContain(token);
    for (const path of ['/', '/api/agents', '/api/events', '/assets/app-1a2b.js', '/?token=', `/?token=${token}x`])
      expect(await ask(path), path).toMatchObject({ status: 401, json: { error: { code: 'ENO_TOKEN' } } });
    expect((await ask('/api/agents', { headers: { Authorization: `Bearer ${token}` } })).status).toBe(200);

    const { status, headers } = await ask(`/calendar?week=2026-W52&token=${token}`);
    expect([status, headers.location]).toEqual([302, '/calendar?week=2026-W52']);
    const [cookie] = headers['set-cookie'];
    expect(cookie).toContain('HttpOnly');
    expect((await ask('/api/agents', { headers: { Cookie: cookie.split(';')[0] } })).status).toBe(200);
    expect((await ask(`//box.example/?token=${token}`)).headers.location).toBe('/box.example/');
  });

  test('a browser that is turned away gets a page, in which its own words stay text', async () => {
    const box = await sandbox();
    const { ask } = await serve(box, tinyBuild(box), { AWEEK_SERVE_TOKEN: 'a-token-of-some-length' });
    const headers = { Accept: 'text/html' };
    const asked = await ask('/search?query=%22%3E%3Cb%3E&token=mistyped', { headers });
    expect(asked).toMatchObject({ status: 401, headers: { 'cache-control': 'no-store' } });
    expect(asked.body).toContain('name="query" value="&quot;&gt;&lt;b&gt;"');
    expect(asked.body).not.toContain('mistyped');
    expect((await ask('/api/agents', { headers })).json.error.code).toBe('ENO_TOKEN');
    const foreign = await ask('/', { headers: { ...headers, Host: 'box.example' } });
    expect(foreign).toMatchObject({ status: 403, body: expect.stringContaining('<h1>The dashboard does not answer') });
  });

  test('on every address, any name but an IP address or a listed one is still refused', async () => {
    const app = createApp({
      admission: { host: '0.0.0.0', token: 'token', allowedHosts: () => ['box.example'] },
      sources: { read: async () => '{}', stringify: JSON.stringify },
      buildDir: import.meta.dirname,
    });
    const statusAs = async (Host: string) =>
      (await app.request('/api/agents', { headers: { Host, Authorization: 'Bearer token' } })).status;
    expect([await statusAs('192.0.2.1:3000'), await statusAs('box.example')]).toEqual([200, 200]);
    const foreign = fc.tuple(fc.constantFrom('', 'localhost.', '127.0.0.1.', 'box.example.'), fc.domain());
    await fc.assert(
      fc.asyncProperty(foreign, async (parts) => (await statusAs(parts.join(''))) === 403),
      { seed: 1 },
    );
  });
});

test('on every address, the link names first what another device can reach', () => {
  const at = (address: string, internal = false) => ({
    address,
    internal,
    family: address.includes(':') ? 'IPv6' : 'IPv4',
  });
  const interfaces = {
    lo: [at('127.0.0.1', true), at('::1', true)],
    docker0: [at('172.17.0.1')],
    eth0: [at('fe80::1'), at('2001:db8::7'), at('192.0.2.7')],
  };
  expect(namesOf('0.0.0.0', interfaces)).toEqual(['192.0.2.7', '172.17.0.1', 'localhost']);
  expect(namesOf('::', interfaces)).toEqual(['192.0.2.7', '[2001:db8::7]', '172.17.0.1', 'localhost']);
  expect(namesOf('0.0.0.0', { lo: interfaces.lo })).toEqual(['localhost']);
  expect(namesOf('::1', interfaces)).toEqual(['[::1]']);
});

test('a busy port and bad flags are clear messages; a signal stops it with a listener attached', async () => {
  const box = await sandbox();
  const server = await serve(box, tinyBuild(box));
  const refusals = {
    [`Port ${server.port} on 127.0.0.1 is already in use`]: ['--port', server.port],
    '"70000" is not a port': ['--port', '70000'],
    '--host is empty': ['--host', ' ', '--port', 'x'],
    'there is no index.html in': ['--build-dir', 'nowhere', '--port', '0'],
  };
  for (const [message, args] of Object.entries(refusals))
    expect(await box.cli(['serve', '--no-open', ...args])).toEqual({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  await server.listen();
  server.child.kill('SIGTERM');
  expect(await server.done).toMatchObject({ code: 0, stderr: '' });
});

test('in a folder that is not set up it writes nothing, and the API says how to begin', async () => {
  const box = await sandbox({ setUp: false });
  const { ask } = await serve(box);
  expect(await ask('/api/agents')).toMatchObject({ status: 409, json: { error: { code: 'ENOT_SET_UP' } } });
  expect(readdirSync(box.dir)).toEqual([]);
});

test('it opens a browser at its address, unless told not to', async () => {
  const box = await sandbox();
  const build = tinyBuild(box);
  for (const name of ['open', 'xdg-open'])
    writeFileSync(box.path(name), '#!/bin/sh\necho "$1" >> opened\n', { mode: 0o755 });
  await serve(box, build, { PATH: box.dir });
  const { output } = box.start(['serve', '--port', '0', '--json', ...build], { env: { PATH: box.dir } });
  await eventually(() => output.stdout && existsSync(box.path('opened')) && box.read('opened'));
  expect(box.read('opened')).toBe(`${JSON.parse(output.stdout).url}\n`);
});
