import { expect, test } from 'vitest';
import { eventually, sandbox } from '../support/sandbox.ts';
import { serve } from './served.ts';

test("the bridge's state is served and printed, and follows its credentials", async () => {
  const box = await sandbox();
  // The scripted model answers 404 to all that is not a message, which makes it a Slack that is down.
  const { get, output } = await serve(box, [], { SLACK_API_URL: `${box.model.url}/api/` });
  expect(await get('/api/slack')).toMatchObject({ status: 'off', mend: 'aweek slack-init' });
  expect(output.stdout).toContain('Slack is not set up.');

  box.write('.aweek/channels/slack/config.json', '{');
  await eventually(async () => (await get('/api/slack')).warnings.length > 0);
  box.write('.aweek/channels/slack/config.json', '{"bot_token":"xoxb-1-abcdefgh","app_token":"xapp-1-abcdefgh"}');
  await eventually(async () => (await get('/api/slack')).status === 'reconnecting');
  expect(await get('/api/agents')).toMatchObject({ agents: [] });
});

test('a fault that nothing catches is printed without its secrets, and the server stays up', async () => {
  const box = await sandbox();
  box.write('faulty.cjs', `process.on('SIGUSR2', () => void Promise.reject(new Error('Revoked: xoxb-1-abcdefgh')));`);
  const { get, child, output } = await serve(box, [], { NODE_OPTIONS: '--require ./faulty.cjs' });
  child.kill('SIGUSR2');
  await eventually(() => output.stderr.includes('Still serving after: Revoked: [secret]'));
  expect(await get('/api/agents')).toMatchObject({ agents: [] });
});
