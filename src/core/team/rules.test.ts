import { expect, test } from 'vitest';
import { addressFrom } from './address.ts';
import { fromPortable, toPortable } from './portable.ts';
import { widens } from './widening.ts';

const places = { project: '/home/ann/shop', home: '/home/ann' };

test.each([
  ['/home/ann/shop/check.sh /home/ann/notes', '{{aweek.project}}/check.sh {{aweek.home}}/notes'],
  ['/home/ann/shop-2 /home/anna /mnt/home/ann', '{{aweek.home}}/shop-2 /home/anna /mnt/home/ann'],
  ['The code is bluebird-7.', 'The code is [secret].'],
  ['DB_PASSWORD=sunshine ./run', 'DB_PASSWORD=[secret] ./run'],
  ['curl -H "Authorization: Bearer a1B2c3D4e5" x', 'curl -H "Authorization: Bearer [secret]" x'],
  ['curl -u ann:hunter22 x', 'curl -u ann:[secret] x'],
  ['fetch --api-key hunter22', 'fetch --api-key [secret]'],
  ['psql postgres://app:sunshine@db/app', 'psql postgres://app:[secret]@db/app'],
  ['Post to https://hooks.example/T1/a1B2c3D4e5F6 now', 'Post to https://hooks.example/T1/[secret] now'],
  ['API_TOKEN=$MY_TOKEN ./run --token "$MY_TOKEN"', 'API_TOKEN=$MY_TOKEN ./run --token "$MY_TOKEN"'],
  ["jq '{key: .number, title}'", "jq '{key: .number, title}'"],
  ["jq '{key: (.number|tostring)}'", "jq '{key: (.number|tostring)}'"],
  ['print({ key: item.html_url })', 'print({ key: item.html_url })'],
  ['curl -H "key: a1B2.c3D4e5" x', 'curl -H "key: [secret]" x'],
  ['PASSWORD=blue.bird ./run', 'PASSWORD=[secret] ./run'],
  ['Keep it secret: nothing leaves the team.', 'Keep it secret: nothing leaves the team.'],
])('%s leaves as %s', (text, portable) => {
  expect(toPortable(text, places, { forms: ['bluebird-7'] })).toBe(portable);
  if (!portable.includes('[secret]')) expect(fromPortable(portable, places)).toBe(text);
});

test.each([
  ['access', 'read', 'edit', true],
  ['access', 'shell', 'edit', false],
  ['access', undefined, 'read', false],
  ['allow', ['a'], ['a', 'b'], true],
  ['allow', ['a', 'b'], ['a'], false],
  ['deny', ['a'], undefined, true],
  ['deny', undefined, ['a'], false],
  ['ask', ['a'], ['a', 'b'], false],
  ['ask', ['a'], ['a', '!a x'], true],
  ['ask', ['!a x', 'a'], ['a', '!a x'], true],
  ['toolLimits', ['deny bash'], undefined, true],
  ['toolLimits', ['deny bash'], ['deny bash', 'allow bash git *'], true],
  ['toolLimits', ['deny bash'], ['deny bash', 'ask bash'], true],
  ['toolLimits', ['deny bash'], ['deny bash', 'deny glob'], false],
  ['toolLimits', undefined, ['deny bash', 'allow bash git *'], false],
  ['sandbox', true, false, true],
  ['isolation', 'worktree', undefined, true],
  ['weeklyTokenLimit', 5, 0, true],
  ['weeklyTokenLimit', 5, 4, false],
  ['teamTokenLimit', 0, 5, false],
  ['slackChatAccess', 'shell', 'bypass', true],
  ['title', 'a', 'b', false],
])('%s from %j to %j widens: %s', (field, from, to, expected) => {
  expect(widens(field, from, to)).toBe(expected);
});

test.each([
  ['team/', undefined],
  ['https://git.example/a/b.git#teams/news/', { url: 'https://git.example/a/b.git', folder: 'teams/news' }],
  ['git@git.example:a/b.git', { url: 'git@git.example:a/b.git', folder: '' }],
])('%s is the address %j', (typed, address) => {
  expect(addressFrom(typed)).toEqual(address);
});

test.each([
  '--upload-pack=x',
  'ext::sh -c x',
  'ssh://-oProxyCommand=x/y',
  'git@-x:y',
  'git@x:-y',
  'http://x/y',
  'file:///x#../y',
])('%s is refused as an address', (typed) => {
  expect(() => addressFrom(typed)).toThrow('is not an address that aweek clones');
});
