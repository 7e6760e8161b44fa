// Conformance: what keeps a run within its limits, measured by what the scripted model billed.
import { describe, expect, test } from 'vitest';
import { countedTokens, sumUsage } from '../../src/core/budget/usage.ts';
import { UNPACED } from '../../src/runners/threads.ts';
import { HOSTS } from '../support/hosts.ts';
import { sandbox } from '../support/sandbox.ts';
import { bash, type ModelRequest, readFile, report, steps, subagent, toolCall } from '../support/scripted-model.ts';
import { rig } from './rig.ts';

const helpers = (count: number) => Array.from({ length: count }, (_, index) => subagent(`Help ${index}.`));
const isHelper = ({ prompt }: ModelRequest) => /^Help \d+\.$/.test(prompt);
const isWarned = ({ body }: ModelRequest) => JSON.stringify(body).includes('You keep making the same calls');

describe.each(HOSTS)('%s', (host) => {
  test('25 subagents of 20,000 tokens pass a limit of 30,000 by two steps at most, and run side by side far from it', async () => {
    const box = await sandbox({
      host,
      script: (request) =>
        isHelper(request)
          ? { text: 'Helped.', usage: { input: 20_000 } }
          : { calls: helpers(25), usage: { input: 1000 } },
    });
    await box.hire('lead', { weeklyTokenLimit: 30_000 });
    const id = await box.plan('lead');
    await box.tick();
    expect(box.model.reported.input).toBeLessThanOrEqual(70_000);
    expect(await box.task(id)).toMatchObject({ status: 'pending', cause: 'budget', attempts: 0 });
    const { budget } = (await box.aweek.summary.team()).agents[0];
    expect(budget.used).toBeGreaterThanOrEqual(Math.max(30_000, box.model.reported.input));

    box.model.requests.length = 0;
    const lead = steps({ calls: helpers(6) }, report('done', 'Done.'), 'Done.');
    box.model.script = async (request) => {
      if (!isHelper(request)) return lead(request);
      await box.model.requested(() => box.model.requests.filter(isHelper).length === 6);
      return 'Helped.';
    };
    await box.aweek.manage.configure({ agent: 'lead', weeklyTokenLimit: 2_000_000 });
    await box.tick();
    expect((await box.task(id)).status).toBe('completed');
  });

  test('near a limit subagents take turns and all finish, though some fail', async () => {
    const lead = steps({ calls: helpers(5) }, report('done', 'Done.'), 'Done.');
    const helper = steps(readFile('notes.md'), 'Helped.');
    const box = await sandbox({
      host,
      script(request) {
        if (!isHelper(request)) return lead(request);
        return host !== 'stand-in' && /[012]/.test(request.prompt) ? { status: 400 } : helper(request);
      },
    });
    box.write('notes.md', 'Notes');
    await box.hire('lead', { weeklyTokenLimit: 30_000 });
    const id = await box.plan('lead');
    await box.tick();
    const { task, runs } = await box.aweek.tasks.show({ id });
    expect([task.status, runs.length]).toEqual(['completed', 1]);
    expect(new Set(box.model.requests.filter(isHelper).map(({ prompt }) => prompt)).size).toBe(5);
  });

  test.each([{}, { output: 5 }])(
    'a provider that sends only %j as usage is charged more than the real size of what it was sent',
    async (usage) => {
      const main = steps(readFile('long.txt'), subagent('Help 1.'), 'Done.');
      const helper = steps(readFile('long.txt'), 'Helped.');
      const { run, model, put } = await rig(host, async (request) => {
        const reply = await (isHelper(request) ? helper : main)(request);
        return { ...(typeof reply === 'string' ? { text: reply } : reply), usage };
      });
      put('long.txt', 'A line of some length, with ordinary words in it.\n'.repeat(800));
      const sent = () => model.requests.splice(0).reduce((sum, { body }) => sum + JSON.stringify(body).length / 4, 0);
      const first = await run();
      const [charged, real] = [countedTokens(sumUsage(first.usage)), sent()];
      expect(first.usage).toMatchObject([{ estimated: true }]);
      expect(charged).toBeGreaterThan(real);
      // The stand-in sends no instructions or tools of its own.
      expect(charged).toBeLessThan(real * (host === 'stand-in' ? 5 : 2.5));

      model.script = () => ({ text: 'Again.', usage });
      const resumed = await run({ conversationId: first.conversationId });
      expect(countedTokens(sumUsage(resumed.usage))).toBeGreaterThan(sent());
    },
  );

  test.each(['agent', 'subagent'])('the %s that repeats itself is warned, and then stopped', async (where) => {
    const { run, model, put } = await rig(host, (request) => {
      if (where === 'agent') return request.step < 25 ? { calls: [readFile('a.txt')] } : 'Done.';
      if (!isHelper(request)) return steps({ calls: helpers(1) }, 'Done.')(request);
      return request.step < 25 ? { calls: [readFile(request.step % 2 ? 'a.txt' : 'missing.txt')] } : 'Helped.';
    });
    put('a.txt', 'A');
    const { ending, all, survivors } = await run();
    expect(ending).toEqual({ kind: 'stopped', by: { for: 'repeating' } });
    expect(all('repeating')[0]).toMatchObject({ subagent: where === 'subagent' });
    expect(model.requests.length).toBeLessThanOrEqual(15);
    expect(model.requests.findIndex(isWarned)).toBeGreaterThanOrEqual(5);
    expect(model.requests.filter(isWarned).length).toBeGreaterThanOrEqual(3);
    expect(survivors).toEqual([]);
  });

  test('polling whose results differ is not repeating, nor are subagents that each make the same call', async () => {
    const poll = bash('echo x >> polls; wc -l < polls');
    const main = steps(...Array(12).fill(poll), { calls: helpers(10) }, 'Done.');
    const { run, model, bounds, put } = await rig(host, (request) =>
      (isHelper(request) ? steps(readFile('a.txt'), 'Helped.') : main)(request),
    );
    put('a.txt', 'A');
    expect((await run({ bounds: bounds({ access: 'shell' }) })).ending).toEqual({ kind: 'finished', text: 'Done.' });
    expect(model.requests.filter(isWarned)).toEqual([]);
  });
});

test("Claude Code's web searches each call a model, so they are held to the limit like steps", async () => {
  const calls = Array.from({ length: 12 }, (_, index) => toolCall('WebSearch', { query: `Topic ${index}` }));
  const box = await sandbox({
    host: 'claude',
    script: ({ tools }) => (tools.includes('Read') ? { calls } : { text: 'Found.', usage: { input: 20_000 } }),
  });
  await box.hire('scout', { weeklyTokenLimit: 30_000 });
  const id = await box.plan('scout');
  await box.tick();
  expect(await box.task(id)).toMatchObject({ status: 'pending', cause: 'budget' });
  expect(box.model.reported.input).toBeLessThanOrEqual(70_000);
});

test("Claude Code's own watchdog does not end a subagent that waits for budget", async () => {
  const { run, env, model } = await rig('claude', (request) =>
    isHelper(request) ? 'Helped.' : steps({ calls: helpers(1) }, 'Done.')(request),
  );
  const pace = { ...UNPACED, hold: (begin) => void setTimeout(begin, model.requests.length === 1 ? 1500 : 0) };
  await run({ pace, env: { ...env, CLAUDE_ASYNC_AGENT_STALL_TIMEOUT_MS: '500' } });
  expect(model.requests.at(-1).results[0].text).toContain('Helped.');
});
