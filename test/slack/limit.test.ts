import { expect, test } from 'vitest';
import { eventually } from '../support/sandbox.ts';
import { subagent } from '../support/scripted-model.ts';
import { chatting, workspace } from './workspace.ts';

test("turns side by side, each with subagents, pass chat's limit by two steps at most", async () => {
  const calls = Array.from({ length: 10 }, () => subagent('Help.'));
  const { box, slack } = await chatting({
    config: { slackWeeklyTokenLimit: 30_000 },
    async script({ prompt }) {
      await box.model.requested(() => box.model.requests.length >= 2);
      return prompt === 'Help.' ? { text: 'Helped.', usage: { input: 20_000 } } : { calls, usage: { input: 1000 } };
    },
  });
  const threads = [await slack.send('One'), await slack.send('Two'), await slack.send('Three')];
  for (const sent of threads)
    await eventually(() => slack.thread(sent).some(({ text }) => text.includes('slackWeeklyTokenLimit')));
  expect(box.model.reported.input).toBeLessThanOrEqual(70_000);
});

test('chat waits while its usage cannot be read, and says which file', async () => {
  const { box, slack } = await chatting();
  box.write('.aweek/channels/slack/usage.json', '{');
  await slack.send('Hello');
  expect((await slack.posted('cannot be counted')).text).toContain('usage.json');
  expect(box.model.requests).toEqual([]);
});

test("a change of zone does not renew chat's limit", async () => {
  const { box } = await workspace({ timeZone: 'Australia/Sydney', now: '2027-03-07T21:00:00Z' });
  const at = box.inMinutes(0);
  const spend = [{ at, model: 'm', input: 900, output: 0, reasoning: 0, cacheWrite: 0, cacheRead: 0, costUsd: 0 }];
  box.write(
    '.aweek/channels/slack/usage.json',
    JSON.stringify({ turns: [{ id: 'chat-1', user: 'U1', startedAt: at, spend }] }),
  );
  await box.aweek.config.edit({ key: 'timeZone', value: 'Europe/Berlin', confirmed: true });
  box.moveClock('2027-03-09T09:00:00Z');
  expect((await box.aweek['slack-init'].status()).budget.used).toBe(900);
});
