import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded, textFrom } from '../../../test/support/properties.ts';
import { scratchRepository } from '../../../test/support/random-changes.ts';
import { inspectGit } from './repository.ts';
import { toolSettings, withoutKeys, withoutLogins } from './tool-settings.ts';

const SECRET = 'hunter2-hunter2-hunter2';
/** Each line of an .npmrc, with what a command should find of it. */
const NPM_LINES = [
  [`//registry.example.com/:_authToken=${SECRET}`],
  [`//registry.example.com/:_password = "${SECRET}"`],
  [`  _auth=${SECRET}`],
  [`; //old.example.com/:_authToken=${SECRET}`],
  ['proxy=http://proxy.example.com:8080'],
  [`registry=https://me:${SECRET}@registry.example.com/`, 'registry=https://registry.example.com/'],
  [`@auth0:registry=https://a@b:${SECRET}@a.example.com/`, '@auth0:registry=https://a.example.com/'],
  ...[
    '//registry.example.com/:_authToken=$' + '{NPM_TOKEN}',
    '@design-tokens:registry = https://b.example.com/',
    'save-exact=true',
    'cafile=/etc/company ca.pem',
  ].map((line) => [line, line]),
];

function settingsFor(home: string, gitSettings = []) {
  const scratch = mkdtempSync(join(home, 'run-'));
  return toolSettings({ HOME: home }, gitSettings, { folder: join(scratch, 'settings'), cache: scratch });
}

test('an .npmrc keeps its registries and loses its logins, however it was saved', () => {
  const home = scratchRepository().checkout.projectDir;
  const [starts, ends] = [fc.constantFrom('', '\ufeff'), fc.constantFrom('\n', '\r\n', '\n\n')];
  const holds = fc.property(fc.shuffledSubarray(NPM_LINES), starts, ends, (lines, start, end) => {
    writeFileSync(join(home, '.npmrc'), start + lines.map(([line]) => line).join(end));
    const { env, certificates } = settingsFor(home);
    const kept = lines.flatMap(([, line]) => line ?? []);
    expect(readFileSync(env.npm_config_userconfig, 'utf8').match(/.+/g) ?? []).toEqual(kept);
    expect(certificates).toEqual(kept.filter((line) => line.startsWith('cafile=')).map((line) => line.slice(7)));
  });
  fc.assert(holds, seeded(100));
});

test.each([' token', '\ttoken', " 'token'", '"token"'])(
  "%j in one of Cargo's inline tables goes with its line",
  (name) => {
    const open = 'open = { index = "https://auth.example.com/" }';
    const closed = `closed = { index = "https://b.example.com/",${name} = "${SECRET}" }`;
    expect(withoutLogins(`[registries]\n${open}\n${closed}\n`)).toBe(`[registries]\n${open}\n\n`);
  },
);

test("git reads the owner's settings from the copy as it does from the original", async () => {
  const { projectDir, env } = scratchRepository().checkout;
  const git = (variables, ...args) =>
    execFileSync('git', ['config', '--global', ...args], { env: { ...env, ...variables }, encoding: 'utf8' });
  const holds = fc.asyncProperty(textFrom(...'a. "\\]é'), textFrom(...'a "\\#;=\n\t日'), async (driver, value) => {
    const name = `diff.${driver}.xfuncname`;
    git({}, name, value);
    const copy = settingsFor(projectDir, (await inspectGit(projectDir, env)).settings).env.GIT_CONFIG_GLOBAL;
    expect(git({ GIT_CONFIG_GLOBAL: copy }, '-z', '--get', name)).toBe(`${value}\0`);
  });
  await fc.assert(holds, seeded(15));
});

test("a CLI's settings stay the same JSON, but for their keys", () => {
  const holds = fc.property(textFrom(...'a "\\:{},\n'), fc.constantFrom(0, 2, '\t'), (words, indent) => {
    const settings = (key: string) => ({ model: words, provider: { apiKey: key, list: [words, { name: words }] } });
    const text = JSON.stringify(settings(`${SECRET}${words}`), null, indent);
    expect(JSON.parse(withoutKeys(text))).toEqual(settings('[secret]'));
  });
  fc.assert(holds, seeded(200));
});
