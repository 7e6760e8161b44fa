import { existsSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { atTerminal, DOWN, ENTER } from '../cli/typing.ts';
import { APP_TOKEN, BOT_TOKEN, OWNER, REFRESH_TOKEN } from './fake-slack.ts';
import { CREDENTIALS, SLACK_CONFIG, workspace } from './workspace.ts';

const SECRET = /xox[a-z][.-]\w|xapp-\w|signing-secret/;
const tokens = { botToken: BOT_TOKEN, appToken: APP_TOKEN };

async function fresh() {
  const made = await workspace({ credentials: false });
  return { ...made, init: made.box.aweek['slack-init'] };
}

test('neither flow does anything unconfirmed', async () => {
  const { box, slack, init } = await fresh();
  const code = 'ESLACK_INIT_NOT_CONFIRMED';
  await expect(init.provision({ refreshToken: REFRESH_TOKEN })).rejects.toMatchObject({ code });
  await expect(init.save(tokens)).rejects.toMatchObject({ code });
  expect((await box.cli(['slack-init', '--json'], { env: CREDENTIALS })).stderr).toContain(code);
  expect(slack.calls).toEqual([]);
  expect(existsSync(box.path(SLACK_CONFIG))).toBe(false);
});

test('the command verifies and saves tokens privately, prints none, and a running bridge takes them up', async () => {
  const { box, bridge, json } = await fresh();
  const running = bridge();
  const env = { SLACK_BOT_TOKEN: ` ${BOT_TOKEN}\n`, SLACK_APP_TOKEN: APP_TOKEN };
  const { code, stdout, stderr } = await box.cli(['slack-init', '--allow', 'u0owner, U0SECOND', '--yes'], { env });
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(stdout).toContain('@aweek in Acme');
  expect(stdout).not.toMatch(SECRET);
  expect(json('config.json')).toMatchObject({
    bot_token: BOT_TOKEN,
    app_token: APP_TOKEN,
    allowed_users: [OWNER, 'U0SECOND'],
  });
  expect(statSync(box.path(SLACK_CONFIG)).mode & 0o777).toBe(0o600);
  await running.reaches('connected');
});

test('wrong input is refused by its cause, without being quoted or saved', async () => {
  const { box, slack, init } = await fresh();
  const refusal = (input: object) =>
    init.save({ ...tokens, ...input, confirmed: true }).catch((error) => `${error.message} ${error.hint}`);
  const cases = [
    [{ botToken: APP_TOKEN }, 'starts with xoxb-'],
    [{ appToken: undefined }, 'app-level token is missing'],
    [{ botToken: 'xoxb-mistyped' }, 'refuses the bot token (invalid_auth)'],
    [{ appToken: 'xapp-mistyped' }, 'refuses the app-level token (invalid_auth)'],
    [{ allowedUsers: [OWNER, BOT_TOKEN] }, 'Entry 2 of the allowlist'],
  ] as const;
  for (const [input, cause] of cases) {
    const told = await refusal(input);
    expect(told).toContain(cause);
    expect(told).not.toMatch(SECRET);
  }
  slack.fail('*', { status: 500 });
  expect(await refusal({})).toContain('did not answer');
  expect(existsSync(box.path(SLACK_CONFIG))).toBe(false);
});

test('provisioning creates the app and its app-level token, and leaves the install to the owner', async () => {
  const { slack, init, json } = await fresh();
  const made = await init.provision({ refreshToken: REFRESH_TOKEN, name: 'Shop Bot', confirmed: true });
  expect(made).toEqual({
    appId: 'A0APP',
    needs: ['botToken'],
    allowedUsers: [OWNER],
    steps: [expect.stringContaining('apps/A0APP')],
  });
  const { manifest, url } = await init.manifest({ name: 'Shop Bot' });
  expect(manifest).toMatchObject({
    features: { bot_user: { display_name: 'shop-bot' } },
    settings: { socket_mode_enabled: true },
  });
  expect(JSON.parse(slack.callsOf('apps.manifest.create')[0].manifest)).toEqual(manifest);
  expect(JSON.parse(new URL(url).searchParams.get('manifest_json'))).toEqual(manifest);

  const saved = await init.save({ botToken: BOT_TOKEN, confirmed: true });
  expect(JSON.stringify([made, saved, await init.status()])).not.toMatch(SECRET);
  expect(json('config.json')).toMatchObject({
    bot_token: BOT_TOKEN,
    app_token: APP_TOKEN,
    refresh_token: slack.refreshToken(),
  });
});

test('the rotated token outlives a failure, a missing apps.token.create means pasting, and one app is made', async () => {
  const { slack, init, json } = await fresh();
  slack.fail('apps.manifest.create', { status: 500 }, 1);
  slack.fail('apps.token.create', 'unknown_method');
  await expect(init.provision({ refreshToken: REFRESH_TOKEN, confirmed: true })).rejects.toMatchObject({
    code: 'ESLACK_UNREACHABLE',
  });
  await expect(init.provision({ refreshToken: REFRESH_TOKEN, confirmed: true })).rejects.toThrow(
    'invalid_refresh_token',
  );
  expect(json('config.json').refresh_token).toBe(slack.refreshToken());

  for (const _ of ['made', 'resumed'])
    expect(await init.provision({ confirmed: true })).toMatchObject({
      appId: 'A0APP',
      needs: ['botToken', 'appToken'],
    });
  expect(slack.callsOf('apps.manifest.create')).toHaveLength(2);
});

test('a malformed file is not overwritten, and costs no refresh token', async () => {
  const { box, slack, init } = await fresh();
  box.write(SLACK_CONFIG, '{"bot_token": ');
  await expect(init.provision({ refreshToken: REFRESH_TOKEN, confirmed: true })).rejects.toMatchObject({
    code: 'EBAD_FILE',
  });
  await expect(init.save({ ...tokens, confirmed: true })).rejects.toMatchObject({ code: 'EBAD_FILE' });
  expect(slack.calls).toEqual([]);
  expect(box.read(SLACK_CONFIG)).toBe('{"bot_token": ');
});

test('at a terminal it provisions, asks for what is missing, and shows no token as it is typed', async () => {
  const { box, slack, json } = await fresh();
  slack.fail('apps.token.create', 'unknown_method');
  const terminal = atTerminal(box, 'slack-init');
  await terminal.on('Which Slack app?', DOWN + ENTER);
  await terminal.on('Refresh token (', REFRESH_TOKEN + ENTER);
  await terminal.on('Go ahead?', 'y');
  await terminal.on('Bot token (', BOT_TOKEN + ENTER);
  await terminal.on('App-level token (', APP_TOKEN + ENTER);
  await terminal.on('Member ids', ENTER);
  await terminal.on('Go ahead?', 'y');
  await terminal.on('login service?', 'n');
  const { code, screen } = await terminal.done;
  expect(code).toBe(0);
  expect(screen).toContain('Send @aweek a direct message.');
  expect(screen).not.toMatch(SECRET);
  expect(json('config.json')).toMatchObject({ bot_token: BOT_TOKEN, app_token: APP_TOKEN, allowed_users: [OWNER] });
});
