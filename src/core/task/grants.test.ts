import { expect, test } from 'vitest';
import { grantFor, isGranted } from './grants.ts';

test.each([
  ['edit', 'command', `echo "it's"`, `--allow 'echo "it'\\''s"'`],
  ['edit', 'command', 'cat <<END\nhello\nEND', '--access shell'],
  ['edit', 'command', `echo ${'a'.repeat(500)}`, '--access shell'],
  ['shell', 'command', 'true\nsudo true', undefined],
  ['edit', 'command', 'git push origin', undefined],
  ['read', 'write', 'notes.md', '--access edit'],
  ['edit', 'command', 'rm *.tmp', "--allow '=rm *.tmp'"],
])('grant %#: with %s access, a refused %s', (access, action, target, flags) => {
  expect(grantFor({ action, target }, { slug: 'ada', access, deny: ['git push *'] }, {}, { access })).toBe(
    flags && `aweek agent ada ${flags}`,
  );
});

test.each([
  ['command', 'make site', {}, false],
  ['command', 'make site', { allow: ['make site'] }, true],
  ['command', 'make site', { allow: ['make *'] }, true],
  ['command', 'make site && rm -r x', { allow: ['make *'] }, false],
  ['command', 'make site', { access: 'shell' }, true],
  ['command', 'make site', { access: 'shell', deny: ['make *'] }, false],
  ['write', 'notes.md', {}, false],
  ['write', 'notes.md', { access: 'edit' }, true],
  ['network', 'a.example', { hosts: ['b.example'] }, false],
  ['network', 'a.example', { hosts: ['*.example'] }, true],
  ['network', 'team.example', {}, true],
  ['read', '/data/a.csv', { readPaths: ['/data'] }, true],
  ['read', '/database', { readPaths: ['/data'] }, false],
])('since a run at read, to %s %s with %o is granted: %s', (action, target, settings, granted) => {
  const [agent, config] = [{ slug: 'ada', access: 'read', ...settings }, { sandboxHosts: ['team.example'] }];
  expect(isGranted({ action, target }, agent, {}, { access: 'read' }, config)).toBe(granted);
});

test('work that its chain held down is granted by trust alone', () => {
  const task = { origin: { from: 'bo', access: 'read' } };
  const run = { access: 'read', accessLimit: 'read' };
  const given = (trusts: string[]) =>
    isGranted({ action: 'command', target: 'make' }, { slug: 'ada', access: 'shell', trusts }, task, run, {});
  expect([given([]), given(['bo'])]).toEqual([false, true]);
});
