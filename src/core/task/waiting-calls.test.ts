import { expect, test } from 'vitest';
import { approvalRequest } from './waiting-calls.ts';

const requestFor = (denials, access = 'edit') =>
  approvalRequest({ id: 'task-1', status: 'blocked' }, { id: 'run-1', access, denials }, { slug: 'ada', access });
const blocked = (action, target, more = {}) => ({
  action,
  target,
  tool: 'Bash',
  call: { id: 'one', input: { command: 'make' }, needsGrant: true, outside: true },
  ...more,
});

test('every argument is shown, and none can hide a character or pass for another', () => {
  const input = { to: ['a', 'b'], body: 'Hi\nto: boss', 'cc: x\nbcc': '', subject: 'a\u202eb\u200b\r', count: 2 };
  const { text } = requestFor([{ action: 'other', tool: 'send', target: 'send', parked: true, call: { input } }]);
  expect(text.split('\n')).toEqual([
    'The call to send:',
    '│ to: ["a","b"]',
    '│ body:',
    '│   Hi',
    '│   to: boss',
    '│ "cc: x\\nbcc": ""',
    '│ subject: a\\u202eb\\u{200b}\\u000d',
    '│ count: 2',
  ]);
});

test.each([
  ['edit', [blocked('network', 'a.org'), blocked('read', '/lib')], '--host a.org --read-path /lib'],
  ['edit', [blocked('write', '/srv/out')], '--allow make'],
  ['edit', [blocked('command', 'make\nmake install')], undefined],
  ['edit', [blocked('command', 'make KEY=[secret]')], undefined],
])('always, case %#: with %s access', (access, denials, saves) => {
  const request = requestFor(denials, access);
  expect([request.saves, request.calls.length]).toEqual([saves, 1]);
  expect(request.text).toContain('outside the sandbox');
});

test('a command that also reached for a secret is not offered a way out of the sandbox', () => {
  expect(requestFor([blocked('network', 'a.org'), blocked('read', '/home/.ssh', { final: true })])).toBeUndefined();
});
