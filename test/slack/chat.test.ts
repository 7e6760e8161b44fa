import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../src/core/time/instant.ts';
import { eventually } from '../support/sandbox.ts';
import { aweekTool, bash, LOGGED_OUT, readFile, silence, steps } from '../support/scripted-model.ts';
import { BOT, BOT_TOKEN, OWNER, STRANGER } from './fake-slack.ts';
import { chatting, latch, workspace } from './workspace.ts';

const echo = ({ prompt }) => `Heard: ${prompt}`;
const skipAhead = (ms: number) => vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + ms, shouldAdvanceTime: true });
afterEach(() => vi.useRealTimers());

test('only a new message of an allowlisted person, to the bot, is a turn', async () => {
  const { box, slack } = await chatting({ script: echo });
  await slack.send('from a bot', { bot_id: 'B0OTHER' });
  await slack.send('from itself', { user: BOT });
  await slack.send('a join', { subtype: 'channel_join' });
  await slack.send(`<@${BOT}> an edit`, { type: 'app_mention', channel: 'C0TEAM', edited: { ts: '1.1' } });
  await slack.send('overheard', { channel: 'C0TEAM' });
  for (const text of ['a stranger', 'the stranger again']) await slack.send(text, { user: STRANGER });
  for (const payload of [null, 'text', { event: { type: 'message' } }]) await slack.deliver('events_api', payload);
  const text = `<@${BOT}> is a &lt; b at <https://example.test|example.test>?`;
  const mention = await slack.send(text, { type: 'app_mention', channel: 'C0TEAM' });
  await slack.send(text, { ...mention, type: 'message' });
  await slack.reply(mention, `<@${BOT}> last`, { type: 'app_mention' });

  expect(await slack.posted('Heard: last')).toMatchObject({
    channel: 'C0TEAM',
    thread_ts: mention.ts,
    stream: 'stopped',
  });
  expect(box.model.requests.map(({ prompt }) => prompt)).toEqual(['is a < b at example.test?', 'last']);
  expect(slack.callsOf('chat.postEphemeral')).toMatchObject([
    { user: STRANGER, text: expect.stringContaining(STRANGER) },
  ]);
});

test('an empty allowlist means nobody', async () => {
  const { box, slack, bridge } = await workspace();
  const running = bridge({ SLACK_ALLOWED_USERS: undefined });
  await slack.send('Hello');
  await eventually(() => slack.callsOf('chat.postEphemeral').some(({ user }) => user === OWNER));
  expect(running.state.warnings).toEqual([expect.stringContaining('allowlist is empty')]);
  await running.stop();
  expect(box.model.requests).toEqual([]);
});

test("a model's mentions are defused and its secrets masked, wherever its deltas are cut", async () => {
  const { held, release } = latch();
  const text = [
    'Hi <',
    '!channel> and <@U0STRANGER>, use open ',
    held,
    `sesame or ${BOT_TOKEN.slice(0, 9)}`,
    BOT_TOKEN.slice(9),
  ];
  const { box, slack } = await chatting({ script: steps(bash(`echo '<!here>' ${BOT_TOKEN}; env`), { text }) });
  await box.hire('writer');
  box.write('.aweek/agents/writer/.env', 'PHRASE="open sesame"');
  const sent = await slack.send('Greet everyone');
  await eventually(() => slack.thread(sent)[0]?.text.includes('use'));
  release();
  const reply = await slack.posted('Hi');
  expect(reply.text).toBe('Hi &lt;!channel> and &lt;@U0STRANGER>, use [secret] or [secret]');
  expect(Object.values(reply.rows)).toMatchObject([
    { title: "Bash: echo '&lt;!here>' [secret]; env", status: 'complete' },
  ]);
  expect(box.model.requests.at(-1).results[0].text).not.toContain('SLACK_');
});

test('a long reply rolls over before the size limit, with nothing lost', async () => {
  const long = Array.from({ length: 900 }, (_, line) => `${line} 한글 🙂 a<b and more words`).join('\n');
  const { slack } = await chatting({ script: () => `${long} END` });
  const sent = await slack.send('Go on');
  await slack.posted('END');
  expect(slack.thread(sent).map(({ stream }) => stream)).toEqual(Array(4).fill('stopped'));
  expect(
    slack
      .thread(sent)
      .map(({ text }) => text)
      .join(''),
  ).toBe(`${long.replaceAll('<', '&lt;')} END`);
});

