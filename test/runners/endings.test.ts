// Conformance: every way that a run can fail gets its own ending.
import { describe, expect, test } from 'vitest';
import type { Ending } from '../../src/core/outcome/ending.ts';
import { HOUR, MINUTE, toMs } from '../../src/core/time/instant.ts';
import { identify } from '../../src/process/processes.ts';
import { HOSTS, REAL_HOSTS, runnerOf } from '../support/hosts.ts';
import { eventually } from '../support/sandbox.ts';
import {
  bash,
  LOGGED_OUT,
  NO_CREDIT,
  quotaHeaders,
  type Reply,
  steps,
  usageLimit,
  writeFile,
} from '../support/scripted-model.ts';
import { rig } from './rig.ts';

const AT_ONCE = { 'retry-after-ms': '1' };

const FAILURES: [name: string, reply: Reply, ending: Partial<Ending>][] = [
  ['a 401', LOGGED_OUT, { kind: 'outage', cause: 'logged-out' }],
  ['an empty balance', NO_CREDIT, { kind: 'outage', cause: 'no-credit' }],
  ['a 429 that lasts', { status: 429, headers: AT_ONCE }, { kind: 'outage', cause: 'usage-limit' }],
  ['a 529', { status: 529, headers: AT_ONCE }, { kind: 'fault', transient: true }],
  ['a bad request', { status: 400, message: 'rate limit: please log in', headers: AT_ONCE }, { kind: 'fault' }],
  [
    'a cut-off answer',
    { text: 'Half a', stop: 'max_tokens' },
    { kind: 'fault', message: "The model's answer was cut off." },
  ],
  ['a refusal', { text: 'No.', stop: 'refusal' }, { kind: 'fault', transient: false }],
];

describe.each(HOSTS)('%s', (host) => {
  test.each(FAILURES)('%s after a first step', async (_name, reply, expected) => {
    const { run, model } = await rig(host, (request) =>
      model.requests.length === 1 ? steps(writeFile('a.txt', 'a'))(request) : reply,
    );
    const { ending, tokens, usage, conversationId } = await run();
    expect(ending).toMatchObject(expected);
    expect(tokens).toEqual(model.reported);
    expect(usage.filter(({ estimated }) => estimated)).toEqual([]);
    expect(conversationId).toBeDefined();
  });

  test('a long wait is an outage with its reset time', async () => {
    const { run, model } = await rig(host, () => usageLimit(3600), runnerOf(host) === 'opencode' ? 'key' : 'token');
    const { ending, usage, conversationId } = await run();
    expect(ending).toMatchObject({ kind: 'outage', cause: 'usage-limit' });
    const { resetsAt } = ending as { resetsAt: string };
    expect(Math.abs(toMs(resetsAt) - Date.now() - HOUR)).toBeLessThan(5 * MINUTE);
    expect([model.requests.length, usage, conversationId]).toEqual([1, [], undefined]);
  });

  test('a provider that cannot be reached is an outage', async () => {
    const { run, model } = await rig(host);
    await model.close();
    expect((await run()).ending).toMatchObject({ kind: 'outage', cause: 'offline' });
  });

  test('a lost conversation calls no model', async () => {
    const { run, model } = await rig(host);
    const conversationId =
      runnerOf(host) === 'opencode' ? 'ses_000000000000gone' : '00000000-0000-4000-8000-000000000000';
    expect((await run({ conversationId })).ending).toEqual({ kind: 'conversation-lost' });
    expect(model.requests).toEqual([]);
  });

  test('a CLI that is killed has crashed, is charged, and leaves no descendant', async () => {
    const { run, bounds, put } = await rig(
      host,
      steps(writeFile('a.txt', 'a'), bash('kill -9 $(cat cli.pid); sleep 600')),
    );
    const { ending, tokens, survivors } = await run({
      bounds: bounds({ access: 'shell' }),
      onEvent: (event) => event.type === 'process' && put('cli.pid', String(event.process.pid)),
    });
    expect(ending).toMatchObject({ kind: 'crashed', message: expect.stringContaining('SIGKILL') });
    expect(tokens.input).toBe(200);
    expect(survivors).toEqual([]);
  });

  test('with no credential it is logged out, and with no CLI it is not installed', async () => {
    const { run, runner, env, project, model } = await rig(host, undefined, 'none');
    expect(await runner.checkLogin(env, project)).toMatchObject({
      loggedIn: false,
      version: expect.stringMatching(/^\d/),
    });
    expect((await run()).ending).toMatchObject({ kind: 'outage', cause: 'logged-out' });
    expect(model.requests).toEqual([]);

    const login = await runner.checkLogin({ ...env, ANTHROPIC_API_KEY: 'scripted-key' }, project);
    expect(login).toMatchObject({ loggedIn: true, billed: expect.stringContaining('from ANTHROPIC_API_KEY') });
    expect(JSON.stringify(login)).not.toContain('scripted-key');

    expect((await run({ env: { PATH: project } })).ending).toMatchObject({ kind: 'outage', cause: 'not-installed' });
    expect((await runner.checkLogin({ PATH: project }, project)).path).toBeUndefined();
  });
});

