import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { eventually } from '../support/sandbox.ts';
import { aweekTool, readFile, report, steps, writeFile } from '../support/scripted-model.ts';
import { BOT, buttonsOf, dmOf, OWNER, STRANGER } from './fake-slack.ts';
import { CREDENTIALS, chatting, workspace } from './workspace.ts';

const outboxOf = (box) => readdirSync(box.path('.aweek/outbox'));
const giveUp = steps(aweekTool('report', { outcome: 'failed', summary: 'The source is gone.' }), 'Sorry.');

test('without `serve`, a result waits in the outbox until Slack says that it has it, and is posted once', async () => {
  const { box, slack } = await workspace({ script: steps(report('done', 'Done <!channel> & dusted.'), 'Done.') });
  await box.hire('writer');
  await box.plan('writer');
  slack.fail('chat.postMessage', 'not_in_channel');
  await box.tick();
  expect(outboxOf(box)).toHaveLength(1);
  expect((await box.aweek['slack-init'].status()).warnings).toEqual([expect.stringContaining('Invite the bot')]);

  slack.fail('chat.postMessage', { status: 429, retryAfter: 1 }, 1);
  box.moveClock(box.inMinutes(2));
  await box.tick();
  await box.tick();
  expect(slack.messages).toMatchObject([
    {
      channel: dmOf(OWNER),
      text: 'writer finished "Write"\n\n│ Done &lt;!channel&gt; &amp; dusted.\n\nIt has no check, so it is not verified. 220 tokens.',
    },
  ]);
  expect(outboxOf(box)).toEqual([]);
  expect(await box.notifications()).toEqual([]);
});

test('a Slack that is down is tried once a pass, and holds up no other channel', async () => {
  const { box, slack } = await workspace({
    script: giveUp,
    config: { notifyCommand: 'cat >> heard' },
  });
  slack.fail('*', { status: 500 });
  await box.hire('writer');
  for (const title of ['One', 'Two']) await box.plan('writer', { title });
  await box.tick();
  box.moveClock(box.inMinutes(2));
  slack.calls.length = 0;
  await box.tick();
  expect(slack.calls).toHaveLength(1);

  slack.mend();
  box.moveClock(box.inMinutes(5));
  await box.tick();
  expect(slack.messages.map(({ text }) => text.split('\n')[0])).toEqual([
    'writer failed at "One"',
    'writer failed at "Two"',
  ]);
  expect(box.read('heard').trim().split('\n')).toHaveLength(2);
});

test('in a channel, a long result goes on in its thread, and a reply knows the run and may only read', async () => {
  const summary = `${'The <b> tide & the moon. '.repeat(150)}The end.`;
  const { box, slack } = await chatting({ script: () => summary, config: { slackChannel: 'C0TEAM' } });
  await box.hire('writer');
  const id = await box.plan('writer', { prompt: 'Explain the tide.' });
  await box.tick();
  const last = await slack.posted('The end.');
  expect(last).toMatchObject({ channel: 'C0TEAM', thread_ts: slack.messages[0].ts });

  box.model.script = steps(
    { calls: [aweekTool('delegate-task_send', { to: 'writer', prompt: 'More' }), writeFile('changed', '')] },
    ({ prompts }) => `Turn ${prompts.length}.`,
  );
  await slack.reply(last, `<@${BOT}> Why?`, { type: 'app_mention' });
  await slack.posted('Turn 1.');
  await slack.reply(last, 'And then?');
  await slack.posted('Turn 2.');
  const { prompts, results } = box.model.requests.at(-1);
  expect(prompts[0]).toMatch(
    new RegExp(`<posted>[^]*The end\\.[^]*${id}.*Explain the tide\\.[^]*</posted>[^]*Why\\?$`),
  );
  expect(prompts[1]).toBe('And then?');
  expect(results.map(({ isError }) => isError)).toEqual([true, true]);
});

test("`writer: …` reports back in its thread, where a reply answers the agent's question, though only the bridge has tokens", async () => {
  const script = (request) =>
    request.prompts.length > 1
      ? 'Painted it blue.'
      : steps(aweekTool('ask_owner', { question: 'Which colour?' }), 'Asked.')(request);
  const { box, slack, bridge } = await workspace({ credentials: false, script });
  bridge(CREDENTIALS);
  await box.hire('writer');
  const sent = await slack.send('Writer: paint the door');
  expect((await slack.posted('Queued for writer')).text).toContain('aweek service install');
  await box.tick();
  expect(box.model.requests[0].prompt).toContain('paint the door');
  await slack.posted('Which colour?');
  await slack.reply(sent, 'Blue, please');
  await slack.posted('writer has your answer');
  await box.tick();
  expect(box.model.requests.at(-1).prompt).toContain('Blue, please');
  await slack.posted('Painted it blue.');
  expect(slack.thread(sent)).toHaveLength(4);
  expect(slack.messages).toHaveLength(4);
});

test('the assistant can hand an agent work that reports back in the thread', async () => {
  const delegate = ({ system }) => ({
    calls: [
      aweekTool('delegate-task_send', { to: 'writer', prompt: 'Write', slackThread: /slack:[\w:.]+/.exec(system)[0] }),
    ],
  });
  const { box, slack } = await chatting({ script: steps(delegate, 'Sent.') });
  await box.hire('writer');
  const sent = await slack.send('note: have something written');
  await slack.posted('Sent.');
  box.model.script = () => 'Written.';
  await box.tick();
  expect(await slack.posted('Written.')).toMatchObject({ thread_ts: sent.ts });
});

