import { expect, test } from 'vitest';
import { commandVariables } from './variables.ts';

const KEY = 'k3Yz9Qw8Er7Ty6Ui5Op4';
const CUSTOM = { OPENCODE_CONFIG_CONTENT: '{"provider":{"own":{"options":{"apiKey":"{env:GATEWAY}"}}}}' };

test.each([
  [
    'claude',
    undefined,
    { MAILER_API_KEY: 'a', OPENAI_API_KEY: 'b', AWS_SECRET_ACCESS_KEY: 'c' },
    { CLAUDE_CODE_OAUTH_TOKEN: 'd' },
  ],
  ['claude', undefined, { GITHUB_TOKEN: 'a' }, { CLAUDE_CODE_USE_BEDROCK: '1', AWS_SECRET_ACCESS_KEY: 'b' }],
  ['claude', undefined, { MODE: 'fast' }, { ANTHROPIC_API_KEY: KEY, COPY: `Bearer ${KEY}` }],
  ['opencode', undefined, { MAILER_API_KEY: 'a' }, { OPENAI_API_KEY: 'b', ...CUSTOM, GATEWAY: 'c' }],
  ['opencode', 'new-lab/large', { MAILER_API_KEY: 'a' }, { NEW_LAB_API_KEY: 'b' }],
] as const)(
  "on %s with the model %s, of the agent's own variables only %o reach a command",
  (runner, model, kept, withheld) => {
    const own = { ...kept, ...withheld };
    const request = { env: { HOME: '/nowhere', ...own }, ownVariables: Object.keys(own), model, folder: '/nowhere' };
    expect(commandVariables(runner, request)).toEqual({ HOME: '/nowhere', ...kept });
  },
);

test("of the owner's environment, a command gets the settings and no secret", () => {
  const kept = { HOME: '/nowhere', PATH: '/bin', LANG: 'C', AWEEK_RUN_ID: 'run-1a2B3c4D5e6F' };
  const withheld = {
    NPM_TOKEN: 'a',
    DATABASE_URL: `postgres://me:${KEY}@db/app`,
    SSH_AUTH_SOCK: '/s',
    https_proxy: 'p',
  };
  expect(commandVariables('claude', { env: { ...kept, ...withheld }, folder: '/nowhere' })).toEqual(kept);
});
