import { expect, test } from 'vitest';
import { attemptsOf } from '../claude/tools.ts';
import { isAsked, subjectsOf } from './asking.ts';

function asks(patterns, tool, input, byCli = false) {
  return subjectsOf(tool, input, attemptsOf(tool, input), '/project').some((each) => isAsked(patterns, each, byCli));
}

test.each([
  [['git push *'], 'git push', true],
  [['git push *'], 'git status && /usr/bin/git push origin', true],
  [['git push *'], `env A=1 sh -c 'echo $(git "push")'`, true],
  [['git push *'], 'git push "unclosed', true],
  [['git push *'], 'echo git push', false],
  [['make && make install'], 'make && make install', true],
  [['git push *', '!git push origin agent/*'], 'git push origin agent/a', false],
  [['git push *', '!git push origin agent/*'], 'git push origin agent/a; git push origin main', true],
  [['!git push origin agent/*', 'git push *'], 'git push origin agent/a', true],
  [['mail *', '!=mail all < a.txt'], 'mail all < a.txt', false],
  [['mail *', '!=mail all < a.txt'], 'mail all < b.txt', true],
  [['rm *', '!=rm *.tmp'], 'rm src a.tmp', true],
])('with %j, `%s` asks: %s', (patterns, command, expected) => {
  expect(asks(patterns, 'Bash', { command })).toBe(expected);
});

test.each([
  ['mail_*', 'mcp__mail__send', {}, true],
  ['mail_send', 'mcp__mail__send_draft', {}, false],
  ['aweek_delegate', 'mcp__aweek__delegate', { to: 'editor' }, true],
  ['WebFetch', 'WebFetch', { url: 'https://example.com' }, true],
  ['webfetch *://example.com*', 'WebFetch', { url: 'https://example.org' }, false],
  ['write docs/*', 'Edit', { file_path: '/project/src/../docs/a.md' }, true],
  ['write docs/*', 'Read', { file_path: 'docs/a.md' }, false],
  ['*send*', 'Read', { file_path: 'send.md' }, false],
])('`%s` on %s %j asks: %s', (pattern, tool, input, expected) => {
  expect(asks([pattern], tool, input)).toBe(expected);
});

test.each([
  [[], true],
  [['!*'], false],
  [['!write *'], false],
  [['!=write docs/a.md'], false],
  [['!=write docs/b.md'], true],
  [['!*', 'write docs/*'], true],
])("with %j, an edit that the CLI's settings ask about asks: %s", (patterns, expected) => {
  expect(asks(patterns, 'Write', { file_path: 'docs/a.md' }, true)).toBe(expected);
});