test('a draft is shown with its price and commands; its buttons refuse a stranger, a changed draft and a second press', async () => {
  const { box, slack } = await chatting();
  await box.hire('writer');
  const prompt = `${'Follow it up. '.repeat(30)}Then mail everyone.`;
  box.model.script = steps(aweekTool('propose_task', { title: 'Follow up', prompt }), 'Done.');
  await box.plan('writer');
  await box.tick();
  const shown = await slack.posted('writer proposes a task');
  expect(shown.text).toContain(prompt);
  expect(buttonsOf(shown)).toEqual(['approve', 'reject']);
  const drafts = async () => (await box.aweek.inbox.list()).items.filter(({ kind }) => kind === 'draft').length;

  await slack.press(shown, 'approve', STRANGER);
  await eventually(() => slack.callsOf('chat.postEphemeral').length > 0);
  const { id } = (await box.aweek.plan.show({ agent: 'writer' })).tasks.find(({ title }) => title === 'Follow up');
  await box.aweek.plan.adjust({ agent: 'writer', changes: [{ op: 'update', id, set: { verify: 'test -s *.md' } }] });
  await slack.press(shown, 'approve');
  const again = await slack.posted('writer has a draft');
  expect(slack.thread(shown)[0].text).toContain('has changed since it was shown');
  expect(buttonsOf(shown)).toEqual([]);
  expect(again.text).toMatch(/Follow up.*Verify: test -s \*\.md.*Forecast for 1 task: about 220 tokens/s);
  expect(await drafts()).toBe(1);

  await Promise.all([slack.press(again, 'reject'), slack.press(again, 'approve')]);
  await slack.posted('Rejected 1 task');
  await slack.posted('used already');
  expect((await box.aweek.plan.show({ agent: 'writer' })).tasks.map(({ title }) => title)).toEqual(['Write']);
});

test("a draft says how much of an agent's very long prompt it leaves out, and where to read it", async () => {
  const { box, slack } = await chatting();
  await box.hire('writer');
  box.model.script = steps(aweekTool('propose_task', { title: 'Follow up', prompt: 'x'.repeat(2500) }), 'Done.');
  await box.plan('writer');
  await box.tick();
  await slack.posted('The prompt has 2,500 characters. Read all of it with `aweek plan show writer');
});

test('buttons retry a task and top up a budget, once, also across a restart', async () => {
  const { box, slack, bridge, running } = await chatting({ script: giveUp });
  await box.hire('writer', { weeklyTokenLimit: 2000 });
  const id = await box.plan('writer');
  await box.tick();
  await slack.press(await slack.posted('writer failed at'), 'retry');
  await slack.posted('writer will try "Write" again.');

  box.write('notes.md', 'Notes');
  box.model.script = () => ({ calls: [readFile('notes.md')], usage: { input: 2000 } });
  await box.tick();
  const spent = await slack.posted('writer is out of budget');
  await slack.press(spent, 'top-up');
  await slack.posted('Topped up');
  box.model.script = () => 'Done.';
  await box.tick();
  expect(await box.task(id)).toMatchObject({ status: 'completed' });

  await running.stop();
  await bridge().reaches('connected');
  await slack.press(spent, 'top-up');
  await slack.posted('used already');
  expect((await box.aweek.summary.team()).agents[0].budget.used).toBe(110);
});

test("the day's digest goes to the owner", async () => {
  const { box, slack } = await workspace({ now: '2027-03-02T10:00:00Z', config: { digestTime: '07:00' } });
  await box.hire('writer');
  await box.plan('writer');
  await box.tick();
  box.moveClock('2027-03-03T07:00:00Z');
  await box.tick();
  expect(slack.messages.at(-1)).toMatchObject({
    channel: dmOf(OWNER),
    text: expect.stringMatching(/^Digest of 2027-03-02.*writer/s),
  });
});

test('a thread that has been quiet for longer than retentionDays is forgotten, with its buttons', async () => {
  const { box, slack } = await chatting({ script: () => ({ status: 400 }) });
  await box.hire('writer');
  const id = await box.plan('writer');
  await box.tick();
  const failed = await slack.posted('writer failed at');
  // One reading of the clock deletes nothing, so the new time has to hold for a day.
  for (const hours of [31 * 24, 25]) {
    box.moveClock(box.inMinutes(hours * 60));
    await box.tick();
  }
  await slack.press(failed, 'retry');
  await slack.posted('too old');
  expect(await box.task(id)).toMatchObject({ status: 'failed' });
});

test('`stop` cancels the work of its thread, and the thread hears of any end with no result', async () => {
  const { box, slack } = await chatting({ script: steps(aweekTool('ask_owner', { question: 'Which?' }), 'Asked.') });
  await box.hire('writer');
  const asking = await slack.send('writer: paint the door');
  await slack.posted('Queued for writer');
  await box.tick();
  await slack.posted('Which?');
  await slack.reply(asking, 'Stop.');
  expect(await slack.posted('no longer works on "paint the door"')).toMatchObject({ thread_ts: asking.ts });
  expect((await box.aweek.calendar.week()).tasks).toMatchObject([{ status: 'skipped', cause: 'cancelled' }]);

  const queued = await slack.send('writer: oil the hinge');
  await eventually(() => slack.thread(queued).length > 0);
  await box.aweek.manage.delete({ agent: 'writer', confirmed: true });
  await box.tick();
  expect(await slack.posted('no longer works on "oil the hinge"')).toMatchObject({ thread_ts: queued.ts });
});
