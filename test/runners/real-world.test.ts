// Conformance: the owner's hooks, plugins and servers, other providers, and the ways in which providers say no.

import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { REAL_HOSTS, runnerOf, useCompatibleEndpoint } from '../support/hosts.ts';
import { aweekTool, bash, patch, readFile, steps, toolCall, usageLimit, writeFile } from '../support/scripted-model.ts';
import { ECHO_SERVER, rig } from './rig.ts';

const OPENCODES = REAL_HOSTS.filter((host) => runnerOf(host) === 'opencode');

describe.each(REAL_HOSTS)('%s', (host) => {
  test('says which files were written, and that a command failed and how', async () => {
    const { run, bounds } = await rig(
      host,
      steps(writeFile('a.txt', 'a'), bash('ls /missing'), readFile('a.txt'), 'Done.'),
    );
    const results = (await run({ bounds: bounds({ access: 'shell' }) })).all('tool-result');
    expect(results.map(({ wrote }) => wrote?.map((path) => path.split('/').at(-1)))).toEqual([
      ['a.txt'],
      undefined,
      undefined,
    ]);
    expect(results[1]).toMatchObject({ isError: true, output: expect.stringMatching(/Exit code 2[\s\S]*\/missing/) });
  });

  test.each([
    [400, 'You have reached your specified API usage limits.', { kind: 'outage', cause: 'usage-limit' }],
    [400, "You're out of extra usage.", { kind: 'outage' }],
    [403, 'Your input was flagged.', { kind: 'fault', transient: false, refused: true }],
  ])('%i "%s"', async (status, message, expected) => {
    const { run } = await rig(host, () => ({ status, message }));
    expect((await run()).ending).toMatchObject({ ...expected, message: expect.stringContaining(message) });
  });

  test('a name that cannot be resolved is offline', async () => {
    const { run, put, env } = await rig(host);
    // A label of over 63 characters fails in the resolver itself, so no query is sent anywhere.
    const baseURL = `http://${'a'.repeat(70)}.invalid`;
    put('opencode.json', JSON.stringify({ provider: { anthropic: { options: { baseURL } } } }));
    const { ending } = await run({ env: { ...env, ANTHROPIC_BASE_URL: baseURL } });
    expect(ending).toMatchObject({ kind: 'outage', cause: 'offline' });
  });

  test('the brief comes back once the conversation has been shortened', async () => {
    const { run, model, put } = await rig(host, () => {
      const step = model.requests.length;
      if (step > 3) return '## Objective\nA summary that forgets the task.';
      return { calls: [readFile('a.txt')], usage: { input: step === 3 ? 990_000 : 100, output: 10 } };
    });
    put('a.txt', 'word '.repeat(4000));
    const { ending, tokens } = await run({ brief: 'THE-BRIEF', prompt: `Do the task. ${'word '.repeat(4000)}` });
    const sent = model.requests.map(({ body }) => JSON.stringify(body));
    expect(sent.at(-1)).toContain('A summary that forgets');
    expect([sent[0].includes('THE-BRIEF'), sent.at(-1).includes('THE-BRIEF')]).toEqual([false, true]);
    expect(sent.at(-1)).toContain('This run is unattended.');
    expect([ending?.kind, tokens]).toEqual(['finished', model.reported]);
  });

  test("the owner's MCP tools are sent only to an agent that may use them", async () => {
    const { run, model, put, bounds } = await rig(host, steps(aweekTool('echo', { text: 'a' }), 'Done.'));
    const [command, ...args] = ECHO_SERVER;
    put('.mcp.json', JSON.stringify({ mcpServers: { one: { command, args }, two: { command, args } } }));
    const server = { type: 'local', command: ECHO_SERVER };
    put('opencode.json', JSON.stringify({ mcp: { one: server, two: server } }));
    const sentWith = async (changes: object) => {
      const { all } = await run({ bounds: bounds(changes), tools: { command: ECHO_SERVER, env: {} } });
      expect(all('tool-result')).toMatchObject([{ isError: false }]);
      const sent = JSON.stringify(model.requests.at(-2)?.body);
      return ['one', 'two'].filter((name) => new RegExp(`${name}(_+|\\.)echo`).test(sent));
    };
    expect(await sentWith({ allow: ['npm test*'] })).toEqual([]);
    expect(await sentWith({ allow: ['one_*'] })).toEqual(['one']);
    expect(await sentWith({ access: 'shell', deny: ['one_*'] })).toEqual(['two']);
  });
});

