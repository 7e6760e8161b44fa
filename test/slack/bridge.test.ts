import { expect, test } from 'vitest';
import { eventually } from '../support/sandbox.ts';
import { APP_TOKEN, BOT_TOKEN, OWNER } from './fake-slack.ts';
import { CREDENTIALS, chatting, SLACK_CONFIG, workspace } from './workspace.ts';

test('it follows the file while it runs: absent, malformed, wrong, then right', async () => {
  const { box, slack, bridge } = await workspace({ credentials: false });
  const running = bridge();
  expect(running.state).toEqual({
    status: 'off',
    message: 'Slack is not set up.',
    mend: 'aweek slack-init',
    warnings: [],
  });

  box.write(SLACK_CONFIG, `{"bot_token": ${BOT_TOKEN}}`);
  const warning = await eventually(() => running.state.warnings[0]);
  expect(warning).toBe(`${box.path(SLACK_CONFIG)}: is not valid JSON. It is passed over.`);
  expect(slack.calls).toEqual([]);

  box.write(SLACK_CONFIG, JSON.stringify({ ...CREDENTIALS, SLACK_BOT_TOKEN: 'xoxb-mistyped' }));
  expect((await running.reaches('refused')).message).toBe('Slack refuses the bot token (invalid_auth).');

  box.write(SLACK_CONFIG, JSON.stringify({ bot_token: BOT_TOKEN, app_token: APP_TOKEN, allowed_users: [OWNER] }));
  expect(await running.reaches('connected')).toEqual({
    status: 'connected',
    message: 'Connected to Acme as @aweek.',
    warnings: [],
  });

  box.write(SLACK_CONFIG, '{}');
  await running.reaches('off');
  await eventually(() => slack.sockets.size === 0);
});

test('it waits for a Slack that is down, and replaces a socket that Slack retires', async () => {
  const { slack, bridge } = await workspace();
  slack.fail('*', { status: 503 });
  const running = bridge();
  expect((await running.reaches('reconnecting')).message).toContain('503');
  slack.mend();
  await running.reaches('connected');

  [...slack.sockets][0].send(JSON.stringify({ type: 'disconnect', reason: 'refresh_requested' }));
  await eventually(() => slack.opened === 2);
  await slack.send('drafts');
  await slack.posted('No draft waits');
  expect(slack.mostAtOnce).toBe(1);
});

test('a bot token that is revoked under an open socket shows in the state', async () => {
  const { slack, running } = await chatting();
  await running.reaches('connected');
  slack.revoke(BOT_TOKEN);
  await slack.send('drafts');
  expect((await running.reaches('refused')).message).toBe('Slack refuses the bot token (token_revoked).');
});

test('a second bridge of the project stands by, and a process elsewhere is warned of', async () => {
  const { slack, bridge, running } = await chatting();
  expect((await running.reaches('connected')).warnings).toEqual([]);
  const second = bridge();
  await second.reaches('standby');
  expect(slack.opened).toBe(1);
  slack.socketsElsewhere = 1;
  await running.stop();
  expect((await second.reaches('connected')).warnings).toEqual([expect.stringContaining('Another process')]);
});
