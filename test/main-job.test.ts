import { describe, expect, test } from 'vitest';
import { sumUsage } from '../src/core/budget/usage.ts';
import { ALL_CLIS, REAL_HOSTS } from './support/hosts.ts';
import { deliverablesIn, sandbox } from './support/sandbox.ts';
import { aweekTool, bash, readFile, report, silence, steps, subagent, writeFile } from './support/scripted-model.ts';

describe.each(ALL_CLIS)('the main job in %s', (host) => {
  test('a draft calls no model; approved, it runs as the hired identity and is completed with exact usage', async () => {
    const usage = { input: 321, output: 45, cacheWrite: 600, cacheRead: 7000 };
    const script = steps(
      ({ prompt }) => ({ calls: [writeFile(`${deliverablesIn(prompt)}/note.md`, 'Hello')], usage }),
      { calls: [report('done', 'The note is written.')], usage },
      { text: 'Done.', usage },
    );
    const box = await sandbox({ host, script });
    // The identity lies in the other host's folder.
    box.write(
      host === 'claude' ? '.opencode/agent/writer.md' : '.claude/agents/writer.md',
      '---\ndescription: Use when: writing\ntools: Read\n---\nYou write like a lighthouse keeper.',
    );
    await box.aweek.hire.adopt({ all: true });
    await box.aweek.plan.writeStrategy({ agent: 'writer', text: '## Long-term goals\n- Keep the lamp lit' });
    const task = { title: 'Note', prompt: 'Write the note.', runAt: box.inMinutes(-1) };
    const [{ id }] = (await box.exec('plan', 'adjust', { agent: 'writer', changes: [{ op: 'add', task }] })).tasks;
    await box.tick();
    expect(box.model.requests).toEqual([]);

    await box.exec('plan', 'approve', { agent: 'writer' });
    await box.tick();
    const shown = await box.aweek.tasks.show({ id });
    const file = `.aweek/agents/writer/artifacts/${id}/note.md`;
    expect(shown.task).toMatchObject({ status: 'completed', verified: false });
    expect(shown.runs).toMatchObject([
      { outcome: 'completed', summary: 'The note is written.', files: [file], estimated: false },
    ]);
    expect(box.read(file)).toBe('Hello');
    expect(box.model.requests[0].system).toContain('You write like a lighthouse keeper.');
    expect(box.model.requests[0].prompt).toMatch(/in Europe\/Berlin[\s\S]*Keep the lamp lit[\s\S]*Write the note\./);
    expect(sumUsage(shown.runs[0].spend)).toMatchObject(box.model.reported);
    expect((await box.aweek.summary.team()).agents[0].budget).toMatchObject({
      limit: 2_000_000,
      used: 3 * (321 + 45 + 600 + 700),
    });
    const { entries } = await box.aweek.runs.transcript({ id: shown.runs[0].id });
    expect(entries.map(({ type }) => type)).toEqual([
      'prompt',
      'tool-call',
      'tool-result',
      'tool-call',
      'tool-result',
      'text',
    ]);
  });
});

describe.each(REAL_HOSTS)('a job that goes wrong in %s', (host) => {
  test('an API error, a timeout, a refused permission and a reported failure are not completed', async () => {
    const scripts = {
      'api-error': () => ({ status: 400, message: 'The request is malformed.' }),
      refused: steps(bash('touch forbidden'), 'All done!'),
      'got-around': steps(
        bash('touch forbidden'),
        aweekTool('report', { outcome: 'done', summary: 'Did it another way.' }),
        'Done.',
      ),
      'gave-up': steps(aweekTool('report', { outcome: 'failed', summary: 'The source is gone.' }), 'All done!'),
      silent: silence,
    };
    const box = await sandbox({ host, script: (request) => scripts[/case (\S+)/.exec(request.prompt)[1]](request) });
    await box.hire('writer');
    for (const name of Object.keys(scripts))
      await box.plan('writer', { title: name, prompt: `case ${name}`, timeoutSec: name === 'silent' ? 2 : undefined });
    await box.tick();
    const { runs } = await box.aweek.runs.list();
    const ends = await Promise.all(runs.map(async ({ taskId }) => box.task(taskId)));
    expect(
      Object.fromEntries(ends.map(({ title, status, cause, attempts }) => [title, [status, cause, attempts]])),
    ).toEqual({
      'api-error': ['failed', 'api-error', 0],
      refused: ['blocked', 'permission', 0],
      'got-around': ['completed', undefined, 0],
      'gave-up': ['failed', 'reported', 0],
      silent: ['pending', 'timeout', 1],
    });
    const { items } = await box.aweek.inbox.list();
    expect(items[0]).toMatchObject({ kind: 'permission', grants: ["aweek agent writer --allow 'touch forbidden'"] });
  });

  test.each(['agent', 'subagent'])(
    'the budget stops a model that loops in the %s, and a top-up resumes it',
    async (where) => {
      const loop = { calls: [readFile('notes.md')], usage: { input: 200, output: 800 } };
      const box = await sandbox({
        host,
        script: ({ prompt }) =>
          where === 'subagent' && !prompt.includes('Loop here') ? { ...loop, calls: [subagent('Loop here')] } : loop,
      });
      box.write('notes.md', 'Notes');
      await box.hire('looper', { weeklyTokenLimit: 4500 });
      const id = await box.plan('looper');
      await box.tick();
      // The fifth step crosses the limit.
      expect(box.model.requests.length).toBeOneOf([5, 6]);
      expect(await box.task(id)).toMatchObject({ status: 'pending', cause: 'budget', attempts: 0 });
      expect((await box.aweek.summary.team()).agents[0]).toMatchObject({
        paused: true,
        state: 'out-of-budget',
        mend: 'aweek top-up looper',
      });
      expect((await box.notifications()).map(({ title }) => title).sort()).toEqual([
        'looper has used 80% of its budget',
        'looper is out of budget',
      ]);

      box.model.script = steps(report('done', 'Done.'), 'Done.');
      await box.aweek.manage.topUp({ agent: 'looper', confirmed: true });
      await box.tick();
      expect(box.model.requests.at(-1).prompts.length).toBeGreaterThan(1);
      const { task, runs } = await box.aweek.tasks.show({ id });
      expect(task.status).toBe('completed');
      expect(runs[0].tokens).toBeGreaterThanOrEqual(5000);
      expect(runs[1].tokens).toBe(220);
      expect((await box.aweek.summary.team()).agents[0]).toMatchObject({ paused: false, budget: { used: 220 } });
    },
  );
});