test('a slow reply rolls over before the time limit, and its open row moves along', async () => {
  const { box, slack } = await chatting({ script: steps(bash('until [ -e go ]; do sleep 0.1; done'), 'Finished.') });
  const sent = await slack.send('Take your time');
  await eventually(() => slack.thread(sent).length === 1);
  skipAhead(4.5 * MINUTE);
  await eventually(() => slack.thread(sent).length === 2);
  const rows = () => slack.thread(sent).map(({ stream, rows }) => [stream, Object.values(rows)[0].status]);
  expect(rows()).toEqual([
    ['stopped', 'complete'],
    ['open', 'in_progress'],
  ]);
  box.write('go', '');
  await slack.posted('Finished.');
  expect(rows()[1]).toEqual(['stopped', 'complete']);
});

test('when a stream cannot start, or dies, the rest comes in plain messages; a 429 is sat out', async () => {
  const { held, release } = latch();
  const { box, slack } = await chatting({ script: () => 'Plain <!here> & simple' });
  slack.fail('chat.startStream', 'not_allowed', 1);
  slack.fail('chat.postMessage', { status: 429, retryAfter: 1 }, 1);
  await slack.send('One');
  expect((await slack.posted('Plain')).text).toBe('Plain &lt;!here&gt; &amp; simple');

  box.model.script = () => ({ text: ['First half, ', held, 'second half.'] });
  const sent = await slack.send('Two');
  (await eventually(() => slack.thread(sent)[0])).stream = 'stopped';
  release();
  await slack.posted('second half.');
  expect(slack.thread(sent).map(({ text }) => text)).toEqual(['First half, ', 'second half.']);
});

test('a reply that Slack cannot take at all is kept, and posted once it can', async () => {
  const { box, slack } = await chatting({ script: () => 'Worth keeping.' });
  slack.fail('chat.startStream', { status: 500 });
  slack.fail('chat.postMessage', { status: 500 }, 1);
  const sent = await slack.send('Hello');
  expect(await slack.posted('Worth keeping.')).toMatchObject({ thread_ts: sent.ts });
  expect(box.model.requests).toHaveLength(1);
});

test('turns in a thread queue while other threads go on, and `stop` cancels what runs and what waits', async () => {
  const { held, release } = latch();
  const script = async (request) =>
    (request.prompt === 'for ever' ? silence(request) : request.prompt === 'slow' && (await held)) || echo(request);
  const { box, slack } = await chatting({ script });
  const slow = await slack.send('slow');
  await slack.reply(slow, 'next');
  await slack.send('elsewhere');
  await slack.posted('Heard: elsewhere');
  expect(box.model.requests.map(({ prompt }) => prompt)).not.toContain('next');
  release();
  await slack.posted('Heard: next');
  expect(box.model.requests.at(-1).prompts).toEqual(['slow', 'next']);

  await slack.reply(slow, 'for ever');
  await slack.reply(slow, 'never asked');
  await box.model.requested(({ prompt }) => prompt === 'for ever');
  await slack.reply(slow, 'Stop.');
  await slack.reply(slow, 'after');
  await slack.posted('Heard: after');
  expect(
    slack
      .thread(slow)
      .map(({ text }) => text)
      .slice(2),
  ).toEqual(['Stopped.', 'Stopped.', 'Heard: after']);
  expect(box.model.requests.map(({ prompt }) => prompt)).not.toContain('never asked');
});

test('stopping the bridge ends a turn, and tells its thread', async () => {
  const { box, slack, running } = await chatting({ script: silence });
  const sent = await slack.send('Hello');
  await box.model.requested();
  await running.stop();
  expect(slack.thread(sent)).toMatchObject([{ text: expect.stringContaining('Send it again'), stream: 'stopped' }]);
});