test.each(['claude', 'stand-in'] as const)('%s is heard out, though it exits before it is read', async (host) => {
  const { run } = await rig(host);
  const { ending } = await run({
    conversationId: '00000000-0000-4000-8000-000000000000',
    onEvent: (event) => event.type === 'process' && eventually(() => !identify(event.process.pid)),
  });
  expect(ending).toEqual({ kind: 'conversation-lost' });
});

test.each(['claude', 'stand-in'] as const)('%s reports quota on a subscription', async (host) => {
  const { run, runner, env, project } = await rig(
    host,
    () => ({ text: 'Hi', headers: quotaHeaders(0.4, 0.9) }),
    'token',
  );
  expect((await run()).all('quota').at(-1)?.windows).toMatchObject([
    { name: 'five_hour', utilization: 0.4 },
    { name: 'seven_day', utilization: 0.9 },
  ]);
  expect(await runner.checkLogin(env, project)).toMatchObject({ loggedIn: true, reportsQuota: true });
});

test.each(REAL_HOSTS)('%s uses the model that is named, and says when there is none such', async (host) => {
  const { run, model } = await rig(host, (request) => (request.model === 'claude-haiku-4-5' ? 'Hi' : { status: 404 }));
  const provider = runnerOf(host) === 'opencode' ? 'anthropic/' : '';
  expect((await run({ model: `${provider}claude-haiku-4-5` })).usage).toMatchObject([
    { model: `${provider}claude-haiku-4-5` },
  ]);
  model.script = () => ({ status: 404 });
  const { ending } = await run({ model: `${provider}no-such-model` });
  expect(ending).toMatchObject({ kind: 'fault', transient: false, message: expect.stringContaining('no-such-model') });
});

test('an agent file that breaks OpenCode is named', async () => {
  const { run, put } = await rig('opencode');
  put('.opencode/agent/copied.md', '---\ndescription: From Claude Code\ntools: Read, Grep\n---\nHi');
  const message = expect.stringMatching(/\.opencode\/agent\/copied\.md: tools/);
  expect((await run()).ending).toEqual({ kind: 'fault', transient: false, message });
});

test.each(REAL_HOSTS)('%s printing a line longer than any string, still gets an ending', async (host) => {
  const { run, put, project } = await rig(host);
  put(
    `bin/${runnerOf(host)}`,
    '#!/bin/sh\n[ -e flooded ] || head -c 600000000 /dev/zero\ntouch flooded\necho Broken >&2\nexit 3\n',
  );
  const { ending } = await run({ env: { PATH: `${project}/bin:/usr/bin:/bin` } });
  expect(ending).toEqual({ kind: 'crashed', message: expect.stringContaining('code 3 before it finished: Broken') });
});
