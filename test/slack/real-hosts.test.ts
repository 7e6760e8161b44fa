import { describe, expect, test } from 'vitest';
import { serve, tinyBuild } from '../serve/served.ts';
import { REAL_HOSTS } from '../support/hosts.ts';
import { eventually } from '../support/sandbox.ts';
import { aweekTool, bash, steps } from '../support/scripted-model.ts';
import { APP_TOKEN, STRANGER } from './fake-slack.ts';
import { latch, workspace } from './workspace.ts';

describe.each(REAL_HOSTS)('`aweek serve` with Slack and %s', (host) => {
  test('streams a reply, resumes it after a restart, runs a week approved by button, and outlives Slack', async () => {
    const { held, release } = latch();
    const lookAround = { calls: [bash('touch made-in-chat'), aweekTool('summary_team', {})] };
    const script = steps(lookAround, { text: ['The team ', held, 'is one writer.'] });
    const { box, slack, json } = await workspace({ host, script });
    await box.hire('writer');
    box.write('private.md', 'The lighthouse code');
    const agentsBefore = box.snapshot('.aweek/agents');
    const first = await serve(box, tinyBuild(box));

    await slack.send('Run something for me', { user: STRANGER });
    const question = await slack.send('Who is on the team?');
    await slack.send(question.text, question);
    await eventually(() => slack.thread(question)[0]?.text === 'The team ');
    release();
    const { rows } = await slack.posted('The team is one writer.');
    expect(Object.values(rows).map(({ status }) => status)).toEqual(['complete', 'complete']);
    expect(box.read('made-in-chat')).toBe('');
    const { system, results } = box.model.requests.at(-1);
    expect(system).toContain('Do not write task reports');
    expect(system).not.toContain('You are writer.');
    expect(results.map(({ text }) => text).join()).toContain('"slug":"writer"');

    first.child.kill('SIGTERM');
    await first.done;
    const second = await serve(box, tinyBuild(box));
    // The follow-up is lowered too, which spares the test one start of the CLI.
    await box.aweek.config.edit({ key: 'slackChatAccess', value: 'read', confirmed: true });
    const meddle = { calls: [bash('touch forbidden'), aweekTool('manage_pause', { agent: 'writer' })] };
    box.model.script = steps(meddle, 'Only the writer.');
    await slack.send(question.text, question);
    await slack.reply(question, '/compact @private.md');
    await slack.posted('Only the writer.');
    expect(box.model.requests.map(({ prompts }) => prompts)).toEqual([
      ['Who is on the team?'],
      ['Who is on the team?'],
      ['Who is on the team?', '/compact @private.md'],
      ['Who is on the team?', '/compact @private.md'],
    ]);
    const { messages, tools, results: refusals } = box.model.requests.at(-1);
    expect(JSON.stringify(messages)).not.toContain('lighthouse');
    expect(tools.join()).toContain('summary_team');
    // Claude Code goes on listing the tools with which a conversation began, so what counts is that the call fails.
    expect(refusals.map(({ text }) => text)).toEqual(
      expect.arrayContaining([expect.stringMatching(/No such tool available|unavailable tool|No tool named/)]),
    );
    expect(box.snapshot()).not.toHaveProperty('forbidden');
    expect(box.snapshot('.aweek/agents')).toEqual(agentsBefore);
    expect(json('usage.json').turns.map(({ spend }) => spend.reduce((sum, { input }) => sum + input, 0))).toEqual([
      200, 200,
    ]);

    box.model.script = () => 'The note is written.';
    const task = { title: 'Note', prompt: 'Write the note.', runAt: box.inMinutes(-1) };
    const [{ id }] = (await box.aweek.plan.adjust({ agent: 'writer', changes: [{ op: 'add', task }] })).tasks;
    await slack.send('drafts');
    await slack.press(await slack.posted('writer has a draft'), 'approve');
    await slack.posted('Approved 1 task');
    await box.tick();
    expect(await box.task(id)).toMatchObject({ status: 'completed' });
    await slack.posted('The note is written.');

    slack.fail('apps.connections.open', { status: 429, retryAfter: 1 }, 1);
    for (let drop = 0; drop < 20; drop++) {
      slack.dropSockets();
      await slack.connected();
    }
    expect(slack).toMatchObject({ opened: 22, mostAtOnce: 1 });
    slack.revoke(APP_TOKEN);
    slack.dropSockets();
    await eventually(async () => (await second.get('/api/slack')).status === 'refused');
    expect((await second.ask('/api/agents')).status).toBe(200);
    expect(second.output.stdout + second.output.stderr).toContain('token_revoked');
    expect(second.output.stdout + second.output.stderr).not.toContain(APP_TOKEN);
  });
});

test('where Claude Code will not bypass permissions, as for root, the reply names the setting', async () => {
  const { slack, bridge } = await workspace({ host: 'claude', script: () => 'Bypassed.' });
  bridge({ IS_SANDBOX: undefined });
  await slack.send('Hello');
  const expected = process.getuid() === 0 ? 'aweek config slackChatAccess shell' : 'Bypassed.';
  expect((await slack.posted(/\S/)).text).toContain(expected);
});
