// Conformance: what a run says to the model, what it reports, and how it stops.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { countedTokens, sumUsage } from '../../src/core/budget/usage.ts';
import { packageRoot } from '../../src/process/installation.ts';
import { identify } from '../../src/process/processes.ts';
import type { TurnEvent } from '../../src/runners/runner.ts';
import { HOSTS, REAL_HOSTS, runnerOf } from '../support/hosts.ts';
import { aweekTool, bash, readFile, steps, subagent, toolCall, writeFile } from '../support/scripted-model.ts';
import { ECHO_SERVER, rig } from './rig.ts';

const over = (limit: number) => (event: TurnEvent) =>
  event.type === 'usage' && countedTokens(sumUsage(event.total)) > limit;

describe.each(HOSTS)('%s', (host) => {
  test('works as the identity, meters subagents exactly, and resumes without charging twice', async () => {
    const usage = { input: 120, output: 34, cacheWrite: 500, cacheRead: 7000 };
    const main = steps(
      { text: 'Starting.', calls: [writeFile('out.md', '成果')], usage },
      aweekTool('echo', { text: 'tools' }),
      subagent('Look around.'),
      { text: ['All ', 'done.'], usage },
    );
    const helper = steps({ calls: [readFile('out.md')], usage: { input: 7, output: 9000 } }, 'Seen.');
    const { run, model, project, put } = await rig(host, (request) =>
      (request.prompt === 'Look around.' ? helper : main)(request),
    );
    put('note.txt', 'NOT-FOR-THE-PROMPT');
    const prompt = '/clear and see @note.txt, "quoted" !`echo x` $HOME';
    const systemPrompt = `You are the writer. {env:HOME} {file:note.txt} $& ${'字'.repeat(60_000)}`;
    const first = await run({
      prompt,
      identity: { slug: 'writer', description: 'Writes', systemPrompt },
      tools: { command: ECHO_SERVER, env: { GREETING: 'Hello' } },
    });

    expect(first.ending).toEqual({ kind: 'finished', text: 'All done.' });
    expect(readFileSync(join(project, 'out.md'), 'utf8')).toBe('成果');
    expect(first.tokens).toEqual(model.reported);
    expect(first.usage).toEqual([expect.not.objectContaining({ estimated: true })]);
    expect(first.usage[0].costUsd).toBeGreaterThan(0);
    expect(first.survivors).toEqual([]);
    expect(first.all('denial')).toEqual([]);
    const deltas = first.all('text-delta').map(({ text }) => text);
    // OpenCode 2 joins pieces that arrive together.
    if (host === 'opencode2') expect(deltas.join('')).toBe('Starting.All done.');
    else expect(deltas).toEqual(['Starting.', 'All ', 'done.']);
    expect(first.all('text').map(({ text, subagent }) => [text, subagent])).toEqual([
      ['Starting.', undefined],
      ['Seen.', true],
      ['All done.', undefined],
    ]);
    expect(first.all('tool-call').map((call) => call.subagent)).toEqual([undefined, undefined, undefined, true]);
    expect(first.all('tool-result')[1]).toMatchObject({ id: first.all('tool-call')[1].id, output: 'Hello tools' });
    const [opening] = model.requests;
    expect(opening.prompt).toBe(prompt);
    expect(opening.system.includes(systemPrompt)).toBe(true);
    expect(opening.system).toContain('This run is unattended.');
    expect(opening.system).not.toContain('127.0.0.1');
    expect(JSON.stringify(opening.messages)).not.toContain('NOT-FOR-THE-PROMPT');
    expect(opening.tools.filter((name) => /cron|schedule|monitor|question|workflow/i.test(name))).toEqual([]);

    model.script = steps(
      { calls: [readFile('out.md')], usage: { input: 5, output: 2 } },
      { text: 'Again.', usage: { input: 2, output: 1 } },
    );
    const second = await run({ conversationId: first.conversationId, prompt: 'Once more.' });
    expect(second.ending).toEqual({ kind: 'finished', text: 'Again.' });
    expect(second.conversationId).toBe(first.conversationId);
    expect(model.requests.at(-1)?.prompts).toEqual([prompt, 'Once more.']);
    expect(second.tokens).toEqual({ input: 7, output: 3, cacheWrite: 0, cacheRead: 0 });
    expect(second.all('usage').filter(over(10))).toEqual([]);
  });

  test('no step begins until the one before is metered, however slow the meter, also in a subagent', async () => {
    // A call to a tool that does not exist needs no permission, so nothing else holds this loop up.
    const { run, model, env } = await rig(host, ({ prompt, step }) =>
      prompt === 'Loop.'
        ? { calls: [toolCall('missing', { step })], usage: { input: 1, output: 10_000 } }
        : { calls: [subagent('Loop.')] },
    );
    const { ending, tokens, survivors } = await run({
      // The scripted model serves as the proxy, and turns down whatever is not meant for it.
      env: runnerOf(host) === 'opencode' ? { ...env, HTTP_PROXY: model.url } : env,
      onEvent: ({ type }) => type === 'usage' && sleep(200),
      stopWhen: over(25_000),
    });
    expect(ending).toEqual({ kind: 'stopped' });
    expect(model.requests.map(({ prompt }) => prompt)).toEqual(['Do the task.', 'Loop.', 'Loop.', 'Loop.']);
    expect(tokens.output).toBeGreaterThanOrEqual(30_000);
    expect(survivors).toEqual([]);
  });

  test('a stop leaves no descendant, charges the cut step as an estimate, and can be resumed', async () => {
    const stubborn = `env -i /bin/sh -c 'trap "" TERM; echo $$ > pid; exec sleep 600' > /dev/null 2>&1 &`;
    const usage = { input: 1000, output: 200 };
    const { run, model, project, bounds } = await rig(
      host,
      steps(
        { calls: [bash(`(${stubborn} wait) > /dev/null 2>&1 & until [ -s pid ]; do sleep 0.05; done`)], usage },
        { text: ['Thinking', new Promise(() => {})], usage },
      ),
    );
    const stopped = await run({ bounds: bounds({ access: 'shell' }), stopWhen: ({ type }) => type === 'text-delta' });
    expect(stopped.ending).toEqual({ kind: 'stopped' });
    expect(identify(Number(readFileSync(join(project, 'pid'), 'utf8')))).toBeUndefined();
    expect(stopped.survivors).toEqual([]);
    expect(stopped.usage).toEqual([expect.objectContaining({ input: 2000, output: 400, estimated: true })]);

    const beforeStop = stopped.all('usage').findLast(({ ifCut }) => ifCut);
    expect(beforeStop).toMatchObject({ total: [usage], ifCut: [{ input: 2000, output: 400, estimated: true }] });

    model.script = () => ({ text: 'Resumed.', usage });
    const resumed = await run({ conversationId: stopped.conversationId, prompt: 'Carry on.', stopWhen: over(500) });
    expect(model.requests.at(-1)?.prompts).toEqual(['Do the task.', 'Carry on.']);
    // The budget was crossed by the last step, so the work still counts as finished.
    expect(resumed.ending).toEqual({ kind: 'finished', text: 'Resumed.' });
    expect(resumed.tokens).toMatchObject(usage);
  });

  test('a step that the model never answered costs nothing', async () => {
    const stopper = new AbortController();
    const { run } = await rig(host, ({ step }) => {
      if (step === 0) return { calls: [writeFile('a.txt', 'a')] };
      stopper.abort();
      return new Promise(() => {});
    });
    const { ending, usage } = await run({ signal: stopper.signal });
    expect(ending).toEqual({ kind: 'stopped' });
    expect(usage).toEqual([expect.objectContaining({ input: 100, output: 10 })]);
    expect(usage[0].estimated).toBeUndefined();
  });
});

test.each(REAL_HOSTS)("%s offers an agent the owner's skills, but not aweek's, which it may not use", async (host) => {
  const { run, model, put, env, root } = await rig(host);
  const skill = (name: string) => `---\nname: ${name}\ndescription: About ${name}\n---\nDo it.`;
  put('.claude/skills/proofread/SKILL.md', skill('proofread'));
  if (runnerOf(host) === 'opencode')
    put(`${env.HOME}/.config/opencode/skills/aweek-hire/SKILL.md`, skill('aweek-hire'));
  else {
    for (const file of ['marketplace.json', 'plugin.json'])
      put(`../plugin/.claude-plugin/${file}`, readFileSync(join(packageRoot, '.claude-plugin', file), 'utf8'));
    put('../plugin/.claude-plugin/hooks.json', '{"hooks":{}}');
    put('../plugin/skills/hire/SKILL.md', skill('aweek-hire'));
    execFileSync('sh', ['-c', 'claude plugin marketplace add ./plugin && claude plugin install aweek'], {
      env,
      cwd: root,
    });
  }
  await run();
  const sent = JSON.stringify(model.requests);
  expect([sent.includes('About proofread'), sent.includes('About aweek-hire')]).toEqual([true, false]);
});