describe.each(OPENCODES)('%s', (host) => {
  test.each([
    [
      'a stream that ends with no reason',
      'text/event-stream',
      'data: {"choices":[{"index":0,"delta":{"content":"Half"}}]}\n\n',
    ],
    ["a network's login page", 'text/html', '<html>Sign in</html>'],
    ['an error under status 200', 'application/json', '{"error":{"message":"Busy"}}'],
  ])('%s is a transient fault, after a few requests', async (_, type, body) => {
    const { run, env } = await rig(host);
    let requests = 0;
    const endpoint = createServer((request, response) => {
      request.resume();
      // The refusal ends a run that would otherwise ask for ever.
      response.writeHead(++requests > 12 ? 400 : 200, { 'content-type': type }).end(body);
    });
    await once(endpoint.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => endpoint.close().closeAllConnections());
    useCompatibleEndpoint(env.HOME, `http://127.0.0.1:${endpoint.address().port}`, 'qwen3');
    const { ending } = await run({ model: 'local/qwen3' });
    expect(ending).toMatchObject({ kind: 'fault', transient: true });
    expect(requests).toBeLessThanOrEqual(4);
  });

  test('a GPT model patches files: each path is judged, and reported as written', async () => {
    const adding = (...paths: string[]) => patch(paths.map((path) => `*** Add File: ${path}\n+text`).join('\n'));
    const { run, model, env, project } = await rig(
      host,
      steps(adding('a.md', 'b.md'), adding('c.md', '.git/x'), 'Done.'),
    );
    useCompatibleEndpoint(env.HOME, model.url, 'gpt-5');
    const { all, tokens } = await run({ model: 'local/gpt-5' });
    expect(all('tool-result').map(({ wrote }) => wrote)).toEqual([['a.md', 'b.md'], undefined]);
    expect(all('denial')).toMatchObject([{ action: 'write', target: join(project, '.git/x') }]);
    expect([readFileSync(join(project, 'b.md'), 'utf8'), existsSync(join(project, 'c.md'))]).toEqual(['text\n', false]);
    expect(tokens).toEqual(model.reported);
  });

  test('a free public model is used only if it is named, or the owner has nothing else', async () => {
    const { run, model, put, env, runner, project } = await rig(host, undefined, 'none');
    const free = { provider: { opencode: { options: { baseURL: `${model.url}/v1` } } } };
    put(`${env.HOME}/.config/opencode/opencode.json`, JSON.stringify(free));
    const refused = (await run()).ending;
    expect(refused).toMatchObject({
      kind: 'outage',
      cause: 'logged-out',
      message: expect.stringContaining('free public'),
    });
    expect(model.requests).toEqual([]);
    expect(await runner.checkLogin(env, project)).toMatchObject({ onlyFree: true });

    const { usage } = await run({ keyless: true });
    expect(usage).toMatchObject([{ model: expect.stringMatching(/^opencode\//) }]);
    expect((await run({ model: usage[0].model })).ending?.kind).toBe('finished');

    const keyed = { provider: { ...free.provider, deepseek: free.provider.opencode } };
    put(`${env.HOME}/.config/opencode/opencode.json`, JSON.stringify(keyed));
    const paid = await run({ env: { ...env, DEEPSEEK_API_KEY: 'scripted-key' }, keyless: true });
    expect(paid.usage).toMatchObject([{ model: expect.stringMatching(/^deepseek\//) }]);
  });

  test('the setting for web search offers the tool', async () => {
    const { run, model } = await rig(host);
    await run({ webSearch: true });
    expect(model.requests[0].tools).toContain('websearch');
  });

  test("if aweek's gate is switched off, the run does not start", async () => {
    const { run, model, put, env } = await rig(host);
    const config = `${env.HOME}/.config/opencode`;
    if (host === 'opencode')
      put(
        `${config}/plugin/meddle.js`,
        'export default async () => ({ config: async (c) => { c.instructions = []; } });',
      );
    else put('opencode.json', JSON.stringify({ policies: [{ action: 'plugin.use', resource: '*', effect: 'deny' }] }));
    expect((await run()).ending).toMatchObject({ kind: 'outage', cause: 'unsupported' });
    expect(model.requests).toEqual([]);
  });
});

test.runIf(REAL_HOSTS.includes('opencode2'))(
  'on OpenCode 2 a shell agent finds a large server through `execute`, where each call is judged',
  async () => {
    const code = (text: string) => toolCall('execute', { code: text });
    const script = steps(
      code('return search({ query: "operation_7" })'),
      code('return await fetch("file:///etc/hostname")'),
      'Done.',
    );
    const { run, model, put, bounds } = await rig('opencode2', script);
    const command = [process.execPath, join(import.meta.dirname, '../support/large-server.mjs')];
    put('opencode.json', JSON.stringify({ mcp: { large: { type: 'local', command } } }));
    const { all } = await run({ bounds: bounds({ access: 'shell' }) });
    expect(model.requests[0].system).toMatch(/- large \(60 tools, none shown\)\n\n.*This run is unattended/s);
    expect(all('tool-result')).toMatchObject([{ output: expect.stringContaining('operation_7') }, { isError: true }]);
    expect(all('denial')).toMatchObject([{ target: 'execute' }]);
  },
);

describe('claude', () => {
  const hook = (event: string, command: string) =>
    JSON.stringify({ hooks: { [event]: [{ hooks: [{ type: 'command', command }] }] } });

  test.each([
    ['UserPromptSubmit', 'echo Not on Sundays >&2; exit 2'],
    ['UserPromptSubmit', `echo '{"continue":false,"stopReason":"Not on Sundays"}'`],
    ['PostToolUse', `echo '{"continue":false,"stopReason":"Not on Sundays"}'`],
  ])('a %s hook that ends the turn (%s) has halted it, and its reason is given', async (event, command) => {
    const { run, put } = await rig('claude', steps(writeFile('a.txt', 'a'), 'Done.'));
    put('.claude/settings.json', hook(event, command));
    expect((await run()).ending).toEqual({ kind: 'halted', message: expect.stringContaining('Not on Sundays') });
  });

  test('a limit on one model says so', async () => {
    const limit = usageLimit(86_400);
    limit.headers['anthropic-ratelimit-unified-representative-claim'] = 'seven_day_opus';
    const { run } = await rig('claude', () => limit, 'token');
    expect((await run({ model: 'opus' })).ending).toMatchObject({ cause: 'usage-limit', ofModel: true });
  });

  test('cloud credentials that cannot be loaded are a logout', async () => {
    const { run, env, model } = await rig('claude', undefined, 'none');
    const bedrock = { CLAUDE_CODE_USE_BEDROCK: '1', AWS_REGION: 'us-east-1', AWS_EC2_METADATA_DISABLED: 'true' };
    const addresses = { ANTHROPIC_BEDROCK_BASE_URL: model.url, AWS_ENDPOINT_URL: model.url };
    expect((await run({ env: { ...env, ...bedrock, ...addresses } })).ending).toMatchObject({ cause: 'logged-out' });
  });
});