test('a conversation lasts 24 idle hours, and one that the CLI has lost starts afresh and says so', async () => {
  const { box, slack, json } = await chatting({ script: echo });
  const sent = await slack.send('one');
  const stored = () => json(`threads/slack_D0OWNER_${sent.ts.replace('.', '_')}.json`);
  const turn = async (text: string) => {
    await slack.reply(sent, text);
    return { reply: (await slack.posted(`Heard: ${text}`)).text, prompts: box.model.requests.at(-1).prompts };
  };
  await slack.posted('Heard: one');
  const first = stored();
  expect(first).toMatchObject({ threadKey: `slack:D0OWNER:${sent.ts}`, lastUsedAt: expect.any(String) });
  skipAhead(23 * HOUR);
  expect((await turn('two')).prompts).toEqual(['one', 'two']);
  skipAhead(DAY + MINUTE);
  expect(await turn('three')).toEqual({ reply: 'Heard: three', prompts: ['three'] });
  expect(stored().conversationId).not.toBe(first.conversationId);

  rmSync(join(box.home, '.stand-in'), { recursive: true });
  expect(await turn('four')).toEqual({
    reply: expect.stringMatching(/starting afresh\.\n\nHeard: four$/),
    prompts: ['four'],
  });
});

test('a conversation that the provider refuses goes on in a new one, from a summary', async () => {
  const { box, slack } = await chatting({ script: echo });
  const sent = await slack.send('The launch is on Tuesday');
  await slack.posted('Heard: The launch');
  box.model.script = ({ prompts }) => (prompts.length > 1 ? { status: 400, message: 'Bad image' } : 'On Tuesday.');
  await slack.reply(sent, 'When is it?');
  expect((await slack.posted('On Tuesday.')).text).toContain('from a summary');
  expect(box.model.requests.at(-1).prompts).toEqual([expect.stringMatching(/launch is on Tuesday.*When is it\?$/s)]);
});

test("chat has a weekly cap of its own, which stops a turn and touches no agent's budget", async () => {
  const loop = () => ({ calls: [readFile('notes.md')], usage: { input: 1000 } });
  const { box, slack, json } = await chatting({ script: loop, config: { slackWeeklyTokenLimit: 2500 } });
  box.write('notes.md', 'Notes');
  await box.hire('writer', { weeklyTokenLimit: 10 });
  const before = box.snapshot('.aweek/agents');
  await slack.send('Loop');
  await slack.posted('slackWeeklyTokenLimit');
  const calls = box.model.requests.length;
  expect(calls).toBeOneOf([3, 4]);
  expect(json('usage.json').turns).toMatchObject([{ user: OWNER }]);
  expect((await box.aweek['slack-init'].status()).budget.used).toBeGreaterThanOrEqual(3000);
  expect(box.snapshot('.aweek/agents')).toEqual(before);

  const refused = await slack.send('More');
  expect((await eventually(() => slack.thread(refused)[0])).text).toContain('of its 2.5k tokens');
  expect(box.model.requests).toHaveLength(calls);
  skipAhead(7 * DAY);
  box.model.script = echo;
  await slack.send('A new week');
  await slack.posted('Heard: A new week');
});

test('a lowered turn keeps its level, and no door lets it change the project', async () => {
  const { box, slack } = await chatting({ config: { slackChatAccess: 'shell' } });
  await box.hire('writer');
  const cli = join(import.meta.dirname, '../../dist/bin/aweek.js');
  const calls = [
    bash('touch allowed'),
    bash(`node '${cli}' exec manage pause '{"agent":"writer"}'`),
    aweekTool('manage_pause', { agent: 'writer' }),
  ];
  box.model.script = steps({ calls }, 'Tried.');
  await slack.send('Pause the writer');
  await slack.posted('Tried.');
  const { results } = box.model.requests.at(-1);
  expect(results.map(({ isError }) => isError)).toEqual([false, true, true]);
  expect(results[1].text).toContain('EREAD_ONLY');
  expect((await box.aweek.summary.team()).agents[0].paused).toBe(false);
});

test('a CLI that is logged out is explained, and the message is not sent twice', async () => {
  const { box, slack } = await chatting({ script: () => LOGGED_OUT });
  await slack.send('Hello');
  await slack.posted('Claude Code is logged out');
  expect(box.model.requests).toHaveLength(1);
});
