import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { Files } from '../files.ts';
import { readSlackSettings, SLACK_CONFIG, SLACK_FOLDER } from './slack-settings.ts';

const files = new Files(mkdtempSync(join(tmpdir(), 'aweek-')));
mkdirSync(files.path(SLACK_FOLDER), { recursive: true });
afterAll(() => rmSync(files.dir, { recursive: true }));

function read(content: string, env = {}) {
  writeFileSync(files.path(SLACK_CONFIG), content);
  return readSlackSettings(files, env);
}

test.each([
  '{"bot_token":"xoxb-1","allowed_users":["U1","U2"]}',
  '{"SLACK_BOT_TOKEN":"xoxb-1","SLACK_ALLOWED_USERS":"U1,U2","SLACK_SIGNING_SECRET":null}',
  '\uFEFF{\r\n"slack_bot_token":" xoxb-1 ",\r\n"allowedUsers":" u1, U2 ,","note":1}\r\n',
])('%j gives the same settings', (content) => {
  expect(read(content)).toMatchObject({ botToken: 'xoxb-1', allowedUsers: ['U1', 'U2'], warnings: [] });
});

test('the environment comes first, setting by setting; an empty token is unset, and an empty list is nobody', () => {
  const env = { SLACK_BOT_TOKEN: 'xoxb-env', SLACK_APP_TOKEN: '', SLACK_ALLOWED_USERS: '' };
  expect(read('{"bot_token":"xoxb-file","app_token":"xapp-file","allowed_users":["U1"]}', env)).toMatchObject({
    botToken: 'xoxb-env',
    appToken: 'xapp-file',
    allowedUsers: [],
  });
});

test.each([
  ['[]', 'not a JSON object'],
  ['{"bot_token":7}', '"bot_token" must be text'],
  ['{"bot_token":"xoxb-1","SLACK_BOT_TOKEN":"xoxb-2"}', 'gives bot_token twice'],
  ['{"allowed_users":["*"]}', 'not a member id'],
])('%s warns and is passed over', (content, cause) => {
  expect(read(content, { SLACK_APP_TOKEN: 'xapp-env' })).toEqual({
    appToken: 'xapp-env',
    allowedUsers: [],
    fromEnvironment: ['appToken'],
    warnings: [expect.stringContaining(cause)],
  });
});

test('no content throws, or allows anything but a member id', () => {
  const settings = fc.dictionary(fc.constantFrom('bot_token', 'allowed_users', '__proto__'), fc.jsonValue());
  const property = fc.property(
    fc.oneof(
      fc.string(),
      settings.map((value) => JSON.stringify(value)),
    ),
    (content) => {
      for (const id of read(content).allowedUsers) expect(id).toMatch(/^[UW]\w+$/);
    },
  );
  fc.assert(property, { seed: 9 });
});
